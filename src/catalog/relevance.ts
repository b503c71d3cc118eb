import type { SearchText } from './entry.js';
import { closeness, type Meaning, meaningOf } from './meanings.js';
import { nearTest } from './near-words.js';
import { type Bag, DOCUMENT_DAMPING, VectorSpace } from './vector-space.js';
import { contentWords, stem, trigrams } from './words.js';

export interface Described {
  text: SearchText;
  /** The tasks that it succeeded at. */
  succeeded: readonly string[];
}

export interface Match {
  /** The component's place in the list that was given. */
  index: number;
  score: number;
}

const COLUMN_WEIGHTS: Readonly<Record<keyof SearchText, number>> = {
  name: 2.4,
  description: 2,
  capabilities: 1.5,
  keywords: 2,
  use_when: 1,
};
const USUAL_TASK_WORDS = 11;
const TRIGRAM_SHARE = 0.8;
const MEANING_SHARE = 1.4;
/** A text grown by tasks is longer, which lowers its cosine with any one query. */
const EXPERIENCE_GAIN = 1.5;
/** Meanings and near words are slow to compare, so only this many of the best by spelling get that. */
const SHORTLIST = 30;

/**
 * How well each component's words fit a query. A component that has been used is scored twice, as its author describes
 * it and with its successful tasks added, and keeps the better score: success at one thing never hides it from another.
 */
export class Relevance {
  /** First each component as described, then those that have tasks, with them. */
  readonly #documents: Bag[];
  /** For each component, its document with tasks; its own place if it has none. */
  readonly #fullest: number[];
  readonly #stems: VectorSpace;
  readonly #trigrams: VectorSpace;
  readonly #meanings = new Map<number, Meaning>();

  constructor(components: readonly Described[]) {
    const described = components.map(({ text }) => describedBag(text));
    const grown: Bag[] = [];
    this.#fullest = components.map(({ succeeded }, index) =>
      succeeded.length === 0 ? index : described.length + grown.push(withTasks(described[index] as Bag, succeeded)) - 1,
    );
    this.#documents = [...described, ...grown];
    this.#stems = new VectorSpace(
      { features: (word) => [stem(word)], rarity: 0.75 },
      [described, grown],
      this.#fullest,
    );
    this.#trigrams = new VectorSpace({ features: trigrams, rarity: 0.6 }, [described, grown], this.#fullest);
  }

  /** Those among the candidates that have a word of the query, or one near it. */
  matches(words: readonly string[], candidates: readonly number[]): Match[] {
    const [byStem, byTrigram] = [this.#stems.similarities(words), this.#trigrams.similarities(words)];
    const spelling = (document: number): number =>
      (byStem[document] as number) + TRIGRAM_SHARE * (byTrigram[document] as number);
    const sharesStem = ({ index }: Match): boolean => (byStem[this.#fullest[index] as number] as number) > 0;
    const ranked = candidates
      .map((index) => ({ index, score: this.#better(index, spelling) }))
      .sort((a, b) => b.score - a.score);

    const isNear = nearTest(words);
    const query = meaningOf(this.#weighted(new Map(words.map((word) => [word, 1]))));
    const whole = (document: number): number =>
      spelling(document) + MEANING_SHARE * closeness(query, this.#meaning(document));
    const shortlist = ranked
      .slice(0, SHORTLIST)
      .filter((match) => sharesStem(match) || this.#wordsOf(match.index).some(isNear))
      .map(({ index }) => ({ index, score: this.#better(index, whole) }));
    return shortlist.concat(ranked.slice(SHORTLIST).filter(sharesStem));
  }

  #better(index: number, scoreOf: (document: number) => number): number {
    const fullest = this.#fullest[index] as number;
    return Math.max(scoreOf(index), fullest === index ? 0 : EXPERIENCE_GAIN * scoreOf(fullest));
  }

  #wordsOf(index: number): string[] {
    return [...(this.#documents[this.#fullest[index] as number] as Bag).keys()];
  }

  #meaning(document: number): Meaning {
    const meaning = this.#meanings.get(document) ?? meaningOf(this.#weighted(this.#documents[document] as Bag));
    this.#meanings.set(document, meaning);
    return meaning;
  }

  /** By stem, with rare ones counting for more. */
  #weighted(words: Bag): Bag {
    const stems = new Map<string, number>();
    for (const [word, weight] of words) add(stems, [stem(word)], weight);
    for (const [each, weight] of stems)
      stems.set(each, weight ** DOCUMENT_DAMPING * this.#stems.inverseFrequency(each));
    return stems;
  }
}

function describedBag(text: SearchText): Bag {
  const bag = new Map<string, number>();
  for (const [column, weight] of Object.entries(COLUMN_WEIGHTS))
    add(bag, contentWords(text[column as keyof SearchText]), weight);
  return bag;
}

function withTasks(described: Bag, tasks: readonly string[]): Bag {
  const bag = new Map(described);
  for (const task of tasks) {
    const words = new Set(contentWords(task));
    // Each word of a long task says less about why it succeeded.
    add(bag, words, Math.sqrt(USUAL_TASK_WORDS / (words.size + 1)));
  }
  return bag;
}

function add(bag: Map<string, number>, words: Iterable<string>, weight: number): void {
  for (const word of words) bag.set(word, (bag.get(word) ?? 0) + weight);
}
