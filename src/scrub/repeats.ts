import { CATALOGUE, type RawFinding } from '../core/finding.js';
import type { PackFile } from '../core/tree.js';
import { unicodePattern } from '../core/unicode-pattern.js';
import { type Waiver, waiverLookup } from '../core/waivers.js';
import type { RepeatedValue } from './context.js';
import { isDistinctiveName } from './local/builder-identity.js';
import type { FoundValue, Observations } from './observer.js';

const WORDS_ONLY = unicodePattern(String.raw`^[\p{L}_. -]+$`);

interface Observed extends Observations {
  path: string;
  findings: RawFinding[];
}

/** A shorter value would appear in other places by chance. */
const SHORTEST = { secret: 8, identity: 5 };
/** Only this many values are searched for. Each already blocks the release, so more would add nothing. */
const MOST_VALUES = 5000;
/** With more words than this to look for, scrubbing every file is faster than searching the files for the words. */
const MOST_SEARCH_WORDS = 500;

function isDistinctive({ code, value }: FoundValue): boolean {
  const isSecret = CATALOGUE[code].leak === 'secret';
  if (value.length < SHORTEST[isSecret ? 'secret' : 'identity']) return false;
  return !WORDS_ONLY(value).test(value) || isDistinctiveName(value);
}

/**
 * Picks the secrets and identities to search every file for, since a copy (a "repeat") may lack the context by which
 * the original was recognised. They are the values of findings that have no waiver, so a repeat always accompanies
 * another error, and never changes what ships. Values that the builder's machine knows are left out, since every file
 * is searched for them anyway.
 */
export function valuesToSearchFor(scans: readonly Observed[], waivers: readonly Waiver[]): RepeatedValue[] {
  const waiverOf = waiverLookup(waivers);
  const given = new Map<string, RepeatedValue>();
  for (const { path, findings, values } of scans) {
    if (values.length === 0) continue;
    const general = findings.filter(({ code }) => !CATALOGUE[code].local);
    const byDigest = new Map(general.map((found) => [found.digest, found]));
    const openByCode = new Map(findings.filter((found) => !waiverOf(found)).map((found) => [found.code, found]));
    for (const found of values) {
      const { code, value } = found;
      // A value inside encoded data has no finding of its own, so the finding for that data is looked up by code.
      const original = byDigest.get(found.digest) ?? openByCode.get(code);
      if (!original?.digest || waiverOf(original) || CATALOGUE[code].local) continue;
      if (!given.has(value) && given.size < MOST_VALUES && isDistinctive(found))
        given.set(value, { code, value, path, digest: original.digest });
    }
  }
  return [...given.values()];
}

/** The value's longest run of ASCII letters and digits, which any decoded copy of the value must contain. */
function searchWordOf({ value }: RepeatedValue): string {
  const runs = value.match(/[A-Za-z\d]{1,16}/g) ?? [];
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), '');
}

/** Makes a quick test for whether a file may contain one of the values. Most files fail it, and need no second scan. */
export function mayRepeat(values: readonly RepeatedValue[]): (file: PackFile, seen?: Observations) => boolean {
  if (values.length === 0) return () => false;
  const searchWords = new Set(values.map(searchWordOf));
  const anySearchWord = searchWords.size > MOST_SEARCH_WORDS ? /^/ : new RegExp([...searchWords].join('|'), 'i');
  return ({ bytes }, seen) =>
    seen?.otherText === undefined || anySearchWord.test(seen.otherText) || anySearchWord.test(bytes.toString('latin1'));
}
