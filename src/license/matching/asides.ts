import { creditedWords, licenseIdWords, namesIn, pathWords } from './names.js';
import { coveredBy, inPhrases } from './phrases.js';
import { opensCopyright, sentencesOf } from './sentences.js';
import { DESCRIPTIVE, isKnown, isTerm } from './vocabulary.js';
import { isCapitalised, plain, typed, type Word } from './words.js';

/** What may stand around a licence's terms, besides descriptive words. */
export interface Surroundings {
  /** Runs of words that the licence itself prints: its title, its appendix. */
  passages: readonly string[];
  /** The words of the licence's name. */
  ownWords: ReadonlySet<string>;
  /** The words of the holders that the pack's record names. */
  holderWords: ReadonlySet<string>;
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

/** Judges the text before, between and after licence bodies, a sentence at a time. */
export function judgeAsides(words: readonly Word[], around: Surroundings, isOpening: boolean): Aside[] {
  const printed = coveredBy(words, around.passages);
  return sentencesOf(words).map((sentence, at, all) => {
    const kind = kindOf(sentence, printed, around);
    const isTitle = kind === 'term' && isOpening && isName(sentence, all[at - 1], all[at + 1]);
    return { words: sentence, kind: isTitle ? 'remark' : kind };
  });
}

/** A line above the terms that only names the work ("left-pad", "For Acme software") or goes on naming the holder. */
function isName(
  line: readonly Word[],
  previous: readonly Word[] | undefined,
  next: readonly Word[] | undefined,
): boolean {
  const isWrapped =
    opensCopyright(previous ?? [], 0) && line[0]?.gap.trim() === '' && line[0].gap.split('\n').length === 2;
  if ((next === undefined && !isWrapped) || line.some(({ text }) => text === 'is' || text === 'are')) return false;
  const phrased = inPhrases(line);
  const open = line.filter((word) => !(word.soft || DESCRIPTIVE.has(word.text) || phrased.has(word)));
  const isProper = open.every(isCapitalised) || phrased.size > 0 || (open.length > 1 && !/\s/.test(typed(open)));
  return (
    isProper && open.length <= 4 && !/[.!]/.test(next?.[0]?.gap ?? '') && !open.some((word) => isTerm(word, false))
  );
}

function kindOf(sentence: Word[], printed: ReadonlySet<Word>, around: Surroundings): Aside['kind'] {
  const fresh = sentence.filter((word) => !(word.soft || printed.has(word)));
  if (fresh.length === 0) return 'expected';
  const paths = pathWords(sentence);
  const isEntry =
    sentence.some((word) => paths.has(word) && word.gap === '/') ||
    paths.has(sentence.find((word) => !word.soft) as Word);
  const credited = creditedWords(sentence, around.holderWords);
  const open = fresh.filter((word) => !(paths.has(word) || credited.has(word) || isKnown(word, around.ownWords)));
  if (open.length > 0 && !around.restates(sentence) && !isHarmless(open, sentence, isEntry ? paths : new Set()))
    return 'term';
  if (opensCopyright(sentence, 0) || (sentence.length <= 6 && open.length === 0 && !isEntry)) return 'expected';
  return isEntry ? 'entry' : 'remark';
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
    paths.has(sentence.find((word) => !word.soft) as Word),
  );
}

/** The "except for" that leaves a path to its own licence. */
function exceptions(sentence: readonly Word[], paths: ReadonlySet<Word>): Word[] {
  const at = sentence.findIndex(({ text }) => text === 'except');
  const end = sentence[at + 1]?.text === 'for' ? at + 2 : at + 1;
  return at !== -1 && paths.has(sentence[end] as Word) ? sentence.slice(at, end) : [];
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
