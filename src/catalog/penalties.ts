import { type CatalogEntry, searchText } from './entry.js';
import type { Tasks } from './usage.js';
import { stemsOf } from './words.js';

type Stems = ReadonlySet<string>;

/** A match's score is multiplied by `factor`, which is at most 1. */
interface Penalty {
  factor: number;
  /** The `avoid_when` condition that is most like the query. */
  avoid?: string | undefined;
}

const AVOID_PENALTY = 0.85;
const NEGATION = /\b(?:no|not|without|never)\b|n['’]t\b/i;
// Text such as "(use X)" or "; use X instead" names an alternative, and is not part of the condition.
const ALTERNATIVE = /(?:[(;,.:—–→]|\s-+>?)\s?(?:use|see|prefer|try)\b[^)]*\)?/gi;

/**
 * Lowers a component's score if the query resembles one of its `avoid_when` conditions, or a task at which it failed.
 */
export class Penalties {
  readonly #conditions: { text: string; stems: Stems }[];
  readonly #failed: Stems[];
  readonly #succeeded: Stems[];

  constructor(entry: CatalogEntry, tasks: Tasks) {
    const avoidWhen = entry.triggers?.avoid_when ?? [];
    const own = stemsOf(avoidWhen.length > 0 ? Object.values(searchText(entry)).join('\n') : '');
    this.#conditions = avoidWhen.map((text) => ({ text, stems: distinctiveStems(text, own) }));
    this.#failed = tasks.failed.map(stemsOf);
    this.#succeeded = this.#failed.length > 0 ? tasks.succeeded.map(stemsOf) : [];
  }

  about(query: Stems): Penalty {
    let met = { share: 0, text: undefined as string | undefined };
    for (const { text, stems } of this.#conditions) {
      const share = Math.max(shared(query, stems) / (stems.size || 1), cosine(query, stems));
      if (share > met.share) met = { share, text };
    }
    const [successes, failures] = [similarCount(query, this.#succeeded), similarCount(query, this.#failed)];
    const rate = (successes + 1) / (successes + failures + 1);
    return { factor: rate * (1 - AVOID_PENALTY * Math.sqrt(met.share)), avoid: met.text };
  }
}

/**
 * Returns the stems that make an `avoid_when` condition apply. Words that are also in the component's own description
 * are dropped: for a PDF reader, the condition "scanned PDFs" depends only on "scanned". If no word is left, all of
 * them count, unless the condition is a negation such as "no PDF is involved".
 */
function distinctiveStems(condition: string, own: Stems): Stems {
  const all = stemsOf(condition.replace(ALTERNATIVE, ' '));
  const distinctive = new Set([...all].filter((stem) => !own.has(stem)));
  return distinctive.size > 0 || NEGATION.test(condition) ? distinctive : all;
}

function shared(a: Stems, b: Stems): number {
  let count = 0;
  for (const stem of b) if (a.has(stem)) count++;
  return count;
}

function cosine(a: Stems, b: Stems): number {
  return shared(a, b) / Math.sqrt(a.size * b.size || 1);
}

/** Counts the tasks that resemble the query. An identical task counts as 1, and a partly similar one as a fraction. */
function similarCount(query: Stems, tasks: readonly Stems[]): number {
  return tasks.reduce((sum, task) => sum + cosine(query, task) ** 2, 0);
}
