import type { SearchText } from './entry.js';
import { Meanings } from './meanings.js';
import { addTo, type Bag } from './sparse.js';
import { Descriptions } from './vector-space.js';
import { contentWords, stem, trigrams } from './words.js';

const COLUMN_WEIGHTS: Readonly<Record<keyof SearchText, number>> = {
  name: 2.4,
  description: 2,
  capabilities: 1.5,
  keywords: 2,
  use_when: 1,
};
const USUAL_TASK_WORDS = 11;

/** The components' words. Reading them is the slow part of ranking, so it is kept from one recorded use to the next. */
export class Corpus {
  readonly described: readonly Bag[];
  readonly stems: Descriptions;
  readonly trigrams: Descriptions;
  readonly meanings = new Meanings();
  readonly #grown = new Map<number, { tasks: readonly string[]; bag: Bag }>();

  constructor(texts: readonly SearchText[]) {
    this.described = texts.map(describedBag);
    this.stems = new Descriptions(this.described, (word) => [stem(word)], 0.75);
    this.trigrams = new Descriptions(this.described, trigrams, 0.6);
  }

  /** A component's words with those of its tasks: the same bag, for as long as the tasks are the same. */
  grown(index: number, tasks: readonly string[]): Bag {
    const last = this.#grown.get(index);
    if (last?.tasks.length === tasks.length && last.tasks.every((task, at) => task === tasks[at])) return last.bag;
    const bag = withTasks(this.described[index] as Bag, tasks);
    this.#grown.set(index, { tasks, bag });
    return bag;
  }
}

function describedBag(text: SearchText): Bag {
  const bag = new Map<string, number>();
  for (const [column, weight] of Object.entries(COLUMN_WEIGHTS))
    for (const word of contentWords(text[column as keyof SearchText])) addTo(bag, word, weight);
  return bag;
}

function withTasks(described: Bag, tasks: readonly string[]): Bag {
  const bag = new Map(described);
  for (const task of tasks) {
    const words = new Set(contentWords(task));
    // Each word of a long task says less about why it succeeded.
    for (const word of words) addTo(bag, word, Math.sqrt(USUAL_TASK_WORDS / (words.size + 1)));
  }
  return bag;
}
