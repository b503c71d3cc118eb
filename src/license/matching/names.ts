import { isEnglishWord } from '../../host/dictionary.js';
import { normalizeLicense } from '../expression.js';
import { isYear, opensCopyright } from './sentences.js';
import { isRestrictive, isTerm } from './vocabulary.js';
import { chunksOf, clausesOf, isCapitalised, isLowerCase, plain, typed, type Word, wordSet } from './words.js';

/** Only a name stands beside one of these. */
const FORMS = wordSet(
  'inc llc ltd gmbh corp corporation co sarl pbc llp plc ltda bv ag oy oyj aps kft oü al aka dba github',
);
/** Legal forms of several words or with dots, as they are typed less their dots and spaces. Each is read as "Inc". */
const LONG_FORMS = wordSet(`spzoo Spzoo spk spj sro spolsro doo eV eG eK BV NV SA SAS SL SLU SpA Srl SRL Sàrl SARL
  SAdeCV SdeRL SdeRLdeCV A/S KK LP LLP LLC PLC SdnBhd PtyLtd PteLtd PvtLtd CoKG UG(haftungsbeschränkt`);
const LONGEST_FORM = 7;
/** These end the name of a body, and never say who is licensed. */
const INSTITUTIONS = wordSet('archive museum observatory foundation institute laboratory consortium council press');
/** These end the names of groups, and some terms too. */
const GROUPS =
  wordSet(`authors contributors developers team project company collective foundation society association lab
  labs studio studios institute university academy research consortium skills editors ai software systems technologies
  works industries solutions media digital limited limitada`);
const PARTICLES = wordSet('van von der den de del di da du la le et');
/** Common names that a dictionary has too. */
const FAMILIAR =
  wordSet(`alan anna ben benjamin bill bob brad carl charlie dan eric frank fred harry henry jack jake james
  jay jeff jess jo joe john jordan josh ken kris kyle lee luke maria mark martin matt max mike nick pat paul peter rick rob
  robin sam smith ted terry tom tony victor acme amazon apple facebook google intel mozilla oracle`);
const LONGEST_NAME = 4;

/** What some unforeseen words are. Doubt is for those that only their meaning tells from a name. */
export type Grade = 'name' | 'doubt' | 'term';

/** Above the terms, a line may be a title, go on from a copyright line, or introduce one. */
export type Role = 'title' | 'holder' | 'label' | undefined;

/** Where a name can stand: on a line of its own, before or straight after the words that credit it, or further down a list. */
type Slot = 'line' | 'subject' | 'holder' | 'source' | 'next';

interface Piece {
  slot: Slot | undefined;
  /** It follows "Copyright" or a credit at once, where nothing but a name can stand. */
  isCredited?: boolean;
  words: Word[];
}

const CREDIT =
  /^(?:(?:based|built) on|(?:derived|adapted|taken|copied|ported|forked|borrowed|extracted) from|(?:inspired|created|written|developed|maintained|contributed|translated) by|thanks to|bundle[ds]|(?:fork|port|translation) of) (?!this|these|it |our|the (?:software|work|code))/;
const PREDICATE = /^(?:is (?:licensed|released|distributed) |(?:contributors|collaborators) (?:are )?listed |bundled$)/;
const DATE = /^(?:copyright|filecopyrighttext|c|©|present|\d+)$/;
const CREDIT_CJK = /参考|參考|致谢|致謝|感谢|感謝|基于|基於|改编|改編|원작|原作/;

/** Judges the open words of a sentence. Unless each stands where a name can, and looks like one, they are a term. */
export function gradeNames(sentence: readonly Word[], open: ReadonlySet<Word>, role: Role): Grade {
  if (role === 'label' || CREDIT_CJK.test(plain(sentence))) return hasTerm(sentence, open) ? 'term' : 'doubt';
  const grades = piecesOf(withShortForms(sentence), role).map((piece, at, all) =>
    isAlias(piece, all[at - 1]) ? 'name' : gradeName(piece, open),
  );
  return grades.includes('term') ? 'term' : grades.includes('doubt') ? 'doubt' : 'name';
}

function withShortForms(sentence: readonly Word[]): Word[] {
  const words: Word[] = [];
  for (let at = 0; at < sentence.length; ) {
    const word = sentence[at] as Word;
    const isForm = (length: number): boolean =>
      LONG_FORMS.has(typed(sentence.slice(at, at + length)).replace(/[. ]/g, ''));
    let length =
      at > 0 && word.gap.includes(' ') && word.raw.length <= 4 ? Math.min(LONGEST_FORM, sentence.length - at) : 1;
    while (length > 1 && !isForm(length)) length--;
    words.push(length > 1 ? { ...word, text: 'inc' } : word);
    at += length;
  }
  return words;
}

/** Brackets that give the holder's name again: as a handle, or in a script that has one sign for each of its syllables. */
function isAlias({ words }: Piece, before: Piece | undefined): boolean {
  if (before?.slot !== 'holder' || !words[0]?.gap.includes('(')) return false;
  const [holder = [], alias = []] = [before.words, words].map((name) =>
    name.filter((word) => !(word.soft || DATE.test(word.text) || isMark(word))).map(({ text }) => text),
  );
  const [one, other] = [holder.join(''), alias.join('')];
  const spells = (signs: string, letters: string): boolean =>
    SYLLABIC_NAME.test(signs) && signs.length === letters.match(/[aeiou]+/g)?.length;
  const isSame =
    alias.length > 0 && (one === other.replace(/\d+$/, '') || alias.every((text) => holder.includes(text)));
  return (isSame || spells(one, other) || spells(other, one)) && !words.some((word) => isTerm(word, false));
}

/** Two or three signs, and none of those for use, not, private, secret, study, trial, sale or member. */
const SYLLABIC_NAME = /^(?!.*[用非不私个個内內密习習教研试試卖売员員용비])[\u4e00-\u9fff\uac00-\ud7a3]{2,3}$/;

/** Cuts a sentence at its commas, brackets and "and"s, and before the words that announce a name. */
function piecesOf(sentence: readonly Word[], role: Role): Piece[] {
  const clauses = new Set(clausesOf(sentence).map(([first]) => first));
  const endsClause = (at: number): boolean =>
    sentence[at]?.text === 'and' || !sentence[at] || clauses.has(sentence[at]);
  let last: Piece = { slot: role || sentence.at(-1)?.text === '@' ? 'line' : undefined, words: [] };
  const pieces = [last];
  let hasName = false;
  for (const [at, word] of sentence.entries()) {
    const ahead = plain(sentence.slice(at, at + 4));
    const announced = opensCopyright(sentence, at) ? 'holder' : CREDIT.test(ahead) ? 'source' : undefined;
    const isNamed = last.slot === 'holder' || last.slot === 'source';
    if (!isNamed && !clauses.has(word) && (announced || PREDICATE.test(ahead))) last.slot = 'subject';
    // An address, a handle and "Inc" belong to the name before them, and years to the one after.
    const first = word.text === 'and' ? at + 1 : at;
    const isTag = word.soft || (isMark(sentence[first] ?? word) && (endsClause(first + 1) || word.text === 'github'));
    if (announced || (endsClause(at) && !isTag && hasName)) {
      const further = word.text === 'and' || isYear(word) ? 'holder' : 'next';
      last = {
        slot: announced ?? (isNamed || last.slot === 'next' ? further : undefined),
        words: [],
        isCredited: announced !== undefined,
      };
      pieces.push(last);
      hasName = false;
    }
    last.words.push(word);
    hasName ||= !DATE.test(word.text);
  }
  return pieces;
}

function gradeName({ slot, words, isCredited }: Piece, open: ReadonlySet<Word>): Grade {
  const own = chunksOf(words).filter((chunk) => chunk.some((word) => open.has(word)));
  if (own.length === 0) return 'name';
  const chunks = own.filter((chunk) => !chunk.every((word) => isMark(word) || PARTICLES.has(word.text)));
  const isRepository = chunks.length === 1 && isIdentifier(chunks.flat());
  const isTermOf = isRepository && slot === 'holder' ? hasBan(words) : hasTerm(words, open, isCredited);
  if (slot === undefined || isTermOf) return 'term';
  const lowerCase = chunks.filter((chunk) => chunk.every(isLowerCase) && !isIdentifier(chunk));
  const name = chunks.flat().filter((word) => open.has(word));
  const isAnnounced = slot === 'holder' || slot === 'source';
  if (chunks.length > (lowerCase.length > 0 ? 2 : LONGEST_NAME))
    return isAnnounced && lowerCase.length < Math.min(3, chunks.length) ? 'doubt' : 'term';
  if (words.some(isSign) && (slot === 'holder' || lowerCase.length === 0)) return 'name';
  if ((slot === 'holder' || slot === 'next') && isInstitution(words)) return 'name';
  // One plain word is a firm, as "Tidal" is, but "Insiders" may say who is licensed.
  const isOneWord = name.length <= 1 && !name[0]?.text.endsWith('s');
  if (slot === 'holder') return isOneWord || words.some(isMark) || name.some(isCoined) ? 'name' : 'doubt';
  if (name.some(isCoined) && lowerCase.flat().every(isCoined)) {
    const isFull = name.filter(isCapitalised).length > 1 || words.some(({ text }) => text === '@');
    return slot === 'line' || lowerCase.length > 1 || (slot === 'next' && !isFull) ? 'doubt' : 'name';
  }
  const isGroup = lowerCase.length === 0 && GROUPS.has(words.at(-1)?.text ?? '');
  const isSource = slot === 'source' && lowerCase.length < chunks.length;
  return slot === 'subject' || isSource || isGroup || (slot === 'line' && isRepository) ? 'doubt' : 'term';
}

/** "The Internet Archive" is all plain words, and still a name. */
function isInstitution(words: readonly Word[]): boolean {
  const name = words.filter(({ text, soft }) => !(soft || DATE.test(text) || text === 'and' || text === 'the'));
  const isPlain = (word: Word): boolean =>
    !isTerm(word, false) && !/^(?:for|to|at|in|by|an?|any|each|one)$/.test(word.text);
  return (
    INSTITUTIONS.has(name.at(-1)?.text ?? '') &&
    name.length > 1 &&
    name.every((word) => isCapitalised(word) && isPlain(word))
  );
}

/** "Inc", a mail address or a handle. */
function isSign({ text, raw, gap, soft }: Word): boolean {
  return FORMS.has(text) || gap.endsWith('@') || (soft && /^[^/]+@/.test(raw));
}

function isMark(word: Word): boolean {
  return GROUPS.has(word.text) || isSign(word);
}

/** Capitals alone show nothing: "Gold Tier" has them too. */
function isCoined({ text }: Word): boolean {
  return FAMILIAR.has(text) || text.length === 1 || !isEnglishWord(text);
}

/** "no-fuss-business-skills" names a repository, and "personal-use" does not. */
function hasBan(name: readonly Word[]): boolean {
  return name.some(({ text }) => isRestrictive(text) || /^(?:use|commercial)$/.test(text));
}

/** "Theresa May", "Evan You" and "Commercial Type Limited" hold copyrights. "Academic Research" says nothing but a term. */
function hasTerm(words: readonly Word[], open: ReadonlySet<Word>, isCredited = false): boolean {
  const last = words.findLast((word) => !word.soft)?.text ?? '';
  const isNamed = words.some((word) => open.has(word) && !isTerm(word, false) && !GROUPS.has(word.text));
  const inGroup = FORMS.has(last) || (GROUPS.has(last) && (isNamed || isCredited));
  const isSurname = ({ text }: Word): boolean =>
    /^(?:may|will|can|don|max|you|price|ask|sa|t|nur|nie|hanya)$/.test(text);
  return words.some((word) => open.has(word) && isTerm(word, inGroup || (words.length > 1 && isSurname(word))));
}

/** As packages and repositories are named: "left-pad", "Chart.js". */
function isIdentifier(chunk: readonly Word[]): boolean {
  return chunk.length > 1 && chunk.slice(1).every((word) => /^[-_./]+$/.test(word.gap) && word.raw === word.text);
}

/** The names that a font's licence reserves. */
export function fontNames(sentence: readonly Word[]): Word[] {
  const at = sentence.findIndex(({ text }, at) => text === 'with' && sentence[at + 1]?.text === 'reserved');
  const isName = (word: Word): boolean => !isTerm(word, false) && (/["'“‘]$/.test(word.gap) || !isLowerCase(word));
  return at === -1 ? [] : sentence.slice(at + 4).filter(isName);
}

/** The words of SPDX ids and expressions. */
export function licenseIdWords(sentence: readonly Word[]): Word[] {
  const ids = chunksOf(sentence).filter((chunk) => chunk.length > 1);
  return [...clausesOf(sentence), ...ids].filter((run) => normalizeLicense(typed(run)) !== undefined).flat();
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
