import { restrictionsIn } from '../restrictions.js';
import { creditedWords } from './holders.js';
import { fontNames, gradeNames, licenseIdWords, pathWords, type Role } from './names.js';
import { opensCopyright, sentencesOf } from './sentences.js';
import { isAboutOthers, statesTerm } from './term-patterns.js';
import { DESCRIPTIVE, HARMLESS_PHRASES, isKnown, isTerm } from './vocabulary.js';
import { clausesOf, plain, typed, type Word } from './words.js';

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
  /** A credit only looks like a name or a heading, so it is quoted in a warning. A term is whatever is none of the others. */
  kind: 'expected' | 'remark' | 'entry' | 'credit' | 'term';
}

/** Above the first licence of a text, between two, or after the last. A notice has no licence to stand around. */
export type Place = 'opening' | 'between' | 'closing' | 'notice';

/** Judges the text before, between and after licence bodies, a sentence at a time. */
export function classifyExtraText(words: readonly Word[], around: Allowed, place: Place): ExtraSentence[] {
  const explained = coveredBy(words, around.passages);
  for (const word of creditedWords(words, around.holders)) explained.add(word);
  const sentences = sentencesOf(words).map((sentence, at, all) => {
    const role = place === 'closing' ? undefined : roleOf(sentence, all[at - 1], all[at + 1]);
    return { words: sentence, kind: kindOf(sentence, explained, around, place === 'between', role) };
  });
  // Even plain words can make a term, so a remark passes only if it says what such files have to say.
  const isRider =
    place === 'notice' ||
    sentences.some(({ words, kind }) => kind !== 'expected' && isAboutPath(words, pathWords(words)));
  return sentences.map(({ words, kind }) => {
    if (kind !== 'remark') return { words, kind };
    const text = ` ${plain(words)} `;
    if (GRANT.test(text) || isAboutOthers(text) || (isRider && POINTER.test(text))) return { words, kind };
    return { words, kind: VERB.test(text) ? 'term' : / (?:copyright|©) /.test(text) ? kind : 'credit' };
  });
}

const GRANT =
  / (?:licensed (?:\S+ ){0,4}|(?:released|distributed|available|published|is|are) )under | is licensed $| uses the (?:\S+ ){1,3}license $| original (?:content|work) $/;
/** A notice or a rider also says where the text is and what it covers. */
const POINTER =
  / (?:see|read|refer|visit|found|full|complete|legal|copy of) (?:\S+ ){0,6}(?:licens|text|code|terms|@)|^ (?:\S+ ){0,4}@ $|^ licenses? (?:\S+ ){1,5}$| (?:appl(?:y|ies)|covers?) /;
/** Without one of these, a remark is a heading. */
const VERB = / (?:is|are|has|have|ships?|comes?|accompanies|includes?|contains?|uses|appl(?:y|ies)|covers?|governs) /;
const TITLE =
  /^(?:the|a|and|or|license[ds]?|licensing|under|agreement|software|spdx|identifier|version|v?[\d.]+|all|rights?|reserved|end|of|terms|conditions|copyright|notices?|third|party|this|is|released|project|inc|ltd|contributors|for|more|information|please|see|expat|new|simplified|revised)$/;

function roleOf(line: readonly Word[], previous: readonly Word[] = [], next: readonly Word[] = []): Role {
  const end = next[0]?.gap ?? '';
  if (end.startsWith(':') && opensCopyright(next, 0)) return 'label';
  const isWrapped = opensCopyright(previous, 0) && /^[ \t\r]*\n[ \t#/*>;]*$/.test(line[0]?.gap ?? '');
  const isTitle =
    next.length > 0 ? !/[.!]/.test(end) : line.some(({ gap, text }) => gap.includes('#') || text === 'license');
  return isWrapped ? 'holder' : isTitle ? 'title' : undefined;
}

function kindOf(
  sentence: Word[],
  explained: ReadonlySet<Word>,
  around: Allowed,
  isBetween: boolean,
  role: Role,
): ExtraSentence['kind'] {
  const fresh = sentence.filter((word) => !(word.soft || explained.has(word)));
  if (fresh.length === 0) return 'expected';
  const paths = pathWords(sentence);
  const isEntry = isAboutPath(sentence, paths);
  const said = sentence.filter((word) => !explained.has(word) || DESCRIPTIVE.has(word.text));
  if (statesTerm(said, paths, isBetween || isEntry)) return 'term';
  const unknown = fresh.filter((word) => !(paths.has(word) || isKnown(word, around.ownWords)));
  const open = unknown.length === 0 ? [] : unexcused(unknown, sentence, isEntry ? paths : new Set());
  const grade = open.length === 0 ? 'name' : gradeNames(sentence, new Set(open), role);
  if (grade !== 'name' && around.restates(open, sentence)) return isEntry ? 'entry' : 'expected';
  if (grade !== 'name') return grade === 'doubt' && restrictionsIn(typed(said)).length === 0 ? 'credit' : 'term';
  if (plain(sentence).startsWith('with reserved font')) return 'expected';
  const mark = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const isTitle = (word: Word): boolean => around.ownWords.has(word.text) || TITLE.test(word.text);
  if (mark !== -1 && !isEntry && VERB.test(` ${plain(fresh)} `)) return 'remark';
  if ((mark === -1 ? fresh : sentence.slice(0, mark)).every(isTitle) && (mark === 0 || !isEntry)) return 'expected';
  return isEntry ? 'entry' : 'remark';
}

/** As the entries of a rider are. */
function isAboutPath(sentence: readonly Word[], paths: ReadonlySet<Word>): boolean {
  return (
    sentence.some((word) => paths.has(word) && word.gap === '/') ||
    paths.has(sentence.find((word) => !word.soft) as Word)
  );
}

/** The words that are neither in a fixed phrase, nor a font's names, nor those of the folder that a rider describes. */
function unexcused(words: readonly Word[], sentence: readonly Word[], paths: ReadonlySet<Word>): Word[] {
  const aboutPath =
    paths.size > 0 ? [...licenseIdWords(sentence), ...exceptions(sentence, paths), ...states(sentence)] : [];
  const excused = new Set([...inPhrases(sentence), ...fontNames(sentence), ...aboutPath]);
  const stems = new Set([...paths].map(({ text }) => text.replace(/s$/, '')));
  const isOfPath = (word: Word): boolean => stems.has(word.text.replace(/s$/, '')) && !isTerm(word, false);
  return words.filter((word) => !(excused.has(word) || isOfPath(word)));
}

/** "Unmodified" at the end of a clause says how a copy was made. Elsewhere it may say how one must be. */
const STATE = /^(?:(?:copied|vendored|not) )?(?:(?:un)?modified|unchanged|verbatim|untouched|adapted)(?: from|$)/;

function states(sentence: readonly Word[]): Word[] {
  return clausesOf(sentence).flatMap((clause) => (STATE.test(plain(clause)) ? clause.slice(0, 2) : []));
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
