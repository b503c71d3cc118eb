/** A bag of words: each word of a text with its weight, in no particular order. */
export type Bag = ReadonlyMap<string, number>;

/** A sparse vector. `keys` holds the numbers of the features that are not zero, and `weights` holds their values. */
export interface Sparse {
  keys: readonly number[];
  weights: readonly number[];
}

export function addTo(bag: Map<string, number>, word: string, weight: number): void {
  bag.set(word, (bag.get(word) ?? 0) + weight);
}

export function lengthOf(weights: readonly number[]): number {
  return Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
}

/** Returns the weighted sum of the words' vectors. `sums` is scratch space, which is all zero before and after. */
export function sumOf(bag: Bag, vectorOf: (word: string) => Sparse, sums: number[]): Sparse {
  const met: number[] = [];
  bag.forEach((weight, word) => {
    const { keys, weights } = vectorOf(word);
    for (let at = 0; at < keys.length; at++) {
      const id = keys[at] as number;
      if (sums[id] === 0) met.push(id);
      (sums[id] as number) += weight * (weights[at] as number);
    }
  });
  const vector = { keys: met, weights: met.map((id) => sums[id] as number) };
  for (const id of met) sums[id] = 0;
  return vector;
}

/** Breaks words into features, such as stems or trigrams, and gives each new feature the next number. */
export class Features {
  readonly #ids = new Map<string, number>();
  readonly #ofWord = new Map<string, Sparse>();
  readonly #sums: number[] = [];

  constructor(
    readonly of: (word: string) => string[],
    known: readonly string[] = [],
  ) {
    for (let at = 0; at < known.length; at++) this.#number(known[at] as string);
  }

  /** The features, in the order of their numbers. */
  get names(): string[] {
    return [...this.#ids.keys()];
  }

  get count(): number {
    return this.#ids.size;
  }

  idOf(feature: string): number | undefined {
    return this.#ids.get(feature);
  }

  sum(bag: Bag): Sparse {
    return sumOf(bag, (word) => this.#ofWord.get(word) ?? this.#learn(word), this.#sums);
  }

  #learn(word: string): Sparse {
    const keys = this.of(word).map((feature) => this.#ids.get(feature) ?? this.#number(feature));
    const vector = { keys, weights: keys.map(() => 1) };
    this.#ofWord.set(word, vector);
    return vector;
  }

  #number(feature: string): number {
    const id = this.#sums.push(0) - 1;
    this.#ids.set(feature, id);
    return id;
  }
}

/** An inverted index: for each feature, the vectors that have it (`owners`) and its weight in each (`weights`). */
export interface Postings {
  vectorCount: number;
  /** The entries for feature `n` run from `starts[n]` up to `starts[n + 1]`. */
  starts: Uint32Array;
  owners: Uint32Array;
  weights: Float32Array;
}

export function postingsOf(vectors: readonly Sparse[], featureCount: number): Postings {
  const starts = frequencies(vectors, featureCount + 1);
  let total = 0;
  for (let id = 0; id < starts.length; id++) starts[id] = total += starts[id] as number;
  const [owners, weights] = [new Uint32Array(total), new Float32Array(total)];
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
