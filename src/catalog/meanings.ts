import { distance } from 'fastest-levenshtein';
import { readBytes } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import { type Bag, Features, lengthOf, type Sparse } from './sparse.js';
import { stem } from './words.js';

/** On the table's scale of 1 to 9, a word says more about itself than any word that defines it. */
const OWN_WEIGHT = 11;
const CLOSE_WEIGHT = 7;

let table: string | undefined;

/** A stem's line of the sorted table that scripts/generate/word-meanings.ts writes, less the stem. */
function lookUp(stem: string): string | undefined {
  table ??= readBytes(installedPath('dist/lib/data/word-meanings.txt')).toString('latin1');
  const key = `${stem} `;
  for (let low = 0, high = table.length; low < high; ) {
    const start = table.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    const end = table.indexOf('\n', start);
    const found = table.slice(start, start + key.length);
    if (found === key) return table.slice(start + key.length, end);
    if (found < key) low = end + 1;
    else high = start;
  }
  return undefined;
}

export function isDefined(stem: string): boolean {
  return lookUp(stem) !== undefined;
}

/** The stems that WordNet defines a stem with, and their weights. */
function definitionOf(stem: string): [string, number][] {
  const items = lookUp(stem)?.match(/\S+/g) ?? [];
  return items.map((item) => [item.slice(1), Number(item[0])]);
}

/** The few stems at the heart of a word's definition, which are mostly its synonyms. */
function closeStems(stem: string): string[] {
  return definitionOf(stem).flatMap(([key, weight]) => (weight >= CLOSE_WEIGHT ? key : []));
}

function meaningOfStem(stem: string): [string, number][] {
  const parts = definitionOf(stem);
  parts.push([stem, OWN_WEIGHT]);
  const length = lengthOf(parts.map((part) => part[1]));
  for (const part of parts) part[1] /= length;
  return parts;
}

/** Texts that share no word still come out close if their words are defined alike, as "rain" and "weather" are. */
export class Meanings {
  readonly #features = new Features(meaningOfStem);
  /** Scratch space, all zero between calls. */
  #query = new Float64Array();

  /** A vector of length 1. */
  of(stems: Bag): Sparse {
    const { keys, weights } = this.#features.sum(stems);
    const length = lengthOf(weights);
    return { keys, weights: weights.map((weight) => weight / length) };
  }

  closeness(query: Sparse, others: readonly Sparse[]): number[] {
    if (this.#query.length < this.#features.count) this.#query = new Float64Array(2 * this.#features.count);
    const dense = this.#query;
    query.keys.forEach((id, at) => {
      dense[id] = query.weights[at] as number;
    });
    const products = others.map(({ keys, weights }) => {
      let sum = 0;
      for (let at = 0; at < keys.length; at++) sum += (weights[at] as number) * (dense[keys[at] as number] as number);
      return sum;
    });
    for (const id of query.keys) dense[id] = 0;
    return products;
  }
}

/**
 * Tells whether a word all but matches one of a query's. A few letter triples in common are chance; a synonym, a word
 * within a word, a shared start or a slip is not.
 */
export function nearTest(queryWords: readonly string[]): (word: string) => boolean {
  const synonyms = new Set(queryWords.flatMap((word) => closeStems(stem(word))));
  const long = [...new Set(queryWords)].filter((word) => word.length >= 4);
  return (word) => synonyms.has(stem(word)) || (word.length >= 4 && long.some((other) => isSpeltAlike(word, other)));
}

function isSpeltAlike(a: string, b: string): boolean {
  if (a.includes(b) || b.includes(a)) return true;
  if (a[0] !== b[0] || Math.min(a.length, b.length) < 5) return false;
  return a.startsWith(b.slice(0, 5)) || distance(a, b) <= (a.length < 8 ? 1 : 2);
}
