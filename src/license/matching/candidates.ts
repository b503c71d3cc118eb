import { memoized } from '../../core/memoized.js';
import { textOf } from '../../core/text.js';
import { readLicenseData } from '../../host/installation.js';

/** A licence of the SPDX list, as scripts/license-index prepares it for comparison when the tool is built. */
export interface Candidate {
  id: string;
  osiApproved: boolean;
  /** Other ids with the very same terms. */
  twins: string[];
  /** The words of the terms. A copy must have them all. */
  body: string[];
  /** Indexes of the body's list numbers and addresses. */
  soft: number[];
  /** Indexes of the words in its headings. */
  headings: number[];
  /** The ranges of the body where each user of the licence fills in a name. */
  slots: [number, number][];
  /** The text that may appear beside the terms: the title, introduction, appendix, standard notice and summary. */
  passages: string[];
  /** Other accepted wordings, each as `word before: listed words > found words`. */
  variants: string[];
  /** The words of its id and name. */
  name: string[];
  /**
   * The words of the copyright lines on the licence text itself. They do not name the holder of a work that uses it.
   */
  notices: string[];
}

/** Loads the prepared form of the licence with this SPDX id. */
export const candidate: (id: string) => Candidate = memoized((id) => JSON.parse(textOf(readLicenseData(`${id}.json`))));

/** Most licence files are one of these. Trying them first saves reading the index of all licences. */
const KEY_PHRASES: readonly [string, string][] = [
  ['Apache-2.0', 'Grant of Patent License'],
  ['OFL-1.1', 'SIL OPEN FONT LICENSE'],
  ['MIT', 'substantial portions'],
  ['ISC', 'with or without fee'],
];

export function likelyIds(text: string): string[] {
  return KEY_PHRASES.filter(([, phrase]) => text.includes(phrase)).map(([id]) => id);
}

/** The index has a sample of each licence, called its sketch. This is the number of runs of words in a sketch. */
export const SKETCH_SIZE = 32;
const LEAST_SHARED = SKETCH_SIZE * 0.4;
const MOST_CANDIDATES = 40;

let index: { ids: string[]; sketches: Int32Array } | undefined;

/**
 * Finds the listed licences that are worth comparing with a text. `all` have many of their sampled runs in the text,
 * and `whole` have every one.
 */
export function similarIds(words: readonly string[]): { whole: string[]; all: string[] } {
  index ??= {
    ids: textOf(readLicenseData('sketches.ids')).split('\n'),
    sketches: new Int32Array(new Uint8Array(readLicenseData('sketches.bin')).buffer),
  };
  const { ids, sketches } = index;
  const present = runHashes(words);
  const shared = new Uint8Array(ids.length);
  for (let at = 0; at < sketches.length; at++) {
    if (present.has(sketches[at] as number)) (shared[Math.floor(at / SKETCH_SIZE)] as number)++;
  }
  const ranked = ids
    .map((id, at) => ({ id, count: shared[at] as number }))
    .filter(({ count }) => count >= LEAST_SHARED)
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_CANDIDATES);
  const whole = ranked.filter(({ count }) => count === SKETCH_SIZE);
  return { whole: whole.map(({ id }) => id), all: ranked.map(({ id }) => id) };
}

const RUN = 4;

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** Hashes each run of four consecutive words to a small integer. */
export function runHashes(words: readonly string[]): Set<number> {
  const hashes = words.map(hashOf);
  const runs = new Set<number>();
  for (let at = 0; at + RUN <= hashes.length; at++) {
    let hash = 0;
    for (let next = at; next < at + RUN; next++)
      hash = Math.imul(hash ^ (hashes[next] as number), 0x9e3779b1) ^ (hash >>> 15);
    runs.add(hash >>> 2);
  }
  return runs;
}
