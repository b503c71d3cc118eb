import { CATALOGUE } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { decodeText, textOf } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { noteGarbage } from '../host/memory.js';
import { ContentScan } from './content.js';
import type { ScrubContext } from './context.js';
import { createEngine } from './engine.js';
import { keyedValues } from './keyed-values.js';
import { credentialValues } from './local/credentials.js';
import { Observer } from './observer.js';
import { Quota } from './quota.js';

const MOST_MATCHES = 50_000;
const SHORTEST = 6;
const LONGEST = 4096;
/** A plain word is not masked everywhere, because that would hide ordinary prose and code. */
const PLAIN_WORD = /^[A-Za-z][a-z]*$/;

/**
 * Collects the value of each secret in these files, including those inside containers and encoded data, so that output
 * can mask it. If there are more than `most`, the list is cut and `complete` is false.
 */
export function secretsIn(
  files: Iterable<PackFile>,
  context: ScrubContext,
  most: number,
): { values: string[]; complete: boolean } {
  const observer = new Observer();
  const engine = observer.watch(createEngine(context));
  const values = new Set<string>();
  for (const file of files) {
    const { path, bytes } = file;
    const quota = new Quota(MOST_MATCHES);
    const seen = observer.observe(bytes, () => new ContentScan(engine, bytes.length, quota).read(bytes, path));
    const secrets = seen.values.filter(({ code }) => CATALOGUE[code].leak === 'secret');
    for (const value of [...secrets.map(({ value }) => value), ...storedValues(file)])
      if (value.length >= SHORTEST && value.length <= LONGEST) values.add(value);
    if (values.size > most || quota.dropped) return { values: [...values].slice(0, most), complete: false };
  }
  return { values: [...values], complete: true };
}

/** Values that the scrub may not report, but that should still be masked in any text that is shown. */
export function likelySecrets(file: PackFile): string[] {
  const text = file.bytes.subarray(0, 8192).includes(0) ? '' : textOf(file.bytes);
  noteGarbage(text.length);
  const keyed = keyedValues(text, file.path).map(({ start, end }) => text.slice(start, end));
  return [...storedValues(file), ...keyed.filter((value) => value.length >= SHORTEST && !PLAIN_WORD.test(value))];
}

function isCredentialStore({ path, bytes }: PackFile): boolean {
  return bytes.length <= MIB && unwantedPart(path)?.kind === 'credential-store';
}

function storedValues(file: PackFile): string[] {
  return isCredentialStore(file) ? credentialValues(decodeText(file.bytes)) : [];
}
