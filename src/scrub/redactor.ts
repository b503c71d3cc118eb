import { AsyncLocalStorage } from 'node:async_hooks';
import { relative } from 'node:path';
import { APPROVED, CATALOGUE } from '../core/finding.js';
import { type PackFile, textFile } from '../core/tree.js';
import { joinContexts, NO_CONTEXT, type ScrubContext, withCredentials } from './context.js';
import { mergeOverlaps } from './engine.js';
import { keyedValues } from './keyed-values.js';
import { likelySecrets, secretsIn } from './known-secrets.js';
import { narrowed } from './narrow-masks.js';
import { createScanner, type Scanner, type Span } from './scanner.js';
import { wholeValues } from './whole-values.js';

const MOST_SECRETS = 5000;
/** With more words than this to look for, scrubbing every file is faster than searching the files for the words. */
const MOST_SUSPECTS = 500;
const LONGEST_REMEMBERED = 500;
/** These keys of a result hold our own fixed words, which stay unmasked even if a private term is "error". */
const OWN_KEY = /^(?:code|severity|kind|status|type|verdict|basis|change|action|origin|via|noPatch|suggestedBump)$/;
const OWN_WORDS = /^[a-z][a-z/ -]{0,40}\d{0,3}$/;
/** A word of letters and digits that could be a secret, although only a scan of some file would show that. */
export const SECRET_LIKE = /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{10,}/gi;
const MIXED_CASE = /(?<![A-Za-z])(?=(?:[A-Z]*[a-z]+(?=[A-Z])){3})[A-Za-z]{10,}/g;

/**
 * Masks secrets, identities and private terms in everything that an operation returns, prints or throws. It learns them
 * as the operation reads private lists and files, so a secret that is recognised in one file is also masked where it
 * appears without context.
 */
export class Redactor {
  #context: ScrubContext = NO_CONTEXT;
  #scanner: Scanner | undefined;
  #complete = true;
  #isNarrow = false;
  readonly #notPreparedToShow = new Set<PackFile>();
  readonly #unscanned = new Set<PackFile>();
  readonly #withSecretsToLearn = new Set<PackFile>();
  readonly #masked = new Map<string, string>();
  readonly #exempt = new Set<string>();

  /** Adds private terms, credentials and other values to those that are masked. */
  know(context: ScrubContext): this {
    this.#context = joinContexts(this.#context, context);
    this.#scanner = undefined;
    this.#masked.clear();
    return this;
  }

  /**
   * Registers files that the operation has read. If the scrub does not scan them, they are searched for secrets only
   * when the output may repeat one.
   */
  watch(files: readonly PackFile[]): void {
    for (const file of files) {
      this.#unscanned.add(file);
      this.#notPreparedToShow.add(file);
    }
  }

  /** Forgets copies of files that have been scanned, because a copy holds no new secret. */
  unwatch(copies: readonly PackFile[]): void {
    for (const file of copies) {
      this.#unscanned.delete(file);
      this.#notPreparedToShow.delete(file);
    }
  }

  /** Records the scrub's result for a file, so that only files with a secret are searched again for its value. */
  scanned(file: PackFile, holdsSecret: boolean): void {
    this.#unscanned.delete(file);
    this.#notPreparedToShow.add(file);
    if (holdsSecret) this.#withSecretsToLearn.add(file);
  }

  /**
   * Call this before showing any file's text. A secret is often recognisable only by its key or its file, so this
   * learns the secrets in `files` and in every file that the operation has read, and masks them from then on.
   */
  prepareToShow(files: readonly PackFile[] = []): void {
    this.#learn([...files, ...this.#unscanned]);
    const values = [...new Set([...this.#notPreparedToShow].flatMap(likelySecrets))];
    this.#notPreparedToShow.clear();
    this.#knowSecrets(values.slice(0, MOST_SECRETS), values.length <= MOST_SECRETS);
  }

  /** Everything that the redactor has learnt. Its masks depend on nothing else. */
  get context(): ScrubContext {
    this.#current();
    return this.#context;
  }

  /** False if there were too many secrets to learn. No file's text may then be shown. */
  get complete(): boolean {
    this.#current();
    return this.#complete;
  }

  /**
   * The secrets and identities in a text, each widened to its whole value. Pass `path` if the text is a file's content.
   */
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

  /**
   * Runs `work`, which must be synchronous, with narrow or full masks (see narrow-masks.ts). Both hide private names.
   */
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

  /**
   * A span that overlapped a private name was merged with it, and may have another code, so its text is scanned again.
   */
  #holdsPrivateName(value: string): boolean {
    const { terms, projects, identities } = this.#context.local;
    if (terms.length + projects.length + identities.length === 0) return false;
    const { findings } = this.#current().scanFile(textFile('.', value));
    return findings.some(({ code }) => CATALOGUE[code].local && CATALOGUE[code].leak === 'identity');
  }

  /**
   * Replaces secrets and identities with "***". Mask a text before cutting it, because a single line of a private key
   * is not recognised.
   */
  mask(text: string, path = '.'): string {
    this.#current();
    const remember = path === '.' && !this.#isNarrow && text.length <= LONGEST_REMEMBERED;
    const masked = (remember && this.#masked.get(text)) || withLabels(text, this.spans(text, path));
    if (remember) this.#masked.set(text, masked);
    return masked;
  }

  /** Masks secrets and the private list's terms, but not other identities such as e-mail addresses. */
  maskSecrets(text: string): string {
    return withLabels(text, this.spans(text).filter(isSecretOrListed));
  }

  /**
   * Exempts a text from `redact`. Use it for a text that contains no input, or that has been masked with its file's
   * path.
   */
  clear(text: string): string {
    this.#exempt.add(text);
    return text;
  }

  /**
   * Masks only secrets and private terms in a text that the caller supplied or needs whole, such as a signer's address.
   */
  allow(text: string): string {
    return this.clear(this.maskSecrets(text));
  }

  /**
   * Masks a path that the caller will use. If a folder in it has a private name, the relative path is given instead.
   */
  location(path: string): string {
    return this.maskSecrets(path) === path ? this.clear(path) : this.allow(relative('.', path) || '.');
  }

  /** A copy of plain data with every string masked. */
  redact<Data>(data: Data): Data {
    this.#learnRepeated(data);
    const copy = (value: unknown, key: string): unknown => {
      if (typeof value === 'string')
        return this.#exempt.has(value) || (OWN_KEY.test(key) && OWN_WORDS.test(value)) ? value : this.mask(value);
      if (Array.isArray(value)) return value.map((item) => copy(item, key));
      if (typeof value !== 'object' || value === null) return value;
      const copied = Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copy(item, name)]));
      return APPROVED in value ? { ...copied, [APPROVED]: true } : copied;
    };
    return copy(data, '') as Data;
  }

  /**
   * Learns the secrets of each unscanned file that shares a secret-like word with the data that is about to be shown.
   */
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

  /** The scanner for everything known so far. It first learns the secrets of the files that are waiting for that. */
  #current(): Scanner {
    if (this.#withSecretsToLearn.size > 0) {
      const { values, complete } = secretsIn(this.#withSecretsToLearn, this.#context, MOST_SECRETS);
      this.#withSecretsToLearn.clear();
      this.#knowSecrets(values, complete);
    }
    this.#scanner ??= createScanner(this.#context);
    return this.#scanner;
  }
}

/** Whether a span is a secret or is on the private list. These stay masked even where identities are shown. */
export function isSecretOrListed({ code }: Pick<Span, 'code'>): boolean {
  return CATALOGUE[code].leak === 'secret' || CATALOGUE[code].listed === true;
}

/** Replaces each line of each span with a label. Line breaks are kept, so that line numbers do not change. */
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

/** Runs an operation with a new redactor, which `redactor()` returns anywhere inside it. */
export function withRedactor<T>(work: (current: Redactor) => T): T {
  const current = new Redactor();
  return redactors.run(current, work, current);
}
