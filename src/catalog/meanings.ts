import { distance } from 'fastest-levenshtein';
import { readBytes, readText } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import { type Bag, lengthOf, type Sparse, sumOf } from './sparse.js';
import { stem } from './words.js';

/** The words in a definition have weights from 1 to 9. The word itself weighs more than any of them. */
const OWN_WEIGHT = 11;
const CLOSE_WEIGHT = 7;

/** A table of related words, which scripts/generate/word-meanings.ts makes from WordNet. */
interface Dictionary {
  /** All word stems, sorted. A stem's index in this list is its number. */
  stems: string[];
  /**
   * Starts with the offset of each stem's definition, and the offset at which the last one ends. The definitions
   * follow. Each item of a definition is `number * 16 + weight`, for one defining stem.
   */
  table: Uint32Array;
}

let loaded: Dictionary | undefined;

function dictionary(): Dictionary {
  if (loaded) return loaded;
  const path = installedPath('dist/lib/data/word-meanings');
  const { buffer, byteOffset, length } = readBytes(`${path}.bin`);
  loaded = { stems: readText(`${path}.txt`).split('\n'), table: new Uint32Array(buffer, byteOffset, length / 4) };
  return loaded;
}

function numberOf(stem: string): number | undefined {
  const { stems } = dictionary();
  let low = 0;
  for (let high = stems.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((stems[middle] as string) < stem) low = middle + 1;
    else high = middle;
  }
  return stems[low] === stem ? low : undefined;
}

/** Returns the numbers and weights of the stems in WordNet's definition of a stem. */
function definitionOf(number: number | undefined): { keys: number[]; weights: number[] } {
  const { table } = dictionary();
  const [keys, weights]: [number[], number[]] = [[], []];
  if (number === undefined) return { keys, weights };
  for (let at = table[number] as number; at < (table[number + 1] as number); at++) {
    keys.push((table[at] as number) >> 4);
    weights.push((table[at] as number) & 15);
  }
  return { keys, weights };
}

export function isDefined(stem: string): boolean {
  return definitionOf(numberOf(stem)).keys.length > 0;
}

/** Returns the stems with the highest weights in a definition. These are mostly synonyms. */
function closeStems(stem: string): string[] {
  const { keys, weights } = definitionOf(numberOf(stem));
  return keys
    .filter((_, at) => (weights[at] as number) >= CLOSE_WEIGHT)
    .map((key) => dictionary().stems[key] as string);
}

function withUnitLength({ keys, weights }: Sparse): Sparse {
  const length = lengthOf(weights);
  return { keys, weights: weights.map((weight) => weight / length) };
}

/**
 * Compares texts by meaning. A text becomes a vector of its words and of the words that define them. So two texts with
 * no word in common are still close if their words have similar definitions, as "rain" and "weather" do.
 */
export class Meanings {
  readonly #ofStem = new Map<string, Sparse>();
  /** Scratch space for `sumOf`, with one slot for each stem in the dictionary and for each other stem seen so far. */
  #sums: number[] | undefined;
  /** Scratch space for `closeness`. It is all zero between calls. */
  #query = new Float64Array();

  /** Returns the meaning of a text as a vector of length 1. */
  of(stems: Bag): Sparse {
    this.#sums ??= new Array(dictionary().stems.length).fill(0);
    const sums = this.#sums;
    return withUnitLength(sumOf(stems, (stem) => this.#ofStem.get(stem) ?? this.#learn(stem, sums), sums));
  }

  #learn(stem: string, sums: number[]): Sparse {
    const number = numberOf(stem);
    const definition = definitionOf(number);
    definition.keys.push(number ?? sums.push(0) - 1);
    definition.weights.push(OWN_WEIGHT);
    const vector = withUnitLength(definition);
    this.#ofStem.set(stem, vector);
    return vector;
  }

  /** Returns the cosine similarity of the query to each of the other vectors. */
  closeness(query: Sparse, others: readonly Sparse[]): number[] {
    const count = this.#sums?.length ?? 0;
    if (this.#query.length < count) this.#query = new Float64Array(2 * count);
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
 * Returns a test for whether a word nearly matches a word of the query. Sharing a few trigrams can be chance, so the
 * test demands more: a synonym, one word inside the other, the same first five letters, or a small typing mistake.
 */
export function nearTest(queryWords: readonly string[]): (word: string) => boolean {
  const synonyms = new Set(queryWords.flatMap((word) => closeStems(stem(word))));
  const long = [...new Set(queryWords)].filter((word) => word.length >= 4);
  return (word) =>
    synonyms.has(stem(word)) || (word.length >= 4 && long.some((other) => hasSimilarSpelling(word, other)));
}

function hasSimilarSpelling(a: string, b: string): boolean {
  if (a.includes(b) || b.includes(a)) return true;
  if (a[0] !== b[0] || Math.min(a.length, b.length) < 5) return false;
  return a.startsWith(b.slice(0, 5)) || distance(a, b) <= (a.length < 8 ? 1 : 2);
}
