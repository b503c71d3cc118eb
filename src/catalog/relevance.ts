import { type CatalogEntry, type SearchText, searchText } from './entry.js';
import { isDefined, Meanings, nearTest } from './meanings.js';
import { addTo, type Bag, type Sparse } from './sparse.js';
import { Descriptions, DOCUMENT_DAMPING, type InvertedIndex, QUERY_DAMPING, VectorSpace } from './vector-space.js';
import { contentWords, stem, trigrams } from './words.js';

export interface Match {
  /** The component's place in the corpus. */
  index: number;
  score: number;
}

const TRIGRAM_SHARE = 0.8;
const MEANING_SHARE = 1.4;
/** A long text's meaning is that of its weightiest stems. */
const MEANING_STEMS = 80;
/** A text grown by tasks is longer, which lowers its cosine with any one query. */
const TASK_GAIN = 1.5;
/** A request tends to name its subject first and its details after. */
const FADE_PER_WORD = 0.1;
/** Meanings and near words are slow to compare, so only this many of the best by spelling get that. */
const SHORTLIST = 30;

/**
 * How well each component's words fit a query. A component that has been used is scored twice, as its author describes
 * it and with its successful tasks added, and keeps the better score: success at one thing never hides it from another.
 */
export class Relevance {
  readonly #corpus: Corpus;
  /** The documents are first each component as described, then these: those that have tasks, with them. */
  readonly #grown: Bag[] = [];
  /** For each component, its document with tasks; its own place if it has none. */
  readonly #fullest: number[];
  readonly #stems: VectorSpace;
  readonly #trigrams: VectorSpace;
  readonly #meaningByDocument: Sparse[] = [];

  /** `successes` has the tasks that each component succeeded at. */
  constructor(corpus: Corpus, successes: readonly (readonly string[])[]) {
    this.#corpus = corpus;
    this.#fullest = successes.map((tasks, index) =>
      tasks.length === 0 ? index : successes.length + this.#grown.push(corpus.grown(index, tasks)) - 1,
    );
    const from = successes.flatMap((tasks, index) => (tasks.length === 0 ? [] : corpus.described(index)));
    this.#stems = new VectorSpace(corpus.stems, this.#grown, from);
    this.#trigrams = new VectorSpace(corpus.trigrams, this.#grown, from);
  }

  /** Those among the candidates that have a word of the query, or one near it, in no order. */
  matches(words: readonly string[], candidates: readonly number[]): Match[] {
    const query = new Map<string, number>();
    for (const [place, word] of words.entries()) addTo(query, word, 1 / (1 + FADE_PER_WORD * place));
    const byStem = this.#stems.similarities(query);
    const scores = this.#trigrams
      .similarities(query)
      .map((byTrigram, document) => (byStem[document] as number) + TRIGRAM_SHARE * byTrigram);
    const sharesStem = (index: number): boolean => (byStem[this.#fullest[index] as number] as number) > 0;

    const isNear = nearTest(words);
    const best = this.#best(candidates, scores);
    const near = best.filter((index) => !sharesStem(index) && this.#wordsOf(index).some(isNear));
    this.#addMeanings(query, best.filter(sharesStem).concat(near), scores);
    return candidates
      .filter(sharesStem)
      .concat(near)
      .map((index) => ({ index, score: this.#better(index, scores) }));
  }

  #better(index: number, scores: Float64Array): number {
    const fullest = this.#fullest[index] as number;
    return Math.max(scores[index] as number, fullest === index ? 0 : TASK_GAIN * (scores[fullest] as number));
  }

  #best(candidates: readonly number[], scores: Float64Array): number[] {
    const best: Match[] = [];
    for (const index of candidates) {
      const score = this.#better(index, scores);
      if (score <= (best[SHORTLIST - 1]?.score ?? -1)) continue;
      best.splice(best.findLastIndex((better) => better.score >= score) + 1, 0, { index, score });
      best.length = Math.min(best.length, SHORTLIST);
    }
    return best.map(({ index }) => index);
  }

  #wordsOf(index: number): string[] {
    return [...this.#bag(this.#fullest[index] as number).keys()];
  }

  #bag(document: number): Bag {
    return this.#grown[document - this.#fullest.length] ?? this.#corpus.described(document);
  }

  #addMeanings(query: Bag, components: readonly number[], scores: Float64Array): void {
    const documents = [...new Set(components.flatMap((index) => [index, this.#fullest[index] as number]))];
    const meanings = documents.map((document) => {
      this.#meaningByDocument[document] ??= this.#meaning(this.#bag(document), DOCUMENT_DAMPING);
      return this.#meaningByDocument[document];
    });
    const closeness = this.#corpus.meanings.closeness(this.#meaning(query, QUERY_DAMPING), meanings);
    for (const [at, document] of documents.entries())
      (scores[document] as number) += MEANING_SHARE * (closeness[at] as number);
  }

  /** A stem that neither the catalog nor the dictionary has can match nothing, and is not worth remembering. */
  #meaning(words: Bag, damping: number): Sparse {
    const stems = new Map<string, number>();
    for (const [word, weight] of words) addTo(stems, stem(word), weight);
    for (const [each, weight] of stems) {
      if (this.#stems.frequency(each) === 0 && !isDefined(each)) stems.delete(each);
      else stems.set(each, weight ** damping * this.#stems.inverseFrequency(each));
    }
    if (stems.size <= MEANING_STEMS) return this.#corpus.meanings.of(stems);
    return this.#corpus.meanings.of(new Map([...stems].sort((a, b) => b[1] - a[1]).slice(0, MEANING_STEMS)));
  }
}

const COLUMN_WEIGHTS: Readonly<Record<keyof SearchText, number>> = {
  name: 2.4,
  description: 2,
  capabilities: 1.5,
  keywords: 2,
  use_when: 1,
};
const USUAL_TASK_WORDS = 11;

export type InvertedIndexes = Record<'stems' | 'trigrams', InvertedIndex>;

/** The components' words. Indexing them is the slow part of ranking, so the catalog stores its indexes. */
export class Corpus {
  readonly stems: Descriptions;
  readonly trigrams: Descriptions;
  readonly meanings = new Meanings();
  readonly #described: Bag[] = [];
  readonly #grown = new Map<number, { tasks: readonly string[]; bag: Bag }>();

  constructor(
    private readonly entries: readonly CatalogEntry[],
    stored?: InvertedIndexes,
  ) {
    const bags = stored ? [] : entries.map((_, index) => this.described(index));
    this.stems = new Descriptions(stored?.stems ?? bags, (word) => [stem(word)], 0.75);
    this.trigrams = new Descriptions(stored?.trigrams ?? bags, trigrams, 0.6);
  }

  get indexes(): InvertedIndexes {
    const indexOf = ({ postings, features }: Descriptions): InvertedIndex => ({
      ...postings,
      features: features.names,
    });
    return { stems: indexOf(this.stems), trigrams: indexOf(this.trigrams) };
  }

  described(index: number): Bag {
    this.#described[index] ??= describedBag(searchText(this.entries[index] as CatalogEntry));
    return this.#described[index];
  }

  /** A component's words with those of its tasks: the same bag, for as long as the tasks are the same. */
  grown(index: number, tasks: readonly string[]): Bag {
    const last = this.#grown.get(index);
    if (last?.tasks.length === tasks.length && last.tasks.every((task, at) => task === tasks[at])) return last.bag;
    const bag = withTasks(this.described(index), tasks);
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
