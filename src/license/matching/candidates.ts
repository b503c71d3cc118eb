import { textOf } from '../../core/text.js';
import { readLicenseData } from '../../host/installation.js';

/** A listed licence, prepared for comparison when the tool is built. */
export interface Reference {
  /** The terms, which must all be there. */
  body: string[];
  /** Indexes of the body's list numbers and addresses. */
  soft: number[];
  /** Indexes of the words in its headings. */
  headings: number[];
  /** Ranges of the body that name a party, which each user of the licence fills in. */
  slots: [number, number][];
  /** The sentences of its title, introduction and appendix, which may be dropped. */
  passages: string[];
  /** The words of its id and name. */
  name: string[];
  /** The words of its own copyright lines, which say nothing of who holds a work that uses it. */
  notices: string[];
}

/** A listed licence, ready to be looked for in a text. */
export interface Candidate extends Reference {
  id: string;
  osiApproved: boolean;
  /** Other ids with the very same terms. */
  twins: string[];
}

const loaded = new Map<string, Candidate>();

export function candidate(id: string): Candidate {
  const found: Candidate = loaded.get(id) ?? JSON.parse(textOf(readLicenseData(`${id}.json`)));
  loaded.set(id, found);
  return found;
}

/** Most licence files are one of these, and trying it first saves reading the index. */
const KEY_PHRASES: readonly [string, string][] = [
  ['Apache-2.0', 'Grant of Patent License'],
  ['OFL-1.1', 'SIL OPEN FONT LICENSE'],
  ['MIT', 'substantial portions'],
  ['ISC', 'with or without fee'],
];

export function likelyIds(text: string): string[] {
  return KEY_PHRASES.filter(([, phrase]) => text.includes(phrase)).map(([id]) => id);
}

/** How many runs of words stand for each licence in the index. */
const SKETCH_SIZE = 32;
const LEAST_SHARED = SKETCH_SIZE * 0.4;
const MOST_CANDIDATES = 40;

let index: { ids: string[]; sketches: Int32Array } | undefined;

/** The listed licences of which every sampled run, or many of them, occur in the text. */
export function similarIds(words: readonly string[]): { whole: string[]; partial: string[] } {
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
  const having = (isWhole: boolean): string[] =>
    ranked.filter(({ count }) => (count === SKETCH_SIZE) === isWhole).map(({ id }) => id);
  return { whole: having(true), partial: having(false) };
}

const RUN = 4;

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** A small integer for each run of four words. */
function runHashes(words: readonly string[]): Set<number> {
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

/** The smallest hashes are a fair sample of the text; a very short text repeats its own. */
export function sketchOf(words: readonly string[]): number[] {
  const sorted = [...runHashes(words)].sort((a, b) => a - b);
  return Array.from({ length: SKETCH_SIZE }, (_, at) => sorted[at % sorted.length] ?? 0);
}
