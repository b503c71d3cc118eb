import { type Bag, Features, frequencies, lengthOf, Postings, type Sparse } from './sparse.js';

/** A word's tenth use says less than its first. */
export const DOCUMENT_DAMPING = 0.65;
export const QUERY_DAMPING = 0.5;
/** A plain cosine favours short texts, so a length is drawn this far towards the mean. */
const LENGTH_PIVOT = 0.1;

/** The descriptions, over one kind of feature: all of a vector space that recording a use leaves as it was. */
export class Descriptions {
  readonly features: Features;
  readonly postings: Postings;
  readonly #vectors = new WeakMap<Bag, Sparse>();

  constructor(
    bags: readonly Bag[],
    featuresOf: (word: string) => string[],
    /** The power of inverse document frequency. */
    readonly rarity: number,
  ) {
    this.features = new Features((word) => featuresOf(word).map((feature) => [feature, 1]));
    this.postings = this.index(bags);
  }

  index(bags: readonly Bag[]): Postings {
    const vectors = bags.map((bag) => this.vector(bag));
    return new Postings(vectors, this.features.count);
  }

  vector(bag: Bag): Sparse {
    const known = this.#vectors.get(bag);
    if (known) return known;
    const { keys, weights } = this.features.sum(bag);
    const vector = { keys, weights: weights.map((weight) => weight ** DOCUMENT_DAMPING) };
    this.#vectors.set(bag, vector);
    return vector;
  }
}

/** TF-IDF cosine similarity. Its documents are the descriptions, and then those that were grown from them. */
export class VectorSpace {
  readonly #features: Features;
  readonly #frequencies: Uint32Array;
  readonly #population: number;
  readonly #rarities: Float64Array;
  readonly #groups: Postings[];
  readonly #lengths: number[];

  /** Frequencies are taken over the `counted` documents. */
  constructor(descriptions: Descriptions, grown: readonly Bag[], counted: readonly Bag[]) {
    this.#features = descriptions.features;
    this.#groups = [descriptions.postings, descriptions.index(grown)];
    const vectors = counted.map((bag) => descriptions.vector(bag));
    this.#population = counted.length;
    this.#frequencies = frequencies(vectors, this.#features.count);
    this.#rarities = new Float64Array(this.#frequencies).map((count) => this.#inverse(count) ** descriptions.rarity);
    this.#lengths = this.#groups.flatMap((group) => pivotedLengths(group.vectors, this.#rarities));
  }

  /** How many documents have it. */
  frequency(feature: string): number {
    return this.#frequencies[this.#features.idOf(feature) ?? -1] ?? 0;
  }

  inverseFrequency(feature: string): number {
    return this.#inverse(this.frequency(feature) || 1);
  }

  /** One score for each document. */
  similarities(words: Bag): Float64Array {
    const query = this.#query(words);
    const scores = new Float64Array(this.#lengths.length);
    let document = 0;
    for (const products of this.#groups.map((group) => group.products(query)))
      for (let at = 0; at < products.length; at++, document++)
        scores[document] = (products[at] as number) / (this.#lengths[document] || 1);
    return scores;
  }

  #inverse(frequency: number): number {
    return Math.log((this.#population + 1) / (frequency + 0.5));
  }

  /** Rarity is applied twice, as the postings hold none. */
  #query(words: Bag): Map<number, number> {
    const query = new Map<number, number>();
    for (const [word, weight] of words) {
      for (const [feature] of this.#features.of(word)) {
        const id = this.#features.idOf(feature) ?? -1;
        if (this.#frequencies[id]) query.set(id, (query.get(id) ?? 0) + weight);
      }
    }
    for (const [id, weight] of query) query.set(id, weight ** QUERY_DAMPING * (this.#rarities[id] as number));
    const length = lengthOf([...query.values()]);
    for (const [id, weight] of query) query.set(id, (weight * (this.#rarities[id] as number)) / length);
    return query;
  }
}

function pivotedLengths(vectors: readonly Sparse[], rarities: Float64Array): number[] {
  const lengths = vectors.map(({ keys, weights }) => {
    let squares = 0;
    for (let at = 0; at < keys.length; at++)
      squares += ((weights[at] as number) * (rarities[keys[at] as number] as number)) ** 2;
    return Math.sqrt(squares);
  });
  const mean = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  return lengths.map((length) => (1 - LENGTH_PIVOT) * length + LENGTH_PIVOT * mean);
}
