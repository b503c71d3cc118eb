import { creditedWords } from './holders.js';
import { isNameLine, licenseIdWords, namesIn, pathWords } from './names.js';
import { opensCopyright, sentencesOf } from './sentences.js';
import { statesTerm } from './term-patterns.js';
import { DESCRIPTIVE, HARMLESS_PHRASES, isKnown, isTerm } from './vocabulary.js';
import { plain, type Word } from './words.js';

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

/** Judges the text before, between and after licence bodies, a sentence at a time. */
export function classifyExtraText(words: readonly Word[], around: Allowed, place: Place): ExtraSentence[] {
  const explained = coveredBy(words, around.passages);
  for (const word of creditedWords(words, around.holders)) explained.add(word);
  const isAboutOthers = place === 'between';
  return sentencesOf(words).map((sentence, at, all) => {
    const kind = kindOf(sentence, explained, around, isAboutOthers);
    const isName = kind === 'term' && place !== 'closing' && isOwnLine(sentence, all[at - 1], all[at + 1]);
    return { words: sentence, kind: isName ? 'remark' : kind };
  });
}

/** A line above the terms that only names the work or goes on naming the holder. */
function isOwnLine(line: readonly Word[], previous: readonly Word[] = [], next: readonly Word[] = []): boolean {
  const name = line.slice(/^(?:the )?(?:\S+ )?license for /.exec(plain(line))?.[0].match(/ /g)?.length);
  const isWrapped = opensCopyright(previous, 0) && /^[ \t\r]*\n[ \t#/*>;]*$/.test(line[0]?.gap ?? '');
  const isTitle = next.length > 0 ? !/[.!]/.test(next[0]?.gap ?? '') : line[0]?.gap.includes('#') === true;
  return (isWrapped || isTitle) && !statesTerm(name, new Set(), false) && isNameLine(name, isWrapped);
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
  // A rider may describe a folder in the words of its path.
  const stems = new Set([...paths].map(({ text }) => text.replace(/s$/, '')));
  return open.every((word) => names.has(word) || (stems.has(word.text.replace(/s$/, '')) && !isTerm(word, false)));
}

/** The "except for" that leaves a path to its own licence. */
function exceptions(sentence: readonly Word[], paths: ReadonlySet<Word>): Word[] {
  const at = sentence.findIndex(({ text }) => text === 'except');
  const end = sentence[at + 1]?.text === 'for' ? at + 2 : at + 1;
  return at !== -1 && paths.has(sentence[end] as Word) ? sentence.slice(at, end) : [];
}

function inPhrases(sentence: readonly Word[]): Word[] {
  const text = ` ${plain(sentence)}`;
  const masked = HARMLESS_PHRASES.filter(([key]) => text.includes(` ${key}`)).map(([, phrase]) =>
    text.replace(phrase, (match) => match.replace(/\S+/g, '_')).split(' '),
  );
  return sentence.filter((_, at) => masked.some((words) => words[at + 1] === '_'));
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
