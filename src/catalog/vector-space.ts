import {
  type Bag,
  Features,
  frequencies,
  lengthOf,
  lengthsOf,
  type Postings,
  postingsOf,
  productsWith,
  type Sparse,
} from './sparse.js';
import { WordList } from './word-list.js';

/** Weights are raised to these powers, so that each repeat of a word adds less than the one before. */
export const DOCUMENT_DAMPING = 0.65;
export const QUERY_DAMPING = 0.5;
/** Cosine similarity favours short texts, so each text's length is moved towards the mean by this fraction. */
const LENGTH_PIVOT = 0.1;

/** `Descriptions` as plain data, in the form that the catalog stores. */
export interface InvertedIndex extends Postings {
  /** The features in the order of their numbers, one on each line. */
  features: string;
}

/**
 * The components' descriptions, indexed by one kind of feature: stems or trigrams. This is the part of a `VectorSpace`
 * that does not change when a use is recorded, so it can be stored and reused.
 */
export class Descriptions {
  readonly features: Features;
  readonly postings: Postings;
  readonly #vectors = new WeakMap<Bag, Sparse>();

  constructor(
    source: InvertedIndex | Bag[],
    featuresOf: (word: string) => string[],
    /** The power to which inverse document frequency is raised. A higher value favours rare features more. */
    readonly rarity: number,
  ) {
    const known = Array.isArray(source) ? undefined : new WordList(source.features, source.starts.length - 1);
    this.features = new Features(featuresOf, known);
    this.postings = Array.isArray(source) ? this.index(source) : source;
  }

  index(bags: readonly Bag[]): Postings {
    const vectors = bags.map((bag) => this.vector(bag));
    return postingsOf(vectors, this.features.count);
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

/**
 * Scores documents against a query by TF-IDF cosine similarity. The documents are the plain descriptions, followed by
 * the descriptions that have recorded tasks added.
 */
export class VectorSpace {
  readonly #features: Features;
  readonly #frequencies: Int32Array;
  readonly #population: number;
  readonly #rarities: Float64Array;
  readonly #groups: Postings[];
  readonly #lengths: number[];

  /**
   * `extended` holds the descriptions with tasks added, and `from` holds the same descriptions without them. Document
   * frequencies count only the extended form, so that no component is counted twice.
   */
  constructor(descriptions: Descriptions, extended: readonly Bag[], from: readonly Bag[]) {
    this.#features = descriptions.features;
    this.#groups = [descriptions.postings, descriptions.index(extended)];
    this.#population = descriptions.postings.vectorCount;
    const replaced = from.map((bag) => descriptions.vector(bag));
    const counts = new Int32Array(frequencies(replaced, this.#features.count)).map((count) => -count);
    for (const { starts } of this.#groups)
      for (let id = 1; id < starts.length; id++)
        (counts[id - 1] as number) += (starts[id] as number) - (starts[id - 1] as number);
    this.#frequencies = counts;
    this.#rarities = new Float64Array(counts).map((count) => this.#inverse(count) ** descriptions.rarity);
    this.#lengths = this.#groups.flatMap((group) => pivoted([...lengthsOf(group, this.#rarities)]));
  }

  /** The number of documents that have this feature. */
  frequency(feature: string): number {
    return this.#frequencies[this.#features.idOf(feature) ?? -1] ?? 0;
  }

  inverseFrequency(feature: string): number {
    return this.#inverse(this.frequency(feature) || 1);
  }

  /** Returns one score for each document. */
  similarities(words: Bag): Float64Array {
    const query = this.#query(words);
    const scores = new Float64Array(this.#lengths.length);
    let document = 0;
    for (const products of this.#groups.map((group) => productsWith(query, group)))
      for (let at = 0; at < products.length; at++, document++)
        scores[document] = (products[at] as number) / (this.#lengths[document] || 1);
    return scores;
  }

  #inverse(frequency: number): number {
    return Math.log((this.#population + 1) / (frequency + 0.5));
  }

  /**
   * Builds the query vector. Rarity is applied twice, once for each side, because the stored weights do not include it.
   */
  #query(words: Bag): Map<number, number> {
    const query = new Map<number, number>();
    for (const [word, weight] of words) {
      for (const feature of this.#features.of(word)) {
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

function pivoted(lengths: readonly number[]): number[] {
  const mean = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  return lengths.map((length) => (1 - LENGTH_PIVOT) * length + LENGTH_PIVOT * mean);
}
