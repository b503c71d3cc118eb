import { holderWords } from './holders.js';
import { isYear, opensCopyright } from './sentences.js';
import { DESCRIPTIVE, isOperative, isRestrictive } from './vocabulary.js';
import { chunksOf, clausesOf, isCapitalised, isLowerCase, type Word, wordSet } from './words.js';

const BEFORE_PROJECT = wordSet('from of on');
const COPULA = wordSet('is are be was');
const LICENSED = wordSet('licensed released distributed available dual copyright free created developed');
const LICENSE_FAMILY = wordSet('CC GPL AGPL LGPL MPL EPL EUPL GFDL BUSL SSPL PolyForm LicenseRef');

/** The words that name a holder, a work or a project. */
export function namesIn(sentence: readonly Word[]): Set<Word> {
  const isProse = sentence.some((word) => !word.soft && word.raw.length > 1 && isLowerCase(word));
  const isCredit = sentence.some((word) => word.text === '@' || isYear(word));
  const credit = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const capitalised = sentence.filter((word, at) => {
    if (!isCapitalised(word) || (credit !== -1 && at > credit && !isIntroduced(sentence, at))) return false;
    if (COPULA.has(sentence[at - 1]?.text ?? '') || isOperative(word.text)) return false;
    return isCredit || (isProse && (at > 0 || sentence[1]?.text === 's')) || /[a-z][A-Z]/.test(word.raw);
  });
  const loose = new Set(looseClauses(sentence).flat());
  return new Set([
    ...holderWords(sentence),
    ...fontNames(sentence),
    ...subjectWords(sentence),
    ...projectWords(sentence),
    ...capitalised.filter((word) => !loose.has(word)),
  ]);
}

/** What follows "Reserved Font Name" in an OFL copyright line. */
function fontNames(sentence: readonly Word[]): Word[] {
  const at = sentence.findIndex(({ text }, index) => text === 'reserved' && sentence[index + 1]?.text === 'font');
  const isNamed = (word: Word): boolean => /["'“‘]$/.test(word.gap) || !(isLowerCase(word) || isOperative(word.text));
  return at === -1 ? [] : sentence.slice(at + 3).filter(isNamed);
}

/** After a holder, a further name needs a word that leads to it: "based on Acme Tools". */
function isIntroduced(sentence: readonly Word[], at: number): boolean {
  return sentence.slice(Math.max(0, at - 5), at).some(({ text }) => BEFORE_PROJECT.has(text) || text === 'by');
}

/** A clause of nothing but capitals is a name only beside another name: not in "unmodified, Hobby Edition". */
function looseClauses(sentence: readonly Word[]): Word[][] {
  return clausesOf(sentence).filter((clause, at, all) => {
    const before = all[at - 1]?.at(-1);
    if (before === undefined || clause.some((word) => isLowerCase(word) && DESCRIPTIVE.has(word.text))) return false;
    const isBesideName = before.soft || isYear(before) || (isCapitalised(before) && !DESCRIPTIVE.has(before.text));
    const opensDescription = /[—:]| - /.test(clause[0]?.gap ?? '') && at === 1 && before.text !== 'license';
    return !(isBesideName || opensDescription || clause.some((word) => word.soft));
  });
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
