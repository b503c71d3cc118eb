import { CATALOGUE } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { textOf } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { ContentScan, type Leak } from './content.js';
import type { ScrubContext } from './context.js';
import { createEngine } from './engine.js';
import { keyedValues } from './keyed-values.js';
import { credentialValues } from './local/credentials.js';
import { Quota } from './quota.js';

type Reader = (bytes: Buffer) => Leak[];

const MOST_MATCHES = 50_000;
const SHORTEST = 6;
const LONGEST = 4096;
/** Masked wherever it stands, such a value would blot out ordinary prose and code. */
const PLAIN_WORD = /^[A-Za-z][a-z]*$/;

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

/** What the scrub may pass, and yet no text that is shown should repeat. */
export function likelySecrets(file: PackFile): string[] {
  const text = file.bytes.subarray(0, 8192).includes(0) ? '' : textOf(file.bytes);
  const keyed = keyedValues(text, file.path).map(({ start, end }) => text.slice(start, end));
  return [...storedValues(file), ...keyed.filter((value) => value.length >= SHORTEST && !PLAIN_WORD.test(value))];
}

function isCredentialStore({ path, bytes }: PackFile): boolean {
  return bytes.length <= MIB && unwantedPart(path)?.kind === 'credential-store';
}

function storedValues(file: PackFile): string[] {
  return isCredentialStore(file) ? credentialValues(textOf(file.bytes)) : [];
}

function leakedValues(bytes: Buffer, read: Reader, depth = 0): string[] {
  return read(bytes).flatMap(({ code, severity, value }) => {
    if (CATALOGUE[code].leak !== 'secret') return [];
    const text = value.toString();
    if (severity !== 'error' && PLAIN_WORD.test(text)) return [];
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
