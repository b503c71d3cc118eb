import { family, normalizeLicense } from '../expression.js';
import { licensesNamed } from '../mentions.js';
import { type Candidate, candidate } from './candidates.js';
import { recordedHolders } from './holders.js';
import { type Clause, clausesOf, isName } from './names.js';
import { opensCopyright, sentencesOf } from './sentences.js';
import { isCertainTerm, mayBeTerm } from './term-words.js';
import { chunksOf, isCapitalised, isYear, plain, splitBefore, typed, type Word, wordSet } from './words.js';

/** A sentence in a licence file that is outside the terms of the listed licence. */
export interface Added {
  words: Word[];
  /**
   * Titles, notices and copyright lines are "expected". A "credit" is accepted too, and is shown to the user. A "doubt"
   * looks like a name or a credit, but we cannot prove that. Everything else may be a "term".
   */
  kind: 'expected' | 'credit' | 'doubt' | 'term';
}

/** The words that a title, a notice or a credit needs besides names. No term can be written with these alone. */
const PLAIN = wordSet(`the this these its their and or of in on at by from as is are was under here below following
  license licenses licensed released distributed published see please full legal text notice information
  version spdx identifier copyright copyrights filecopyrighttext © present name names owner holder holders aka dba
  author authors contributors developers maintainers team affiliates original originally portions parts source
  software code work project pack package library program repository root skill file files font includes contains
  based derived derivative borrowed taken copied bundled listed adapted ported forked fork inspired written created
  developed maintained translated designed built contributed credits acknowledgments
  suggested recommended attribution citation format cite`);
/**
 * A rider is the list of other people's folders that a build adds to a licence file. These two sets hold the words of
 * its introduction, which says that the licence covers only the pack's own content.
 */
const OF_OWN = wordSet(
  'terms above covers apply to for own everything content soul readme config template skills that ship with it',
);
const OF_OTHERS = wordSet(
  'others third party parties content material vendored separately keeps own ships travels with it folder',
);

const CREDIT =
  /\b(?:(?:based|built) on|developed at|(?:derived|adapted|ported|forked|borrowed|taken|copied|code|contributions) from|(?:fork|port|derivative work) of|(?:inspired|written|created|developed|maintained|translated|designed|built|contributed|contributions|icons|logo|photos?|images|illustrations|artwork) by|thanks to|(?:licensed|released|distributed) under) |\bcontributors (?:are )?listed |^(?:original )?(?:authors?|source|project|credits|acknowledgments) |reserved font name/;
/** "Software based on this code is licensed under…" looks like a credit, but it sets a term for future works. */
const OF_LATER_WORK = /\b(?:(?:based|built) on|(?:derived|adapted|ported|forked) from|(?:fork|work) of) th(?:is|ese) /;
const POINTER = /^(?:(?:the|full|complete|license|text|details|more|for|see|is|available|at) )+@ $/;
const SUGGESTED_CREDIT = /^(?:(?:suggested|recommended) (?:attribution|citation)|cite as) /;

/**
 * Classifies each sentence before, between or after the terms of these licences. The names in `holders` are always
 * accepted as names.
 */
export function judgeAdded(
  words: readonly Word[],
  listed: readonly Candidate[],
  holders: ReadonlySet<string>,
): Added[] {
  const passages = listed.flatMap((license) => license.passages);
  const known = new Set([...coveredBy(words, passages), ...recordedHolders(words, holders)]);
  const sentences = sentencesOf(words);
  const isRider = sentences.some(isEntry);
  return sentences.map((sentence) => {
    const scope = new Set(isRider ? scopeOf(sentence) : []);
    const fresh = sentence.filter((word) => !(known.has(word) || scope.has(word)));
    const kind = kindOf(sentence, fresh, listed);
    // Only the record can say whether a copy is unmodified, so that word of a rider is not shown.
    const shown = sentence.filter((word) => !(scope.has(word) && word.text === 'unmodified'));
    return { words: shown, kind: kind === 'expected' && scope.size > 0 ? 'credit' : kind };
  });
}

/** Whether a sentence is an entry of a rider. An entry starts with a path in backticks. */
function isEntry([first, ...rest]: readonly Word[]): boolean {
  return first?.gap.includes('`') === true && rest.some(({ gap }) => gap.includes('`'));
}

const STATE = /^(?:(?:vendored |copied |not )?(?:un)?modified|recorded|not compared)$/;

/** The words of a rider that only say which content has which licence, and whether a copy was modified. */
function scopeOf(sentence: readonly Word[]): Word[] {
  if (isEntry(sentence)) {
    const clauses = splitBefore(sentence, ({ gap, text }) => gap.includes(',') || text === 'see');
    return clauses.filter((clause) => STATE.test(plain(clause)) || normalizeLicense(typed(clause))).flat();
  }
  const text = plain(sentence);
  const allowed = /third part|others/.test(text) ? OF_OTHERS : /\b(?:own|everything)\b/.test(text) ? OF_OWN : undefined;
  return sentence.filter((word) => allowed?.has(word.text));
}

/** Classifies one sentence. `fresh` are its words that no listed text, known holder or rider wording explains. */
function kindOf(sentence: Word[], fresh: readonly Word[], listed: readonly Candidate[]): Added['kind'] {
  const text = `${plain(sentence)} `;
  const named = licensesNamed(fresh.length > 0 ? typed(sentence) : '');
  if (POINTER.test(text) && listed.some(({ id }) => family(id) === family(named[0] ?? ''))) return 'expected';
  const open = unexplainedWords(sentence, fresh, listed, named);
  const clauses = clausesOf(sentence, new Set(open));
  const hasTerm = clauses.some(({ words, expectsName }) => !expectsName && words.some(mayBeTerm));
  if (
    hasTerm ||
    [...open, ...sentence.filter(({ text }) => /^[@\d]/.test(text))].some(isCertainTerm) ||
    OF_LATER_WORK.test(text)
  )
    return 'term';
  // Only a listed licence may follow "under", and only its address may follow "see".
  const after = (word: string): Word[] => fresh.slice(fresh.findIndex(({ text }) => text === word) + 1 || Infinity);
  if (named.length === 0 && [...after('under'), ...after('see')].some(({ text }) => text === '@')) return 'term';
  if (after('under').includes(open.at(-1) as Word)) return 'term';
  const mark = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const isSuggestion = SUGGESTED_CREDIT.test(text);
  if (mark === -1 && !isSuggestion && !CREDIT.test(text)) {
    if (open.length === 0 && !fresh.some(isYear)) return 'expected';
    return open.every(isCapitalised) || chunksOf(open).length === 1 ? 'doubt' : 'term';
  }
  // An entry of a rider may describe its folder in any words before it names the copyright holder.
  const described = new Set(sentence.slice(0, isEntry(sentence) ? mark + 1 : 0));
  const passes = (clause: Clause, at: number): boolean =>
    described.has(clause.words[0] as Word) ||
    (isSuggestion ? clause.words.every(isCapitalised) : isName(clause, at === 0));
  return !clauses.every(passes) ? 'doubt' : mark === 0 ? 'expected' : 'credit';
}

const INSTITUTION = /^(?:Cent(?:er|re)|Institute|Association|Society)$/;
const INITIAL_OR_VERSION = /^(?:[a-z]|v\d+|v?\d+(?:\.\d+)+)$/;

/**
 * The words that still need an explanation: those that are not harmless words, years, paths or part of a licence's
 * name.
 */
function unexplainedWords(
  sentence: readonly Word[],
  fresh: readonly Word[],
  listed: readonly Candidate[],
  namedIds: readonly string[],
): Word[] {
  const paths = new Set(chunksOf(sentence).filter(isPath).flat());
  // A licence that is only named is loaded only if a word needs explaining.
  const isOfName = ({ text }: Word): boolean =>
    listed.some(({ name }) => name.includes(text)) || namedIds.some((id) => candidate(id).name.includes(text));
  const isPlain = (word: Word): boolean => word.soft || PLAIN.has(word.text) || INITIAL_OR_VERSION.test(word.text);
  const joints = harmlessUsesOfFor(sentence);
  return fresh.filter(
    (word) => !(isPlain(word) || isYear(word) || paths.has(word) || isOfName(word) || joints.has(word)),
  );
}

/** Finds a "for" that sets no limit, as in "Center for Tide Studies" or "Thanks to Ada for the icons". */
function harmlessUsesOfFor(sentence: readonly Word[]): Set<Word> {
  const thanksFor = /^(?:\S+ )?thanks to .* for the \S+$/.test(plain(sentence)) && !mayBeTerm(sentence.at(-1) as Word);
  const ofName = sentence.filter(({ text }, at) => text === 'for' && INSTITUTION.test(sentence[at - 1]?.raw ?? ''));
  return new Set(thanksFor ? sentence.slice(-3) : ofName);
}

/** Whether these words are a path in backticks, or a file or domain name that contains no word of a term. */
function isPath(chunk: readonly Word[], at: number, all: readonly Word[][]): boolean {
  const gaps = [...chunk.slice(1), ...(all[at + 1]?.slice(0, 1) ?? [])].map(({ gap }) => gap);
  if (chunk.some(({ text }) => text === 'terms' || text === 'eula') && at > 0) return false;
  if (chunk[0]?.gap.includes('`')) return gaps.some((gap) => /^[./]/.test(gap));
  const last = chunk.at(-1) as Word;
  return last.gap === '.' && !isCapitalised(last) && !chunk.some(isCertainTerm);
}

/** The words that belong to one of these passages, ignoring sentence ends, line breaks and hyphens. */
function coveredBy(words: readonly Word[], passages: readonly string[]): Word[] {
  const firm = words.filter((word) => !word.soft);
  let text = '';
  const wordAt = new Map([[0, 0]]);
  for (const [at, word] of firm.entries()) {
    text += word.text;
    wordAt.set(text.length, at + 1);
  }
  const covered: Word[][] = [];
  for (const passage of passages.map((spaced) => spaced.replaceAll(' ', ''))) {
    for (let at = text.indexOf(passage); at !== -1; at = text.indexOf(passage, at + passage.length)) {
      const [from, to] = [wordAt.get(at), wordAt.get(at + passage.length)];
      if (from !== undefined && to !== undefined) covered.push(firm.slice(from, to));
    }
  }
  return covered.flat();
}
