import { isYear, opensCopyright } from './sentences.js';
import { DESCRIPTIVE, isOperative, isRestrictive, PARTY } from './vocabulary.js';
import { isCapitalised, isLowerCase, plain, type Word, wordSet } from './words.js';

const BEFORE_PROJECT = wordSet('from of on');
const COLLECTIVE = wordSet('authors contributors developers maintainers team project pack');
const COPULA = wordSet('is are be was');
const LICENSED = wordSet('licensed released distributed available dual copyright free created developed');
const LICENSE_FAMILY = wordSet('CC GPL AGPL LGPL MPL EPL EUPL GFDL BUSL SSPL PolyForm LicenseRef');
const MOST_LOWER_CASE = 5;

/** Capitals do not make these a name. */
const NAMED_TERMS = [
  'use ',
  'usage ',
  'purpose',
  'you ',
  'permission ',
  'fee ',
  'pay ',
  'if ',
  'without ',
  'rights reserved',
  'non ',
  'no comm',
  'no redis',
  'no deriv',
  'no cop',
  'no shar',
  'no ai ',
  'no modif',
];

/** The words that name a holder, a work or a project. */
export function namesIn(sentence: readonly Word[]): Set<Word> {
  const isProse = sentence.some((word) => !word.soft && word.raw.length > 1 && isLowerCase(word));
  const isCredit = sentence.some((word) => word.text === '@' || isYear(word));
  const capitalised = sentence.filter((word, at) => {
    if (!isCapitalised(word) || COPULA.has(sentence[at - 1]?.text ?? '') || isOperative(word.text)) return false;
    return isCredit || (isProse && (at > 0 || sentence[1]?.text === 's')) || /[a-z][A-Z]/.test(word.raw);
  });
  return new Set([...holderWords(sentence), ...subjectWords(sentence), ...projectWords(sentence), ...capitalised]);
}

function holderWords(sentence: readonly Word[]): Word[] {
  const start = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  if (start === -1) return [];
  const statement = sentence.slice(start);
  const clause = statement.findIndex((word, at) => at > 1 && opensClause(word, statement[at - 1] as Word));
  const holder = clause === -1 ? statement : statement.slice(0, clause);
  const lowerCase = holder.filter((word) => isLowerCase(word) && !word.soft && !DESCRIPTIVE.has(word.text));
  const text = ` ${plain(holder)} `;
  return lowerCase.length > MOST_LOWER_CASE || NAMED_TERMS.some((term) => text.includes(` ${term}`)) ? [] : holder;
}

/** Words of a copyright statement that are a name whatever they mean: those on record, and the X of "the X authors". */
export function creditedWords(sentence: readonly Word[], onRecord: ReadonlySet<string>): Set<Word> {
  const start = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const statement = start === -1 ? [] : sentence.slice(start);
  const isProject = (at: number, all: Word[][]): boolean =>
    all[at - 1]?.[0]?.text === 'the' && COLLECTIVE.has(all[at + 1]?.[0]?.text ?? '');
  const project = chunksOf(statement).filter((_, at, all) => isProject(at, all));
  return new Set([...project.flat(), ...statement.filter(({ text }) => onRecord.has(text) && !isRestrictive(text))]);
}

/** Where a holder's name ends and something else is said. */
function opensClause(word: Word, previous: Word): boolean {
  if (word.gap === ' ' || word.soft || isYear(previous) || previous.text === 'present' || previous.text === 'c')
    return false;
  if (isLowerCase(word)) return /[,;:—]| - /.test(word.gap) && !PARTY.has(word.text);
  return isOperative(word.text) && /[;:—(]| - /.test(word.gap);
}

/** The "left-pad" of "left-pad is licensed under" and of "left-pad copyright 2016". */
function subjectWords(sentence: readonly Word[]): Word[] {
  const [first = []] = chunksOf(sentence.slice(0, 6));
  if (opensCopyright(sentence, first.length)) return first;
  const verb = sentence.findIndex(({ text }) => COPULA.has(text));
  return verb > 0 && verb <= 5 && LICENSED.has(sentence[verb + 1]?.text ?? '') ? sentence.slice(0, verb) : [];
}

/** The "left-pad" of "a fork of left-pad". */
function projectWords(sentence: readonly Word[]): Word[] {
  return chunksOf(sentence)
    .filter((chunk, at, all) => chunk.length > 1 && BEFORE_PROJECT.has(all[at - 1]?.at(-1)?.text ?? ''))
    .flat();
}

export function licenseIdWords(sentence: readonly Word[]): Word[] {
  return chunksOf(sentence)
    .filter((chunk) => chunk.length > 1 && LICENSE_FAMILY.has(chunk[0]?.raw ?? ''))
    .flat();
}

/** The words of paths and file names. Outside a code span, a term cannot pass as one. */
export function pathWords(sentence: readonly Word[]): Set<Word> {
  if (!sentence.some(({ gap }) => gap === '.' || gap.includes('/'))) return new Set();
  const paths = chunksOf(sentence).filter((chunk, at, all) => {
    const isQuoted = chunk[0]?.gap.includes('`') === true;
    const slashes = chunk.slice(1).filter(({ gap }) => gap.startsWith('/')).length;
    const hasExtension = chunk.at(-1)?.gap === '.' && isLowerCase(chunk.at(-1) as Word);
    const isPath = slashes > (isQuoted ? 0 : 1) || hasExtension || all[at + 1]?.[0]?.gap.startsWith('/');
    return isPath && (isQuoted || !chunk.some((word) => isRestrictive(word.text)));
  });
  return new Set([...paths.flat(), ...spacedFolder(sentence)]);
}

/** A folder with spaces in its name, in the code span that opens an entry. */
function spacedFolder(sentence: readonly Word[]): Word[] {
  const end = sentence[0]?.gap.includes('`') ? sentence.findIndex((word, at) => at > 0 && word.gap.includes('`')) : -1;
  const name = sentence.slice(0, end);
  return sentence[end]?.gap.includes('/`') && !name.some((word) => isRestrictive(word.text)) ? name : [];
}

/** Runs of words with no space between them. */
function chunksOf(sentence: readonly Word[]): Word[][] {
  const chunks: Word[][] = [];
  for (const word of sentence) {
    if (chunks.length === 0 || word.gap.includes(' ') || word.gap.includes('\n')) chunks.push([]);
    chunks.at(-1)?.push(word);
  }
  return chunks;
}
