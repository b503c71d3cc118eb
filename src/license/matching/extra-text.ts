import { creditedWords } from './holders.js';
import { licenseIdWords, namesIn, pathWords } from './names.js';
import { opensCopyright, sentencesOf } from './sentences.js';
import { statesTerm } from './term-patterns.js';
import { DESCRIPTIVE, HARMLESS_PHRASES, isKnown, isTerm } from './vocabulary.js';
import { isCapitalised, plain, typed, type Word } from './words.js';

/** What may stand around a licence's terms, besides descriptive words. */
interface Allowed {
  /** Runs of words that the licence itself prints: its title, its appendix. */
  passages: readonly string[];
  /** The words of the licence's name. */
  ownWords: ReadonlySet<string>;
  /** The holders that the pack's record names. */
  holders: readonly string[];
  /** Whether these words of a sentence only restate the licence. */
  restates(open: readonly Word[], sentence: readonly Word[]): boolean;
}

/** A sentence outside the terms of a listed licence. */
export interface ExtraSentence {
  words: Word[];
  /** A term is any sentence that is not shown to be harmless. */
  kind: 'expected' | 'remark' | 'entry' | 'term';
}

/** Above the first licence of a text, between two, or after the last. A notice is all opening. */
export type Place = 'opening' | 'between' | 'closing';

const THIRD_PARTY =
  / (?:third part|bundled?|bundles|vendored|dependenc|external|based on|derived from|adapted|ported|portions|copied|taken from|repository|contributors|originally|port of|porting of|work of|thanks)/;

/** Judges the text before, between and after licence bodies, a sentence at a time. */
export function classifyExtraText(words: readonly Word[], around: Allowed, place: Place): ExtraSentence[] {
  const explained = coveredBy(words, around.passages);
  for (const word of creditedWords(words, around.holders)) explained.add(word);
  const isAboutOthers = place === 'between';
  return sentencesOf(words).map((sentence, at, all) => {
    const kind = kindOf(sentence, explained, around, isAboutOthers);
    const isTitle = kind === 'term' && place !== 'closing' && isName(sentence, all[at - 1], all[at + 1]);
    return { words: sentence, kind: isTitle ? 'remark' : kind };
  });
}

/** A line above the terms that only names the work ("left-pad", "License for Acme") or goes on naming the holder. */
function isName(
  line: readonly Word[],
  previous: readonly Word[] | undefined,
  next: readonly Word[] | undefined,
): boolean {
  const name = line.slice(/^(?:the )?(?:\S+ )?license for /.exec(plain(line))?.[0].match(/ /g)?.length);
  const isWrapped = opensCopyright(previous ?? [], 0) && /^[ \t\r]*\n[ \t#/*>;]*$/.test(line[0]?.gap ?? '');
  // Beside the licence's own name, any other word qualifies it: "Hobby MIT License".
  if (name.some(({ text }) => /^(?:is|are|license|mit)$/.test(text)) || statesTerm(name, new Set(), false))
    return false;
  const isHeading = line[0]?.gap.includes('#') === true && !opensCopyright(previous ?? [], 0);
  if (next === undefined ? !(isWrapped || isHeading) : /[.!]/.test(next[0]?.gap ?? '')) return false;
  const phrased = inPhrases(name);
  const open = name.filter((word) => !(word.soft || DESCRIPTIVE.has(word.text) || phrased.has(word)));
  const isOneWord = !/\s/.test(typed(name)) && (open.length > 1 || previous === undefined || name.length < line.length);
  const isProper = open.every(isCapitalised) || phrased.size > 0 || isOneWord;
  return isProper && open.length <= 4 && !open.some((word) => isTerm(word, false));
}

function kindOf(
  sentence: Word[],
  explained: ReadonlySet<Word>,
  around: Allowed,
  isAboutOthers: boolean,
): ExtraSentence['kind'] {
  const fresh = sentence.filter((word) => !(word.soft || explained.has(word)));
  if (fresh.length === 0) return 'expected';
  const paths = pathWords(sentence);
  const isEntry = sentence.some((word) => paths.has(word) && word.gap === '/') || opensWith(sentence, paths);
  const open = fresh.filter((word) => !(paths.has(word) || isKnown(word, around.ownWords)));
  const said = sentence.filter((word) => !explained.has(word) || DESCRIPTIVE.has(word.text));
  if (statesTerm(said, paths, isAboutOthers || isEntry)) return 'term';
  if (open.length > 0 && !around.restates(open, sentence) && !isHarmless(open, sentence, isEntry ? paths : new Set()))
    return 'term';
  if (opensCopyright(sentence, 0) || (sentence.length <= 6 && open.length === 0 && !isEntry)) return 'expected';
  return isEntry ? 'entry' : 'remark';
}

function opensWith(sentence: readonly Word[], words: ReadonlySet<Word>): boolean {
  return words.has(sentence.find((word) => !word.soft) as Word);
}

function isHarmless(words: readonly Word[], sentence: readonly Word[], paths: ReadonlySet<Word>): boolean {
  const aboutPath = paths.size > 0 ? [...licenseIdWords(sentence), ...exceptions(sentence, paths)] : [];
  const excused = new Set([...inPhrases(sentence), ...aboutPath]);
  const open = words.filter((word) => !excused.has(word));
  if (open.length === 0) return true;
  const names = namesIn(sentence);
  if (open.some((word) => isTerm(word, names.has(word)))) return false;
  return isDescription(
    open.filter((word) => !names.has(word)),
    sentence,
    opensWith(sentence, paths),
  );
}

/** The "except for" that leaves a path to its own licence. */
function exceptions(sentence: readonly Word[], paths: ReadonlySet<Word>): Word[] {
  const at = sentence.findIndex(({ text }) => text === 'except');
  const end = sentence[at + 1]?.text === 'for' ? at + 2 : at + 1;
  return at !== -1 && paths.has(sentence[end] as Word) ? sentence.slice(at, end) : [];
}

function isApart(word: Word): boolean {
  return (word.text === 'for' && !isCapitalised(word)) || /[,;(—]/.test(word.gap);
}

/** Naming someone else's material takes a few words that no list can foresee. They never follow its credit. */
function isDescription(unknown: readonly Word[], sentence: readonly Word[], isEntry: boolean): boolean {
  const last = unknown.at(-1);
  if (last === undefined) return true;
  const credit = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const isOfOthers = THIRD_PARTY.test(` ${plain(sentence)}`);
  if (credit !== -1 && sentence.indexOf(last) > credit) return false;
  if (isEntry) return unknown.length <= 3;
  if (credit !== -1 && sentence.length <= 20) return unknown.length <= (isOfOthers ? 3 : 1);
  return unknown.length <= 2 && isOfOthers && (plain(sentence).includes('based on') || !unknown.some(isApart));
}

type Span = readonly [from: number, to: number];

function inPhrases(sentence: readonly Word[]): Set<Word> {
  const text = ` ${plain(sentence)}`;
  const matches = HARMLESS_PHRASES.flatMap(([key, phrase]) =>
    text.includes(` ${key}`) ? [...text.matchAll(phrase)] : [],
  );
  return wordsAt(
    sentence,
    matches.map((match) => [match.index, match.index + match[0].length]),
  );
}

/** The words that are part of one of these passages, wherever sentences, lines and hyphens break it. */
function coveredBy(words: readonly Word[], passages: readonly string[]): Set<Word> {
  const firm = words.filter((word) => !word.soft);
  const text = firm.map((word) => word.text).join('');
  const wordAt = new Map([[text.length, firm.length]]);
  let offset = 0;
  for (const [at, word] of firm.entries()) {
    wordAt.set(offset, at);
    offset += word.text.length;
  }
  const covered = new Set<Word>();
  for (const passage of passages.map((spaced) => spaced.replaceAll(' ', '')).filter(Boolean)) {
    for (let at = text.indexOf(passage); at !== -1; at = text.indexOf(passage, at + passage.length)) {
      const [from, to] = [wordAt.get(at), wordAt.get(at + passage.length)];
      if (from !== undefined && to !== undefined) for (const word of firm.slice(from, to)) covered.add(word);
    }
  }
  return covered;
}

/** Spans are offsets into the words' plain text, after one leading space. */
function wordsAt(words: readonly Word[], spans: readonly Span[]): Set<Word> {
  const pending = spans.toSorted((a, b) => b[0] - a[0]);
  const found = new Set<Word>();
  let offset = 1;
  let reach = 0;
  for (const word of spans.length > 0 ? words : []) {
    while ((pending.at(-1)?.[0] ?? Infinity) <= offset) reach = Math.max(reach, pending.pop()?.[1] ?? 0);
    if (offset < reach) found.add(word);
    offset += word.text.length + 1;
  }
  return found;
}
