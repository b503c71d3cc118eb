import { isEnglishWord } from '../../host/dictionary.js';
import { restrictionsIn } from '../restrictions.js';
import { isYear, opensCopyright } from './sentences.js';
import { DESCRIPTIVE, isRestrictive, isTerm } from './vocabulary.js';
import { chunksOf, clausesOf, isCapitalised, isLowerCase, plain, typed, type Word, wordSet } from './words.js';

const GROUP = wordSet(`authors contributors developers maintainers team project pack inc llc ltd limited gmbh corp
  corporation co company collective foundation society association group lab labs studio institute university college
  research consortium editors cooperative alliance council center centre club bv bvba nv ab ag kg ug oy aps sarl sas srl sl plc pty`);
const PARTICLES = wordSet('van von der den de del della di da du la le dos bin al et aka dba');
/** Common names that a dictionary has too. */
const FAMILIAR =
  wordSet(`alan ben bill bob brad carl charlie dan eric frank fred harry henry jack jake james jay jeff jess
  jo joe john jordan josh ken kyle lee luke maria mark martin matt max mike nick pat paul peter rick rob robin sam smith
  ted terry tom tony victor acme amazon apple facebook google intel mozilla oracle`);
const ALSO_NAMES = wordSet('may will can don max you price ask sa t research school education business');
const BEFORE_NAME = wordSet('from of on by');
const LICENSE_FAMILY = wordSet('CC GPL AGPL LGPL MPL EPL EUPL GFDL BUSL SSPL PolyForm LicenseRef');

function isUnknown({ soft, text }: Word): boolean {
  return !(soft || DESCRIPTIVE.has(text) || PARTICLES.has(text) || /^\d+$/.test(text));
}

/** As packages and repositories are named: "left-pad", "Chart.js", "TypeBox", "d3". */
function isIdentifier(chunk: readonly Word[]): boolean {
  const text = typed(chunk);
  const isShaped = /^[a-z\d]+(?:[-_./]+[a-z\d]+)+$|^\w+\.js$|^[A-Za-z]*[a-z][A-Z\d]\w*$/.test(text);
  return isShaped && !chunk.some((word) => isRestrictive(word.text)) && restrictionsIn(text).length === 0;
}

/** A word that says nothing in English cannot be a term in it. */
function isCoined({ text }: Word): boolean {
  return FAMILIAR.has(text) || (text.length > 1 && !isEnglishWord(text));
}

/** Words that make a term in a sentence. "Theresa May" and "Evan You" hold copyrights. */
function isLoaded(word: Word, run: readonly Word[]): boolean {
  return isTerm(word, run.length > 1 && ALSO_NAMES.has(word.text));
}

/** Capitals alone show nothing: "Gold Tier" has them too. A name has a coined word, an address or a word such as "Inc". */
function isEvidentName(run: readonly Word[]): boolean {
  const chunks = chunksOf(run).filter((chunk) => chunk.some(isUnknown));
  const isGroup = GROUP.has(run.findLast((word) => !word.soft)?.text ?? '');
  if (run.some((word) => (isGroup ? isTerm(word, true) : isLoaded(word, run)))) return false;
  const phrase = chunks.filter(
    (chunk) =>
      !isIdentifier(chunk) &&
      chunk.some((word) => isLowerCase(word) && isUnknown(word) && !GROUP.has(word.text) && !isCoined(word)),
  );
  if (phrase.length > (isGroup ? 2 : 0) || (!isGroup && chunks.length > 1 && chunks.flat().every(isLowerCase)))
    return false;
  return (
    isGroup ||
    chunks.length === 0 ||
    run.some((word) => /^(?:@|aka|dba)$/.test(word.text) || (isUnknown(word) && isCoined(word)))
  );
}

/** A copyright statement must name someone, so its first name needs no proof, only to be no phrase. */
function isFirstHolder(clause: readonly Word[]): boolean {
  const chunks = chunksOf(clause).filter((chunk) => chunk.some(isUnknown) && !GROUP.has(plain(chunk)));
  if (chunks.length === 1 && chunks.every(isIdentifier)) return true;
  const lowerCase = chunks.filter((chunk) => chunk.every(isLowerCase)).length;
  if (clause.some((word) => isTerm(word, true))) return false;
  if (GROUP.has(clause.at(-1)?.text ?? '')) return lowerCase <= 2;
  const isPhrase = / (?:use|usage|purposes?|you \S+|permission|fee|pay|if|without|rights reserved|non|no) /.test(
    ` ${plain(clause)} `,
  );
  return !isPhrase && lowerCase <= (lowerCase === chunks.length ? 4 : 1);
}

/** The words of a copyright statement that name its holders. It stops at the first clause that says something else. */
function holderWords(sentence: readonly Word[]): Word[] {
  const start = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const font = sentence.findIndex(({ text }, at) => text === 'with' && sentence[at + 1]?.text === 'reserved');
  const clauses = start === -1 ? [] : clausesOf(sentence.slice(start, font === -1 ? undefined : font));
  const first = clauses.findIndex((clause) => clause.some(isUnknown));
  const end = clauses.findIndex((clause, at) => (at === first ? !isFirstHolder(clause) : !isEvidentName(clause)));
  const isFontName = (word: Word): boolean => !isTerm(word, false) && (/["'“‘]$/.test(word.gap) || !isLowerCase(word));
  return [
    ...clauses.slice(0, end === -1 ? undefined : end).flat(),
    ...(font === -1 ? [] : sentence.slice(font + 4).filter(isFontName)),
  ];
}

/** Capitalised words in a row, with the address that may follow them. */
function capitalRuns(sentence: readonly Word[]): Word[][] {
  const runs: Word[][] = [[]];
  for (const word of sentence) {
    const joins = word.text === '@' || /^[\s.'’-]+$/.test(word.gap);
    if (!joins) runs.push([]);
    if (word.text === '@' || word.raw === '&' || isCapitalised(word) || PARTICLES.has(word.text))
      runs.at(-1)?.push(word);
    else runs.push([]);
  }
  return runs.filter((run) => run.some(isUnknown));
}

/** The words that name a holder, a work or a project. */
export function namesIn(sentence: readonly Word[]): Set<Word> {
  const places = new Map(sentence.map((word, at) => [word, at]));
  // "based on Express" and "Express is licensed" leave room for nothing but a name.
  const isInNamesPlace = (run: readonly Word[]): boolean => {
    const at = places.get(run[0] as Word) ?? 0;
    const isSubject =
      at === 0 &&
      /^(?:is (?:licensed|released|distributed|free software)|copyright|©|s )/.test(
        plain(sentence.slice(run.length, run.length + 3)),
      );
    return (isSubject || BEFORE_NAME.has(sentence[at - 1]?.text ?? '')) && !run.some((word) => isLoaded(word, run));
  };
  const isCredit = sentence.some((word) => word.text === '@' || isYear(word));
  const isProse = sentence.some((word) => word.raw.length > 1 && isLowerCase(word) && DESCRIPTIVE.has(word.text));
  const isWork = (chunk: readonly Word[]): boolean =>
    !chunk.some((word) => isTerm(word, false)) &&
    ((isIdentifier(chunk) && (isProse || chunk.some(isCoined) || opensCopyright(sentence, chunk.length))) ||
      (isProse && chunk.length === 1 && /^[a-z]+$/.test(typed(chunk)) && chunk.every(isCoined)));
  return new Set([
    ...holderWords(sentence),
    ...chunksOf(sentence)
      .filter((chunk) => chunk.some(isUnknown) && isWork(chunk))
      .flat(),
    ...capitalRuns(sentence)
      .filter((run) => isInNamesPlace(run) || ((isCredit || isProse) && isEvidentName(run)))
      .flat(),
  ]);
}

/** A line by itself: more holders below a copyright line, or a title such as "Lodash" or "License for Acme Labs". */
export function isNameLine(line: readonly Word[], followsCopyright: boolean): boolean {
  if (followsCopyright) return clausesOf(line).every(isEvidentName);
  if (isIdentifier(line) && !line.some((word) => isTerm(word, false))) return true;
  const name = line.filter(isUnknown);
  return name.length <= 3 && name.every((word) => /^\w+$/.test(word.text) && !isTerm(word, false) && isCoined(word));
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
