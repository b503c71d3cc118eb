import { distance } from 'fastest-levenshtein';
import { readBytes, readText } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import { type Bag, lengthOf, type Sparse, VectorSum } from './sparse.js';
import { WordList } from './word-list.js';
import { stem } from './words.js';

/** The words in a definition have weights from 1 to 9. The word itself weighs more than any of them. */
const OWN_WEIGHT = 11;
const CLOSE_WEIGHT = 7;
/** One search seldom meets more stems than this that are not in the dictionary. */
const ROOM_FOR_UNKNOWN = 4096;

/** A table of related words, which scripts/generate/word-meanings.ts makes from WordNet. */
interface Dictionary {
  stems: WordList;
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
  const table = new Uint32Array(buffer, byteOffset, length / 4);
  loaded = { stems: new WordList(readText(`${path}.txt`), (table[0] as number) - 1), table };
  return loaded;
}

/** The items of WordNet's definition of a stem, which `stemOf` and `weightOf` read. */
function definitionOf(number: number | undefined): Uint32Array {
  const { table } = dictionary();
  return number === undefined ? NO_DEFINITION : table.subarray(table[number], table[number + 1]);
}

const NO_DEFINITION = new Uint32Array(0);
const stemOf = (item: number): number => item >> 4;
const weightOf = (item: number): number => item & 15;

export function isDefined(stem: string): boolean {
  return definitionOf(dictionary().stems.numberOf(stem)).length > 0;
}

/** Returns the stems with the highest weights in a definition. These are mostly synonyms. */
function closeStems(stem: string): string[] {
  const { stems } = dictionary();
  const close = definitionOf(stems.numberOf(stem)).filter((item) => weightOf(item) >= CLOSE_WEIGHT);
  return Array.from(close, (item) => stems.wordAt(stemOf(item)));
}

/** The vector of one stem, which holds the stem itself and its definition. */
interface StemMeaning {
  number: number;
  definition: Uint32Array;
  length: number;
}

/**
 * Compares texts by meaning. A text becomes a vector of its words and of the words that define them. So two texts with
 * no word in common are still close if their words have similar definitions, as "rain" and "weather" do.
 */
export class Meanings {
  readonly #ofStem = new Map<string, StemMeaning>();
  /** How many stems that are not in the dictionary have been given a number. They are numbered after those that are. */
  #unknown = 0;
  #sum: VectorSum | undefined;
  /** Scratch space for `closeness`. It is all zero between calls. */
  #query = new Float64Array();

  /** Returns the meaning of a text as a vector of length 1. */
  of(stems: Bag): Sparse {
    this.#sum ??= new VectorSum(dictionary().stems.count + ROOM_FOR_UNKNOWN);
    const sum = this.#sum;
    stems.forEach((weight, stem) => {
      const { number, definition, length } = this.#ofStem.get(stem) ?? this.#learn(stem);
      for (let at = 0; at < definition.length; at++) {
        const item = definition[at] as number;
        sum.add(stemOf(item), weight * (weightOf(item) / length));
      }
      sum.add(number, weight * (OWN_WEIGHT / length));
    });
    const vector = sum.take();
    const length = lengthOf(vector.weights);
    for (let at = 0; at < vector.weights.length; at++) (vector.weights[at] as number) /= length;
    return vector;
  }

  #learn(stem: string): StemMeaning {
    const { stems } = dictionary();
    const number = stems.numberOf(stem);
    const definition = definitionOf(number);
    const length = Math.sqrt(definition.reduce((sum, item) => sum + weightOf(item) ** 2, OWN_WEIGHT ** 2));
    const meaning = { number: number ?? stems.count + this.#unknown++, definition, length };
    this.#ofStem.set(stem, meaning);
    return meaning;
  }

  /** Returns the cosine similarity of the query to each of the other vectors. */
  closeness(query: Sparse, others: readonly Sparse[]): number[] {
    const count = dictionary().stems.count + this.#unknown;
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
