import { type CatalogEntry, type SearchText, searchText } from './entry.js';
import { isDefined, Meanings, nearTest } from './meanings.js';
import { addTo, type Bag, type Sparse } from './sparse.js';
import { Descriptions, DOCUMENT_DAMPING, type InvertedIndex, QUERY_DAMPING, VectorSpace } from './vector-space.js';
import { contentWords, stem, trigrams } from './words.js';

export interface Match {
  /** The component's index in the corpus. */
  index: number;
  score: number;
}

// A score adds three similarities: by word stems (weight 1), by trigrams and by meaning.
const TRIGRAM_SHARE = 0.8;
const MEANING_SHARE = 1.4;
/** The meaning of a long text is computed from only this many of its stems, those with the highest weights. */
const MEANING_STEMS = 80;
/**
 * Adding tasks makes a text longer, which lowers its cosine similarity to any one query. This factor makes up for it.
 */
const TASK_GAIN = 1.5;
/** Later words of a query weigh less, because a request tends to name its subject first and the details afterwards. */
const FADE_PER_WORD = 0.1;
/** Comparing meanings and near matches is slow, so it is done only for this many of the best matches by spelling. */
const SHORTLIST = 30;

/**
 * Scores how well each component's text fits a query. A component with recorded successes is scored twice: once on its
 * description alone, and once with the text of those tasks added. It gets the better of the two scores, so success at
 * one kind of task never makes it harder to find for another.
 */
export class Relevance {
  readonly #corpus: Corpus;
  /** The descriptions with tasks added. As documents, they are numbered after all the plain descriptions. */
  readonly #extended: Bag[] = [];
  /** For each component, the number of its document with tasks, or of its plain description if it has no tasks. */
  readonly #taskDocument: number[];
  readonly #stems: VectorSpace;
  readonly #trigrams: VectorSpace;
  readonly #meaningByDocument: Sparse[] = [];

  /** `successes` lists, for each component, the tasks at which it succeeded. */
  constructor(corpus: Corpus, successes: readonly (readonly string[])[]) {
    this.#corpus = corpus;
    this.#taskDocument = successes.map((tasks, index) =>
      tasks.length === 0 ? index : successes.length + this.#extended.push(corpus.extended(index, tasks)) - 1,
    );
    const from = successes.flatMap((tasks, index) => (tasks.length === 0 ? [] : corpus.described(index)));
    this.#stems = new VectorSpace(corpus.stems, this.#extended, from);
    this.#trigrams = new VectorSpace(corpus.trigrams, this.#extended, from);
  }

  /** Scores the candidates that have a word of the query, or a near match for one. The result is not sorted. */
  matches(words: readonly string[], candidates: readonly number[]): Match[] {
    const query = new Map<string, number>();
    for (const [place, word] of words.entries()) addTo(query, word, 1 / (1 + FADE_PER_WORD * place));
    const byStem = this.#stems.similarities(query);
    const scores = this.#trigrams
      .similarities(query)
      .map((byTrigram, document) => (byStem[document] as number) + TRIGRAM_SHARE * byTrigram);
    const sharesStem = (index: number): boolean => (byStem[this.#taskDocument[index] as number] as number) > 0;

    const isNear = nearTest(words);
    const best = this.#best(candidates, scores);
    const near = best.filter((index) => !sharesStem(index) && this.#wordsOf(index).some(isNear));
    this.#addMeanings(query, best.filter(sharesStem).concat(near), scores);
    return candidates
      .filter(sharesStem)
      .concat(near)
      .map((index) => ({ index, score: this.#better(index, scores) }));
  }

  /** The higher of a component's two scores: without its tasks, and with them. */
  #better(index: number, scores: Float64Array): number {
    const taskDocument = this.#taskDocument[index] as number;
    return Math.max(scores[index] as number, taskDocument === index ? 0 : TASK_GAIN * (scores[taskDocument] as number));
  }

  /** The `SHORTLIST` candidates with the highest scores, best first. */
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
    return [...this.#bag(this.#taskDocument[index] as number).keys()];
  }

  #bag(document: number): Bag {
    return this.#extended[document - this.#taskDocument.length] ?? this.#corpus.described(document);
  }

  #addMeanings(query: Bag, components: readonly number[], scores: Float64Array): void {
    const documents = [...new Set(components.flatMap((index) => [index, this.#taskDocument[index] as number]))];
    const meanings = documents.map((document) => {
      this.#meaningByDocument[document] ??= this.#meaning(this.#bag(document), DOCUMENT_DAMPING);
      return this.#meaningByDocument[document];
    });
    const closeness = this.#corpus.meanings.closeness(this.#meaning(query, QUERY_DAMPING), meanings);
    for (const [at, document] of documents.entries())
      (scores[document] as number) += MEANING_SHARE * (closeness[at] as number);
  }

  /**
   * Returns the meaning vector of a text. A stem that is in neither the catalog nor the dictionary is dropped, because
   * it can match nothing and would only fill the cache.
   */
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

/** The words of all components. Indexing them is the slow part of a search, so the catalog stores the indexes. */
export class Corpus {
  readonly stems: Descriptions;
  readonly trigrams: Descriptions;
  readonly meanings = new Meanings();
  readonly #described: Bag[] = [];
  readonly #extended = new Map<number, { tasks: readonly string[]; bag: Bag }>();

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

  /**
   * Returns a component's words together with those of its tasks. While the tasks are unchanged it returns the same
   * object, which lets `Descriptions` reuse the vector.
   */
  extended(index: number, tasks: readonly string[]): Bag {
    const last = this.#extended.get(index);
    if (last?.tasks.length === tasks.length && last.tasks.every((task, at) => task === tasks[at])) return last.bag;
    const bag = withTasks(this.described(index), tasks);
    this.#extended.set(index, { tasks, bag });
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
    // Words of a long task weigh less, because each of them says less about why the component succeeded.
    for (const word of words) addTo(bag, word, Math.sqrt(USUAL_TASK_WORDS / (words.size + 1)));
  }
  return bag;
}
