import { AsyncLocalStorage } from 'node:async_hooks';
import { relative } from 'node:path';
import { CATALOGUE } from '../core/finding.js';
import { type PackFile, textFile } from '../core/tree.js';
import { joinContexts, NO_CONTEXT, type ScrubContext, withCredentials } from './context.js';
import { mergeOverlaps } from './engine.js';
import { keyedValues } from './keyed-values.js';
import { likelySecrets, secretsIn } from './known-secrets.js';
import { narrowed } from './narrow-masks.js';
import { createScanner, type Scanner, type Span } from './scanner.js';
import { wholeValues } from './whole-values.js';

const MOST_SECRETS = 5000;
/** Past this many words to look for, it is quicker to scrub every file than to search them. */
const MOST_SUSPECTS = 500;
const LONGEST_REMEMBERED = 500;
/** Under these keys a result holds words of our own, which a private term such as "error" must not spoil. */
const OWN_KEY = /^(?:code|severity|kind|status|type|verdict|basis|change|action|origin|via|noPatch|suggestedBump)$/;
const OWN_WORDS = /^[a-z][a-z/ -]{0,40}\d{0,3}$/;
/** A word that may be a secret which only some other file gives away. */
export const SECRET_LIKE = /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{10,}/gi;
const MIXED_CASE = /(?<![A-Za-z])(?=(?:[A-Z]*[a-z]+(?=[A-Z])){3})[A-Za-z]{10,}/g;

/** Learns every secret and private term of a run, and masks them in whatever leaves it. */
export class Redactor {
  #context: ScrubContext = NO_CONTEXT;
  #scanner: Scanner | undefined;
  #complete = true;
  #isNarrow = false;
  readonly #unshown = new Set<PackFile>();
  readonly #unscanned = new Set<PackFile>();
  readonly #unlearnt = new Set<PackFile>();
  readonly #masked = new Map<string, string>();
  readonly #cleared = new Set<string>();

  know(context: ScrubContext): this {
    this.#context = joinContexts(this.#context, context);
    this.#scanner = undefined;
    this.#masked.clear();
    return this;
  }

  /** Files that the run has read. Unless they are scrubbed anyway, they are searched only if the output may repeat them. */
  watch(files: readonly PackFile[]): void {
    for (const file of files) {
      this.#unscanned.add(file);
      this.#unshown.add(file);
    }
  }

  /** For copies of files that have been scanned, which can hold no other secret. */
  unwatch(copies: readonly PackFile[]): void {
    for (const file of copies) {
      this.#unscanned.delete(file);
      this.#unshown.delete(file);
    }
  }

  /** Takes the scrub's word for whether a file holds a secret. */
  scanned(file: PackFile, holdsSecret: boolean): void {
    this.#unscanned.delete(file);
    this.#unshown.add(file);
    if (holdsSecret) this.#unlearnt.add(file);
  }

  /**
   * Call it before any file's text is shown. A secret is often known by its key or its file alone, so each one in these
   * files, and in all that the run has read, is then masked wherever it stands.
   */
  prepareToShow(files: readonly PackFile[] = []): void {
    this.#learn([...files, ...this.#unscanned]);
    const values = [...new Set([...this.#unshown].flatMap(likelySecrets))];
    this.#unshown.clear();
    this.#knowSecrets(values.slice(0, MOST_SECRETS), values.length <= MOST_SECRETS);
  }

  /** All that it knows, and so all that its masks depend on. */
  get context(): ScrubContext {
    this.#current();
    return this.#context;
  }

  /** False when there were too many secrets to look for. No file's text may then be shown. */
  get complete(): boolean {
    this.#current();
    return this.#complete;
  }

  /** The secrets and identities in a text, each with the whole of its value. A file's text is given with its path. */
  spans(text: string, path = '.'): Span[] {
    const spans = this.#current().findSpans(text, path);
    const leaks = spans.filter((span) => CATALOGUE[span.code].leak);
    const whole = wholeValues(text, leaks);
    const all = path === '.' ? whole : mergeOverlaps([...whole, ...keyedValues(text, path)]);
    if (!this.#isNarrow) return all;
    return all.flatMap((span) =>
      this.#holdsPrivateName(text.slice(span.start, span.end)) ? span : narrowed(text, span),
    );
  }

  /** Runs `work`, which must not be asynchronous, with masks that are `narrowed` or not. Private names stay hidden in both. */
  withMasks<T>(isNarrow: boolean, work: () => T): T {
    const was = this.#isNarrow;
    this.#isNarrow = isNarrow;
    try {
      return work();
    } finally {
      this.#isNarrow = was;
    }
  }

  get isNarrow(): boolean {
    return this.#isNarrow;
  }

  /** A span that overlaps a private name has taken it in, and may have another code. */
  #holdsPrivateName(value: string): boolean {
    const { terms, projects, identities } = this.#context.local;
    if (terms.length + projects.length + identities.length === 0) return false;
    const { findings } = this.#current().scanFile(textFile('.', value));
    return findings.some(({ code }) => CATALOGUE[code].local && CATALOGUE[code].leak === 'identity');
  }

  /** Mask a text whole before cutting it: one line of a private key is not known for what it is. */
  mask(text: string, path = '.'): string {
    this.#current();
    const remember = path === '.' && !this.#isNarrow && text.length <= LONGEST_REMEMBERED;
    const masked = (remember && this.#masked.get(text)) || withLabels(text, this.spans(text, path));
    if (remember) this.#masked.set(text, masked);
    return masked;
  }

  /** Masks secrets and the private list's terms, and leaves identities that are only known by their shape. */
  maskSecrets(text: string): string {
    return withLabels(text, this.spans(text).filter(isSecretOrListed));
  }

  /** Lets a text pass `redact` as it is: one that holds nothing of the input, or that was masked with its file's path. */
  clear(text: string): string {
    this.#cleared.add(text);
    return text;
  }

  /** For what the caller gave or must use whole, such as a signer's address. */
  allow(text: string): string {
    return this.clear(this.maskSecrets(text));
  }

  /** A path on disk that the caller will use. If the working folder's name is private, it is given from there. */
  location(path: string): string {
    return this.allow(this.maskSecrets(path) === path ? path : relative('.', path) || '.');
  }

  /** A copy of plain data with every string masked. */
  redact<Data>(data: Data): Data {
    this.#learnRepeated(data);
    const copy = (value: unknown, key: string): unknown => {
      if (typeof value === 'string')
        return this.#cleared.has(value) || (OWN_KEY.test(key) && OWN_WORDS.test(value)) ? value : this.mask(value);
      if (Array.isArray(value)) return value.map((item) => copy(item, key));
      if (typeof value !== 'object' || value === null) return value;
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copy(item, name)]));
    };
    return copy(data, '') as Data;
  }

  #learnRepeated(data: unknown): void {
    if (this.#unscanned.size === 0) return;
    const text = JSON.stringify(data, (key, value) => (key === 'sha256' ? undefined : value)).replace(/\\./g, ' ');
    const words = [SECRET_LIKE, MIXED_CASE].flatMap((pattern) => text.match(pattern) ?? []);
    const suspects = new Set(words.map((word) => word.slice(0, 16)));
    if (suspects.size === 0) return;
    const anySuspect = suspects.size > MOST_SUSPECTS ? /^/ : new RegExp([...suspects].join('|'), 'i');
    this.#learn([...this.#unscanned].filter(({ bytes }) => anySuspect.test(bytes.toString('latin1'))));
  }

  #learn(files: readonly PackFile[]): void {
    for (const file of files) this.scanned(file, true);
  }

  #knowSecrets(values: readonly string[], complete: boolean): void {
    this.#complete &&= complete;
    if (values.length > 0) this.know(withCredentials(NO_CONTEXT, values));
  }

  #current(): Scanner {
    if (this.#unlearnt.size > 0) {
      const { values, complete } = secretsIn(this.#unlearnt, this.#context, MOST_SECRETS);
      this.#unlearnt.clear();
      this.#knowSecrets(values, complete);
    }
    this.#scanner ??= createScanner(this.#context);
    return this.#scanner;
  }
}

/** What stays masked even where an identity is shown. */
export function isSecretOrListed({ code }: Pick<Span, 'code'>): boolean {
  return CATALOGUE[code].leak === 'secret' || CATALOGUE[code].listed === true;
}

/** Puts a label in the place of each line of each span. Line breaks stay, so that line numbers hold. */
export function withLabels(text: string, spans: readonly Span[], labelOf = (_index: number): string => '***'): string {
  const parts = spans.map(({ start, end }, index) => {
    const before = text.slice(spans[index - 1]?.end ?? 0, start);
    return before + text.slice(start, end).replace(/[^\r\n]+/g, labelOf(index));
  });
  return parts.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

const redactors = new AsyncLocalStorage<Redactor>();

/** The redactor of the operation that is running. */
export function redactor(): Redactor {
  return redactors.getStore() ?? new Redactor();
}

export function withRedactor<T>(work: (current: Redactor) => T): T {
  const current = new Redactor();
  return redactors.run(current, work, current);
}
