import { WordList } from './word-list.js';

/** A bag of words: each word of a text with its weight, in no particular order. */
export type Bag = ReadonlyMap<string, number>;

/** A sparse vector. `keys` holds the numbers of the features that are not zero, and `weights` holds their values. */
export interface Sparse {
  keys: Uint32Array;
  weights: Float64Array;
}

export function addTo(bag: Map<string, number>, word: string, weight: number): void {
  bag.set(word, (bag.get(word) ?? 0) + weight);
}

export function lengthOf(weights: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += (weights[at] as number) * (weights[at] as number);
  return Math.sqrt(sum);
}

/** Adds up a sparse vector, one positive weight at a time. It is used again for the next vector. */
export class VectorSum {
  #sums: Float64Array;
  /** The features that are not zero, in the order in which they were met. */
  #keys: Uint32Array;
  #count = 0;

  /** It has room for this many features at first, and grows if it meets more. */
  constructor(featureCount = 0) {
    this.#sums = new Float64Array(featureCount);
    this.#keys = new Uint32Array(featureCount);
  }

  add(feature: number, weight: number): void {
    if (feature >= this.#sums.length) this.#grow(2 * feature + 1);
    if (this.#sums[feature] === 0) this.#keys[this.#count++] = feature;
    (this.#sums[feature] as number) += weight;
  }

  /** Returns the sum, and starts again from zero. */
  take(): Sparse {
    const keys = this.#keys.slice(0, this.#count);
    const weights = new Float64Array(keys.length);
    for (let at = 0; at < keys.length; at++) {
      weights[at] = this.#sums[keys[at] as number] as number;
      this.#sums[keys[at] as number] = 0;
    }
    this.#count = 0;
    return { keys, weights };
  }

  #grow(length: number): void {
    const [sums, keys] = [new Float64Array(length), new Uint32Array(length)];
    sums.set(this.#sums);
    keys.set(this.#keys);
    [this.#sums, this.#keys] = [sums, keys];
  }
}

/** Breaks words into features, such as stems or trigrams, and gives each new feature the next number. */
export class Features {
  readonly #stored: WordList;
  readonly #added = new Map<string, number>();
  readonly #ofWord = new Map<string, number[]>();
  readonly #sum = new VectorSum();

  constructor(
    readonly of: (word: string) => string[],
    stored: WordList = new WordList('', 0),
  ) {
    this.#stored = stored;
  }

  /** The features in the order of their numbers, one on each line. */
  get names(): string {
    return [this.#stored.text, ...this.#added.keys()].filter(Boolean).join('\n');
  }

  get count(): number {
    return this.#stored.count + this.#added.size;
  }

  idOf(feature: string): number | undefined {
    return this.#added.get(feature) ?? this.#stored.numberOf(feature);
  }

  sum(bag: Bag): Sparse {
    bag.forEach((weight, word) => {
      for (const id of this.#ofWord.get(word) ?? this.#learn(word)) this.#sum.add(id, weight);
    });
    return this.#sum.take();
  }

  #learn(word: string): number[] {
    const ids = this.of(word).map((feature) => this.idOf(feature) ?? this.#number(feature));
    this.#ofWord.set(word, ids);
    return ids;
  }

  #number(feature: string): number {
    const id = this.count;
    this.#added.set(feature, id);
    return id;
  }
}

/** An inverted index: for each feature, the vectors that have it (`owners`) and its weight in each (`weights`). */
export interface Postings {
  vectorCount: number;
  /** The entries for feature `n` run from `starts[n]` up to `starts[n + 1]`. */
  starts: Uint32Array;
  /** Numbers of 16 bits are used if they are enough, because reading the index is much of a search's time. */
  owners: Uint16Array | Uint32Array;
  weights: Float32Array;
}

export function ownerArray(vectorCount: number): Uint16ArrayConstructor | Uint32ArrayConstructor {
  return vectorCount <= 2 ** 16 ? Uint16Array : Uint32Array;
}

export function postingsOf(vectors: readonly Sparse[], featureCount: number): Postings {
  const starts = frequencies(vectors, featureCount + 1);
  let total = 0;
  for (let id = 0; id < starts.length; id++) starts[id] = total += starts[id] as number;
  const [owners, weights] = [new (ownerArray(vectors.length))(total), new Float32Array(total)];
  // At this point `starts` holds the end of each run. Filling a run backwards moves that value to the run's start.
  vectors.forEach((vector, owner) => {
    for (let at = 0; at < vector.keys.length; at++) {
      const slot = --(starts[vector.keys[at] as number] as number);
      owners[slot] = owner;
      weights[slot] = vector.weights[at] as number;
    }
  });
  return { vectorCount: vectors.length, starts, owners, weights };
}

/** The dot product of the query with each vector. */
export function productsWith(query: ReadonlyMap<number, number>, postings: Postings): Float64Array {
  const { starts, owners, weights } = postings;
  const products = new Float64Array(postings.vectorCount);
  for (const [id, weight] of query) {
    const end = starts[id + 1] ?? 0;
    for (let at = starts[id] ?? 0; at < end; at++)
      (products[owners[at] as number] as number) += weight * (weights[at] as number);
  }
  return products;
}

/** Returns the length of each vector after every feature has been multiplied by its scale. */
export function lengthsOf({ vectorCount, starts, owners, weights }: Postings, scales: Float64Array): Float64Array {
  const squares = new Float64Array(vectorCount);
  for (let id = 0, at = 0; at < owners.length; id++) {
    const end = starts[id + 1] as number;
    const scale = scales[id] as number;
    for (; at < end; at++) {
      const weight = (weights[at] as number) * scale;
      (squares[owners[at] as number] as number) += weight * weight;
    }
  }
  return squares.map(Math.sqrt);
}

/** Counts, for each feature, the vectors that have it. */
export function frequencies(vectors: readonly Sparse[], featureCount: number): Uint32Array {
  const counts = new Uint32Array(featureCount);
  for (const { keys } of vectors) for (let at = 0; at < keys.length; at++) (counts[keys[at] as number] as number)++;
  return counts;
}
