import { isEnglishWord } from '../../host/dictionary.js';
import { opensCopyright } from './sentences.js';
import { isRestrictive, isTerm } from './vocabulary.js';
import { chunksOf, clausesOf, isLowerCase, plain, type Word, wordSet } from './words.js';

const GROUP = wordSet(`authors contributors developers team project inc llc ltd limited gmbh corp corporation co company
  collective foundation society association group lab labs studio institute university academy limitada research consortium sarl pbc skills editors`);
const PARTICLES = wordSet('van von der den de del di da du la le et al aka dba');
/** Common names that a dictionary has too. */
const FAMILIAR =
  wordSet(`alan ben bill bob brad carl charlie dan eric frank fred harry henry jack jake james jay jeff jess
  jo joe john jordan josh ken kyle lee luke maria mark martin matt max mike nick pat paul peter rick rob robin sam smith
  ted terry tom tony victor acme amazon apple facebook google intel mozilla oracle`);
const LICENSE_FAMILY = wordSet('CC GPL AGPL LGPL MPL EPL EUPL GFDL BUSL SSPL PolyForm LicenseRef');
const LONGEST_HOLDER = 3;

/** A copyright statement's first name, those joined by "and" or with a mail address, and a font's reserved names. */
export function holderWords(sentence: readonly Word[], open: ReadonlySet<Word>): Word[] {
  const start = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const font = sentence.findIndex(({ text }, at) => text === 'with' && sentence[at + 1]?.text === 'reserved');
  const clauses = start === -1 ? [] : clausesOf(sentence.slice(start, font === -1 ? undefined : font));
  const first = clauses.find((clause) => clause.some((word) => open.has(word))) ?? [];
  const names: Word[][] = [[]];
  for (const word of first) word.text === 'and' ? names.push([]) : names.at(-1)?.push(word);
  const hasMail = (at: number): boolean => clauses[at]?.some(({ soft, raw }) => soft && /^[^/]+@/.test(raw)) === true;
  names.push(...clauses.filter((_, at) => hasMail(at) || (hasMail(at + 1) && clauses[at + 1]?.length === 1)));
  // "Inc" after a comma, and a handle, go with the name before them.
  const isTag = (word: Word): boolean => !open.has(word) || GROUP.has(word.text) || word.gap.endsWith('@');
  names.push(...clauses.filter((clause) => clause.length === 1 && clause.every(isTag)));
  const isHolder = (name: readonly Word[]): boolean => {
    const chunks = chunksOf(name).filter((chunk) => chunk.some((word) => open.has(word)) && !GROUP.has(plain(chunk)));
    const lowerCase = chunks.filter((chunk) => chunk.every(isLowerCase)).length;
    const isRepository = chunks.length === 1 && isIdentifier(chunks.flat());
    const isShort = chunks.length <= (lowerCase > 0 ? LONGEST_HOLDER - 1 : LONGEST_HOLDER);
    return isRepository ? !hasBan(name) : isShort && !hasTerm(name, open);
  };
  const isFontName = (word: Word): boolean => !isTerm(word, false) && (/["'“‘]$/.test(word.gap) || !isLowerCase(word));
  return [...names.filter(isHolder).flat(), ...(font === -1 ? [] : sentence.slice(font + 4).filter(isFontName))];
}

/** "no-fuss-business-skills" names a repository, and "personal-use" does not. */
function hasBan(name: readonly Word[]): boolean {
  return name.some(({ text }) => isRestrictive(text) || /^(?:use|commercial)$/.test(text));
}

/** "Theresa May", "Evan You" and "Commercial Type Limited" hold copyrights. */
function hasTerm(words: readonly Word[], open: ReadonlySet<Word>): boolean {
  const inGroup = isGroup(words);
  const isSurname = ({ text }: Word): boolean => /^(?:may|will|can|don|max|you|price|ask|sa|t)$/.test(text);
  return words.some((word) => open.has(word) && isTerm(word, inGroup || (words.length > 1 && isSurname(word))));
}

/** As packages and repositories are named: "left-pad", "Chart.js". */
function isIdentifier(chunk: readonly Word[]): boolean {
  return chunk.length > 1 && chunk.slice(1).every((word) => /^[-_./]+$/.test(word.gap) && word.raw === word.text);
}

/** Above the terms, a line may be a title, go on from a copyright line, or introduce one. */
export type Role = 'title' | 'holder' | 'label' | undefined;

const CREDIT =
  /^(?:(?:based|built) on|(?:derived|adapted|taken|copied|ported|forked|borrowed|extracted) from|(?:inspired|created|written|developed|maintained|contributed|translated) by|thanks to|(?:fork|port|translation) of) (?!this|these|it |our|the (?:software|work|code))/;
const CREDIT_CJK = /参考|參考|致谢|致謝|感谢|感謝|基于|基於|改编|改編|원작|原作/;

/**
 * Whether the open words of a sentence can be taken for a credit. This never makes them pass in silence: it only
 * decides between a warning and an error.
 */
export function isCredit(sentence: readonly Word[], open: ReadonlySet<Word>, role: Role): boolean {
  const text = plain(sentence);
  const name = sentence.filter((word) => open.has(word));
  const isNamed = role === 'title' || (role === undefined && / (?:is licensed|bundled) /.test(`${text} `));
  if (role === 'label' || (isNamed && isIdentifier(name)) || CREDIT_CJK.test(text)) return !hasTerm(sentence, open);
  const creditAt = (words: readonly Word[]): number =>
    words.findIndex((_, at) => CREDIT.test(plain(words.slice(at, at + 4))) || opensCopyright(words, at));
  const isAboutOrigin = / (?:from|of|by|licensed?|copyright|authors?|bundled|@) /.test(` ${text} `);
  if (role === undefined && creditAt(sentence) === -1 && !isAboutOrigin) return false;
  return clausesOf(sentence).every((clause) => {
    const at = creditAt(clause);
    const isHolder =
      opensCopyright(clause, at) && !hasBan(clause) && !clause.some((word) => open.has(word) && isLowerCase(word));
    return isHolder || (!hasTerm(clause, open) && isName(clause.slice(Math.max(at, 0)), open, at !== -1));
  });
}

/** Capitals alone show nothing: "Gold Tier" has them too. A name has a coined word, an address or a word such as "Inc". */
function isName(words: readonly Word[], open: ReadonlySet<Word>, isAnnounced: boolean): boolean {
  const isCoined = ({ text }: Word): boolean => FAMILIAR.has(text) || (text.length > 1 && !isEnglishWord(text));
  const chunks = chunksOf(words).filter((chunk) => chunk.some((word) => open.has(word)));
  const lowerCase = chunks.filter(
    (chunk) => chunk.every(isLowerCase) && !isIdentifier(chunk) && !PARTICLES.has(plain(chunk)),
  );
  if (isAnnounced) return lowerCase.length <= LONGEST_HOLDER;
  if (lowerCase.length > 1 || !lowerCase.flat().every(isCoined)) return false;
  return (
    chunks.length === 0 ||
    isGroup(words) ||
    words.some((word) => /^(?:@|al|aka|dba)$/.test(word.text) || (open.has(word) && isCoined(word)))
  );
}

const FIRM = /^(?:ai|software|studios|systems|technologies)$/;

/** "Gold Tier" and "Insiders" may hold a copyright, but read as well as a term. Most names need no dictionary. */
export function hasPlainHolder(line: readonly Word[], unknown: readonly Word[]): boolean {
  const name =
    line.length > 60 ? [] : line.filter((word) => unknown.includes(word) && !/^(?:rights?|reserved)$/.test(word.text));
  const isPhrase = name.length > 1 || name[0]?.text.endsWith('s') === true;
  const isNaming = ({ text }: Word): boolean =>
    FAMILIAR.has(text) || FIRM.test(text) || (GROUP.has(text) && text !== 'group');
  return isPhrase && !line.some(isNaming) && name.every(({ text }) => text.length > 1 && isEnglishWord(text));
}

function isGroup(words: readonly Word[]): boolean {
  return GROUP.has(words.findLast((word) => !word.soft)?.text ?? '');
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
