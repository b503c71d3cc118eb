/** Words with their weights. */
export type Bag = ReadonlyMap<string, number>;

/** A word's tenth use says less than its first. */
export const DOCUMENT_DAMPING = 0.8;
const QUERY_DAMPING = 0.5;
/** A plain cosine favours short texts, so a length is drawn this far towards the mean. */
const LENGTH_PIVOT = 0.2;

export interface SpaceSettings {
  features: (word: string) => string[];
  /** The power of inverse document frequency. */
  rarity: number;
}

/** Parallel lists: features and their weights in one document, or documents and their weights for one feature. */
interface Sparse {
  keys: number[];
  weights: number[];
}

/** TF-IDF cosine similarity over one kind of feature, as an inverted index. */
export class VectorSpace {
  readonly #ids = new Map<string, number>();
  readonly #idsOfWord = new Map<string, number[]>();
  readonly #postings: Sparse[] = [];
  /** Scratch space, all zero between documents. */
  readonly #sums: number[] = [];
  readonly #frequencies: Uint32Array;
  readonly #rarities: number[];
  readonly #population: number;
  #size = 0;

  /** Lengths are compared within a group. Frequencies are taken over the `counted` documents, numbered across groups. */
  constructor(
    private readonly settings: SpaceSettings,
    groups: readonly (readonly Bag[])[],
    counted: readonly number[],
  ) {
    const vectors = groups.map((bags) => bags.map((bag) => this.#vector(bag)));
    const all = vectors.flat();
    this.#population = counted.length;
    this.#frequencies = new Uint32Array(this.#ids.size);
    for (const document of counted)
      for (const id of (all[document] as Sparse).keys) (this.#frequencies[id] as number)++;
    this.#rarities = Array.from(this.#ids.keys(), (feature) => this.inverseFrequency(feature) ** settings.rarity);
    for (const group of vectors) this.#post(group);
  }

  inverseFrequency(feature: string): number {
    const frequency = this.#frequencies[this.#ids.get(feature) ?? -1] ?? 1;
    return Math.log((this.#population + 1) / (frequency + 0.5));
  }

  /** One score for each document. */
  similarities(words: readonly string[]): Float64Array {
    const scores = new Float64Array(this.#size);
    const query = this.#query(words);
    const length = lengthOf([...query.values()]);
    for (const [id, queryWeight] of query) {
      const { keys, weights } = this.#postings[id] as Sparse;
      const factor = queryWeight / length;
      for (let at = 0; at < keys.length; at++)
        (scores[keys[at] as number] as number) += factor * (weights[at] as number);
    }
    return scores;
  }

  #query(words: readonly string[]): Map<number, number> {
    const counts = new Map<number, number>();
    for (const feature of words.flatMap(this.settings.features)) {
      const id = this.#ids.get(feature);
      if (id !== undefined) counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    for (const [id, count] of counts) counts.set(id, count ** QUERY_DAMPING * (this.#rarities[id] as number));
    return counts;
  }

  #vector(bag: Bag): Sparse {
    const sums = this.#sums;
    const keys: number[] = [];
    for (const [word, weight] of bag) {
      for (const id of this.#idsOf(word)) {
        if (sums[id] === 0) keys.push(id);
        (sums[id] as number) += weight;
      }
    }
    const weights = keys.map((id) => (sums[id] as number) ** DOCUMENT_DAMPING);
    for (const id of keys) sums[id] = 0;
    return { keys, weights };
  }

  #idsOf(word: string): number[] {
    let ids = this.#idsOfWord.get(word);
    if (ids === undefined) {
      ids = this.settings.features(word).map((feature) => this.#ids.get(feature) ?? this.#newFeature(feature));
      this.#idsOfWord.set(word, ids);
    }
    return ids;
  }

  #newFeature(feature: string): number {
    this.#ids.set(feature, this.#sums.length);
    this.#postings.push({ keys: [], weights: [] });
    return this.#sums.push(0) - 1;
  }

  #post(vectors: readonly Sparse[]): void {
    for (const { keys, weights } of vectors)
      for (let at = 0; at < keys.length; at++) (weights[at] as number) *= this.#rarities[keys[at] as number] as number;
    const lengths = vectors.map(({ weights }) => lengthOf(weights));
    const mean = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    for (const [index, { keys, weights }] of vectors.entries()) {
      const length = (1 - LENGTH_PIVOT) * (lengths[index] as number) + LENGTH_PIVOT * mean;
      for (let at = 0; at < keys.length; at++) {
        const posting = this.#postings[keys[at] as number] as Sparse;
        posting.keys.push(this.#size);
        posting.weights.push((weights[at] as number) / length);
      }
      this.#size++;
    }
  }
}

function lengthOf(weights: readonly number[]): number {
  return Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
}
