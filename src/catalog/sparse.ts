/** Words with their weights. */
export type Bag = ReadonlyMap<string, number>;

/** Numbered features and their weights, as parallel lists. */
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

/** Breaks words into weighted features, and numbers those as they are met. */
export class Features {
  readonly #ids = new Map<string, number>();
  readonly #ofWord = new Map<string, Sparse>();
  /** Scratch space, all zero between calls. */
  readonly #sums: number[] = [];

  constructor(readonly of: (word: string) => [feature: string, weight: number][]) {}

  get count(): number {
    return this.#ids.size;
  }

  idOf(feature: string): number | undefined {
    return this.#ids.get(feature);
  }

  sum(bag: Bag): Sparse {
    const sums = this.#sums;
    const met: number[] = [];
    for (const [word, weight] of bag) {
      const { keys, weights } = this.#ofWord.get(word) ?? this.#learn(word);
      for (let at = 0; at < keys.length; at++) {
        const id = keys[at] as number;
        if (sums[id] === 0) met.push(id);
        (sums[id] as number) += weight * (weights[at] as number);
      }
    }
    const vector = { keys: met, weights: met.map((id) => sums[id] as number) };
    for (const id of met) sums[id] = 0;
    return vector;
  }

  #learn(word: string): Sparse {
    const features = this.of(word);
    for (const [feature] of features) if (!this.#ids.has(feature)) this.#ids.set(feature, this.#sums.push(0) - 1);
    const keys = features.map(([feature]) => this.#ids.get(feature) as number);
    const vector = { keys, weights: features.map(([, weight]) => weight) };
    this.#ofWord.set(word, vector);
    return vector;
  }
}

/** An inverted index: for each feature, the vectors that have it. */
export class Postings {
  /** A feature's entries run from its start to the next feature's. */
  readonly #starts: Uint32Array;
  readonly #owners: Uint32Array;
  readonly #weights: Float64Array;

  constructor(
    readonly vectors: readonly Sparse[],
    featureCount: number,
  ) {
    const next = frequencies(vectors, featureCount + 1);
    let total = 0;
    for (let id = 0; id < next.length; id++) next[id] = total += next[id] as number;
    this.#owners = new Uint32Array(total);
    this.#weights = new Float64Array(total);
    // Each run is filled from its end, which leaves `next` holding the starts.
    vectors.forEach(({ keys, weights }, owner) => {
      for (let at = 0; at < keys.length; at++) {
        const slot = --(next[keys[at] as number] as number);
        this.#owners[slot] = owner;
        this.#weights[slot] = weights[at] as number;
      }
    });
    this.#starts = next;
  }

  /** The dot product of the query with each vector. */
  products(query: ReadonlyMap<number, number>): Float64Array {
    const products = new Float64Array(this.vectors.length);
    for (const [id, weight] of query) {
      const end = this.#starts[id + 1] ?? 0;
      for (let at = this.#starts[id] ?? 0; at < end; at++)
        (products[this.#owners[at] as number] as number) += weight * (this.#weights[at] as number);
    }
    return products;
  }
}

/** For each feature, how many of the vectors have it. */
export function frequencies(vectors: readonly Sparse[], featureCount: number): Uint32Array {
  const counts = new Uint32Array(featureCount);
  for (const { keys } of vectors) for (let at = 0; at < keys.length; at++) (counts[keys[at] as number] as number)++;
  return counts;
}
