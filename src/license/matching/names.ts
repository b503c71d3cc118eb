import { isEnglishWord } from '../../host/dictionary.js';
import { isLicenseWord, isTermWord } from './term-words.js';
import { chunksOf, isCapitalised, isYear, plain, splitBefore, typed, type Word, wordSet } from './words.js';

/**
 * One clause of a copyright line or a credit. `words` are those that no listed text explains, and they are accepted
 * only if they form a name.
 */
export interface Clause {
  words: Word[];
  /** The whole clause, including harmless words, years and initials. */
  whole: Word[];
  /**
   * The clause follows "Copyright 2026", "by" or "and", where only a name fits. After a comma or a bracket, a term fits
   * too.
   */
  expectsName: boolean;
  /**
   * Something shows that the clause is a name: an address, a handle's "@", "Inc", "Authors", or the "and" of a list.
   */
  isMarked: boolean;
  /**
   * The clause is the subject of a credit or a copyright line, as in "The parser is based on" or "Modified work
   * Copyright".
   */
  isSubject: boolean;
}

/** The last word of the name of a firm, an institution or a group. */
const ORGANISATIONS =
  wordSet(`inc incorporated llc llp ltd limited ltda gmbh kg ag co corp corporation company pbc plc bv ab
  lda oy sa sas sarl srl sp bhd foundation institute university consortium labs authors contributors developers team`);
const PARTICLES = wordSet('van von der den de del di da du la le et al jr sr phd');
const BEFORE_NAME = wordSet(`copyright © filecopyrighttext by from of on to and author source name names aka dba credits
  acknowledgments`);
const CLAUSE_END = /[,;:|([–—，；：（\n]| [-/] /;
const CASELESS = /[\u0590-\u1dff\u3040-\ud7ff]/;
/**
 * In a script without capitals we accept a short name or a firm. We accept any name in Chinese, since we know the
 * Chinese words that set terms.
 */
const CASELESS_NAME = /^[^a-z ]{2,4}$|公司$|会社|회사|^[\w \p{sc=Han}]{2,24}$/u;
/** The words that join a subject to its credit. "Payment is due on software by Ada" has none of them. */
const LEADS_TO_CREDIT = wordSet(`based derived adapted ported forked borrowed taken copied code fork port work inspired
  written created developed maintained translated licensed released distributed designed built contributed
  contributions modifications portions icons logo photo photos images illustrations artwork`);
const PARTICIPLE = /\w{4}ed$/;
const LONGEST_NAME = 7;

/**
 * Splits a sentence of a licence file into clauses, so that `isName` can tell a holder's name from an added term.
 * `open` are the words that nothing explains yet, and a clause with none of them is dropped.
 */
export function clausesOf(sentence: readonly Word[], open: ReadonlySet<Word>): Clause[] {
  const precedesName = (word: Word | undefined): boolean => BEFORE_NAME.has(word?.text ?? '') || word?.text === 'c';
  // The years between "Copyright" and the holder do not end a clause, whatever their punctuation.
  const isDate = (word: Word): boolean => precedesName(word) || isYear(word) || word.text === 'present';
  const clauses = splitBefore(sentence, (word, at, clause) => {
    if (precedesName(word) || /^(?:in|at|as|under)$/.test(word.raw)) return true;
    const isTag = word.soft || (ORGANISATIONS.has(word.text) && word.text !== 'limited');
    const isPastAddress = sentence[at - 1]?.text === '@' && /[>)] /.test(word.gap) && isCapitalised(word);
    return (isPastAddress || CLAUSE_END.test(word.gap)) && !isTag && !clause.slice(-20).every(isDate);
  });
  return clauses.flatMap((clause, at) => {
    const words = clause.filter((word) => open.has(word) || ORGANISATIONS.has(word.text));
    const next = clauses[at + 1]?.[0];
    const hasAddress = clause.some(({ text, gap }) => text === '@' || gap.endsWith('@'));
    const isMarked = hasAddress || isOrganisation(words) || next?.raw === 'and';
    const isSubject =
      (at === 0 || next?.text === 'copyright') &&
      !isDate(clause[0] as Word) &&
      LEADS_TO_CREDIT.has(clause.at(-1)?.text ?? '') &&
      (precedesName(next) || next?.text === 'under') &&
      !CLAUSE_END.test(next?.gap ?? '');
    const expectsName = /^(?:on|at)$/.test(clause[0]?.text ?? '')
      ? /^(?:based|built|developed)$/.test(clauses[at - 1]?.at(-1)?.text ?? '')
      : isDate(clause[0] as Word);
    return words.some((word) => open.has(word)) ? { words, whole: clause, expectsName, isMarked, isSubject } : [];
  });
}

/**
 * Whether the words after a comma, a slash or a bracket are a name or a login. They must not be words that licences
 * use, so "Sealed Works" is not accepted.
 */
function isNameAside({ words, whole }: Clause): boolean {
  const text = typed(whole);
  if (!/(?:[,/] |\()$/.test(whole[0]?.gap ?? '') || words.length > LONGEST_NAME) return false;
  if (/^(?:[\w-]+\.)+[a-z]{2,}\/[\w./~@-]+$/.test(text)) return !/terms|pricing/i.test(text);
  const isRare = (word: Word): boolean => word.raw === 'Works' || !(isLicenseWord(word) || PARTICIPLE.test(word.text));
  if (chunksOf(words).length > 1 || / [A-Z]$/.test(text)) return words.every(isCapitalised) && words.every(isRare);
  // One word may be a label, such as "Sandbox", "NDA" or "noai".
  const isLabel = /^no|^\d|^[A-Z\d]+$|[^!-\u024f]/.test(text) || words.every((word) => isEnglishWord(word.text));
  return !isLabel && words.every(isRare);
}

const setsNoTerm = (word: Word): boolean => !isTermWord(word) && (isCapitalised(word) || !isLicenseWord(word));
const isOrganisation = (words: readonly Word[]): boolean =>
  words.length > 1 && ORGANISATIONS.has(words.at(-1)?.text ?? '');

/**
 * Whether a clause is a name: it has no word that sets a term, and does not continue as a sentence. A login may be in
 * lower case.
 */
export function isName(clause: Clause, isFirst: boolean): boolean {
  const { words, whole, expectsName, isMarked, isSubject } = clause;
  const chunks = chunksOf(words.filter(({ text }) => !PARTICLES.has(text)));
  if (isSubject || chunks.length === 0) return true;
  if (!expectsName && !isMarked) return isNameAside(clause);
  if (CASELESS.test(plain(words))) return CASELESS_NAME.test(plain(words)) && !words.some(isTermWord);
  if (isOrganisation(words)) return chunks.length <= LONGEST_NAME;
  // A word such as "user" may be a surname if it appears beside one word that sets no term.
  if (words.some(isTermWord)) return isFirst && chunks.length <= 2 && words.some(setsNoTerm);
  const lower = chunks.filter((chunk) => !chunk.some((word) => isCapitalised(word) || /^\d/.test(word.text)));
  if (lower.length === chunks.length) return chunks.length <= (isFirst ? 2 : 1);
  // A lower-case noun may end a name, as in "Orchard GitHub organisation". Any other lower-case word starts a sentence.
  const goesOn = / [a-z]+(?:ed|ly|ing)$|^(?:\S+ ){3,}\w{4,}ed$/.test(typed(words));
  return !goesOn && chunks.length <= LONGEST_NAME && lower.every(([word]) => word === whole.at(-1));
}
