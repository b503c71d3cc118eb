import { isYear, opensCopyright, sentencesOf } from './sentences.js';
import { DESCRIPTIVE, HARMLESS_PHRASES, OPERATIVE, PARTY, RESTRICTIVE } from './vocabulary.js';
import { isCapitalised, plain, typed, type Word } from './words.js';

/** What may stand around a licence's terms, besides descriptive words. */
export interface Surroundings {
  /** Runs of words that the licence itself prints: its title, its appendix. */
  passages: readonly string[];
  /** The words of the licence's name and of its holders. */
  ownWords: ReadonlySet<string>;
  /** Whether a sentence only restates the licence. */
  restates(words: readonly Word[]): boolean;
}

export interface Aside {
  words: Word[];
  /** A term is any sentence that is not shown to be harmless. */
  kind: 'expected' | 'remark' | 'entry' | 'term';
}

const THIRD_PARTY =
  / (?:third party|bundled?|bundles|vendored|dependenc|external|based on|derived|adapted|ported|portions|copied|taken from|repository|contributors|originally|port of|porting of|work of|thanks)/;
const PATH =
  /^[(["'`*]*(?:[\w@.-]+\/(?:[\w@.*-]+\/)*|(?:[\w@.-]+\/){2,}[\w.*-]+|[\w@./-]+\.[a-z]{1,8}|[\w.-]+\/[\w.-]+(?=`))[)\]"'`*,.:;]*$/;
const PROJECT = /^\w+(?:[-/]\w+)+\W*$/;
const LICENSE_ID = /^[("`]*(?:CC-BY|[AL]?GPL|MPL|EPL|EUPL|GFDL|BUSL|SSPL|PolyForm|LicenseRef)-[\w.+-]+[)"`,.;]*$/;

/** Judges the text before, between and after licence bodies, a sentence at a time. */
export function judgeAsides(words: readonly Word[], around: Surroundings, isOpening: boolean): Aside[] {
  const printed = coveredBy(words, around.passages);
  return sentencesOf(words).map((sentence, at, all) => {
    const kind = kindOf(sentence, printed, around);
    const isTitle = kind === 'term' && isOpening && namesWork(sentence, all[at + 1]);
    return { words: sentence, kind: isTitle ? 'remark' : kind };
  });
}

/** A line above the terms that only names the work: "left-pad", "For Acme software". */
function namesWork(line: readonly Word[], next: readonly Word[] | undefined): boolean {
  const phrased = inPhrases(line);
  const open = line.filter((word) => !(word.soft || DESCRIPTIVE.has(word.text) || phrased.has(word)));
  const isName = open.every(isCapitalised) || phrased.size > 0 || (open.length > 1 && !/\s/.test(typed(open)));
  return isName && open.length <= 4 && !/[.!]/.test(next?.[0]?.gap ?? '') && !open.some((word) => isTerm(word, false));
}

function kindOf(sentence: Word[], printed: ReadonlySet<Word>, around: Surroundings): Aside['kind'] {
  const fresh = sentence.filter((word) => !printed.has(word));
  if (fresh.every((word) => word.soft)) return 'expected';
  const paths = new Set([...chunksLike(sentence, PATH), ...quotedFolder(sentence)]);
  const isEntry = paths.has(sentence.find((word) => !word.soft) as Word);
  const ids = isEntry ? chunksLike(sentence, LICENSE_ID) : undefined;
  const phrased = inPhrases(sentence);
  const open = fresh.filter(
    (word) => !(isKnown(word, around) || phrased.has(word) || paths.has(word) || ids?.has(word)),
  );
  const names = namesIn(sentence);
  if (open.some((word) => isTerm(word, names.has(word)))) return around.restates(sentence) ? 'remark' : 'term';
  const unknown = open.filter((word) => !names.has(word));
  if (!isDescription(unknown, sentence, isEntry) && !around.restates(sentence)) return 'term';
  if (opensCopyright(sentence, 0) || (sentence.length <= 6 && open.length === 0 && !isEntry)) return 'expected';
  return isEntry ? 'entry' : 'remark';
}

function isKnown(word: Word, { ownWords }: Surroundings): boolean {
  return (
    word.soft || DESCRIPTIVE.has(word.text) || ownWords.has(word.text) || /^v?[\d.]+$|^[\da-f]{7,}$/.test(word.text)
  );
}

export function isTerm(word: Word, inName: boolean): boolean {
  return RESTRICTIVE.test(word.text) || (!(inName && isCapitalised(word)) && OPERATIVE.test(word.text));
}

/** Naming someone else's material takes a few words that no list can foresee. In an entry they precede the credit. */
function isDescription(unknown: readonly Word[], sentence: readonly Word[], isEntry: boolean): boolean {
  const last = unknown.at(-1);
  if (last === undefined) return true;
  const credit = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  if (isEntry) return unknown.length <= 3 && (credit === -1 || sentence.indexOf(last) < credit);
  if (credit !== -1 && sentence.length <= 20)
    return unknown.length === 1 || (THIRD_PARTY.test(` ${plain(sentence)}`) && unknown.length <= 3);
  return (
    unknown.length <= 2 && last.text !== 'for' && unknown[0]?.text !== 'for' && THIRD_PARTY.test(` ${plain(sentence)}`)
  );
}

/** The words that name a holder, a work or a project. */
function namesIn(sentence: readonly Word[]): Set<Word> {
  const names = new Set([
    ...holderWords(sentence),
    ...subjectWords(sentence),
    ...chunksLike(sentence, PROJECT, /^(?:from|of|on)$/),
  ]);
  const isProse = sentence.some((word) => !word.soft && /^[a-z]{2}/.test(word.raw));
  const isCredit = sentence.some((word) => word.text === '@' || isYear(word));
  for (const [at, word] of sentence.entries()) {
    const capitalised = isCapitalised(word) && (isCredit || (isProse && (at > 0 || sentence[1]?.text === 's')));
    if ((capitalised && !OPERATIVE.test(word.text)) || /[a-z][A-Z]/.test(word.raw)) names.add(word);
  }
  return names;
}

const MOST_LOWER_CASE = 5;

function holderWords(sentence: readonly Word[]): Word[] {
  const start = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  if (start === -1) return [];
  const statement = sentence.slice(start);
  const clause = statement.findIndex((word, at) => at > 1 && opensClause(word, statement[at - 1] as Word));
  const holder = clause === -1 ? statement : statement.slice(0, clause);
  const lowerCase = holder.filter((word) => /^[a-z]/.test(word.raw) && !word.soft && !DESCRIPTIVE.has(word.text));
  return lowerCase.length > MOST_LOWER_CASE || NAMED_TERM.test(plain(holder)) ? [] : holder;
}

function opensClause(word: Word, previous: Word): boolean {
  const isAfterName = !isYear(previous) && previous.text !== 'present';
  return isAfterName && /[,;:—]| - /.test(word.gap) && /^[a-z]/.test(word.raw) && !word.soft && !PARTY.has(word.text);
}

/** Capitals do not make these a name. */
const NAMED_TERM =
  /\b(?:no|non) (?:commerc|profit|redistrib|deriv|cop|shar|us|ai|sal|modif)|\b(?:use|usage|purposes?|you|permission|fee|pay|if|without)\b/;

/** The "left-pad" of "left-pad is licensed under" and of "left-pad copyright 2016". */
function subjectWords(sentence: readonly Word[]): Word[] {
  const credit = sentence.slice(0, 6).findIndex((_, at) => opensCopyright(sentence, at));
  if (credit > 0 && !/\s/.test(typed(sentence.slice(0, credit)))) return sentence.slice(0, credit);
  const verb = sentence.findIndex(({ text }) => text === 'is' || text === 'are');
  const isLicensed = /^(?:licensed|released|distributed|available|dual|copyright|free)$/.test(
    sentence[verb + 1]?.text ?? '',
  );
  return verb > 0 && verb <= 5 && isLicensed ? sentence.slice(0, verb) : [];
}

/** A folder with spaces or any script in its name, in the code span that opens an entry. */
function quotedFolder(sentence: readonly Word[]): Word[] {
  const end = sentence[0]?.gap.includes('`') ? sentence.findIndex((word, at) => at > 0 && word.gap.includes('`')) : -1;
  const name = sentence.slice(0, end);
  return sentence[end]?.gap.includes('/`') && !name.some((word) => RESTRICTIVE.test(word.text)) ? name : [];
}

/** The words of each unspaced run of text that fits the pattern and follows a word that fits `after`. */
function chunksLike(sentence: readonly Word[], pattern: RegExp, after = /^/): Set<Word> {
  const chunks: Word[][] = [];
  for (const word of sentence) {
    if (chunks.length === 0 || /\s/.test(word.gap)) chunks.push([]);
    chunks.at(-1)?.push(word);
  }
  const fits = (chunk: Word[], at: number): boolean => {
    const text = typed(chunk) + (/^\S*/.exec(chunks[at + 1]?.[0]?.gap ?? '')?.[0] ?? '');
    return text.length < 300 && pattern.test(text) && after.test(chunks[at - 1]?.at(-1)?.text ?? '');
  };
  return new Set(chunks.filter(fits).flat());
}

function inPhrases(sentence: readonly Word[]): Set<Word> {
  const spans = [...` ${plain(sentence)}`.matchAll(HARMLESS_PHRASES)];
  return wordsAt(
    sentence,
    spans.map((match) => [match.index, match.index + match[0].length]),
  );
}

function coveredBy(words: readonly Word[], passages: readonly string[]): Set<Word> {
  const firm = words.filter((word) => !word.soft);
  const text = ` ${plain(firm)} `;
  const spans: [number, number][] = [];
  for (const passage of passages) {
    for (let at = text.indexOf(` ${passage} `); at !== -1; at = text.indexOf(` ${passage} `, at + passage.length)) {
      spans.push([at + 1, at + 1 + passage.length]);
    }
  }
  return wordsAt(firm, spans);
}

/** Spans are offsets into the words' plain text, after one leading space. */
function wordsAt(words: readonly Word[], spans: readonly (readonly [number, number])[]): Set<Word> {
  const pending = spans.toSorted((a, b) => b[0] - a[0]);
  const found = new Set<Word>();
  let offset = 1;
  let reach = 0;
  for (const word of words) {
    while ((pending.at(-1)?.[0] ?? Infinity) <= offset) reach = Math.max(reach, pending.pop()?.[1] ?? 0);
    if (offset < reach) found.add(word);
    offset += word.text.length + 1;
  }
  return found;
}
