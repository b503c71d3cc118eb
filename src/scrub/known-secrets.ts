import { CATALOGUE } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { textOf } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { ContentScan, type Leak } from './content.js';
import type { ScrubContext } from './context.js';
import { createEngine, Quota } from './engine.js';
import { credentialValues } from './local/credentials.js';

type Reader = (bytes: Buffer) => Leak[];

const MOST_MATCHES = 50_000;
const SHORTEST = 6;
const LONGEST = 4096;

/** The value of each secret in these files, inside containers and encodings too. Incomplete past `most` of them. */
export function secretsIn(
  files: Iterable<PackFile>,
  context: ScrubContext,
  most: number,
): { values: string[]; complete: boolean } {
  const engine = createEngine(context);
  const values = new Set<string>();
  for (const file of files) {
    const quota = new Quota(MOST_MATCHES);
    const read: Reader = (bytes) => new ContentScan(engine, bytes.length, quota).read(bytes, file.path).leaks;
    for (const value of [...leakedValues(file.bytes, read), ...storedValues(file)])
      if (value.length >= SHORTEST && value.length <= LONGEST) values.add(value);
    if (values.size > most || quota.dropped) return { values: [...values].slice(0, most), complete: false };
  }
  return { values: [...values], complete: true };
}

export function isCredentialStore({ path, bytes }: PackFile): boolean {
  return bytes.length <= MIB && unwantedPart(path)?.kind === 'credential-store';
}

function storedValues(file: PackFile): string[] {
  return isCredentialStore(file) ? credentialValues(textOf(file.bytes)) : [];
}

function leakedValues(bytes: Buffer, read: Reader, depth = 0): string[] {
  return read(bytes).flatMap(({ code, severity, value }) => {
    if (CATALOGUE[code].leak !== 'secret') return [];
    const text = value.toString();
    // A weak password that is a plain word would blot out ordinary prose.
    if (severity !== 'error' && /^[A-Za-z][a-z]*$/.test(text)) return [];
    const decoded = depth < 3 ? decodedRun(text) : undefined;
    const inner = decoded ? leakedValues(decoded, read, depth + 1) : [];
    // Any line of a key gives part of it away; its BEGIN and END lines do not.
    const lines = text.split(/\s*\n\s*/).filter((line) => line === text || /^\S{16,}$/.test(line));
    return [...lines, ...inner];
  });
}

/** The scrub reports an encoded secret as the whole encoded run. */
function decodedRun(text: string): Buffer | undefined {
  const run = text.replace(/\s|\\n/g, '');
  if (/[^\w+/=-]/.test(run)) return undefined;
  return Buffer.from(run, /[^\da-f]/i.test(run) ? 'base64' : 'hex');
}
