import { textOf } from '../../core/text.js';
import { readLicenseData } from '../../host/installation.js';
import { type Word, wordSet } from './words.js';

/** Words of permission, duty, price or limit. They do not occur in names, so they always indicate a term. */
const CERTAIN_TERMS = wordSet(`only solely not no non never nobody cannot must shall should unless until except
  excluding without if when provided subject for to use usage uses noncommercial nonprofit nc nd prohibited forbidden
  banned restricted excluded reserved confidential proprietary unlicensed expires expire valid void revocable
  permission permitted allowed granted consent approval require required requires resale fee fees paid royalty usd eur
  eula your mandatory compulsory obligatory owe owes owed denied disallowed barred withheld revoked exclusively`);
const PLAIN_STEMS = /^(?:redistribut|sublicens|resell|selling|payment|payable|royalt|subscription|forbids|prohibits)/;

/** Words that may set a term, but may also be part of a name, as in "Orchard User" or "Commercial Type Limited". */
const POSSIBLE_TERMS = wordSet(`need needs we us our me free exclusive commercial commercially personal private
  internal academic educational education research teaching classroom school schools military business enterprise
  production evaluation trial demo draft preview beta provisional temporary edition tier premium hobby home copy share
  sell sale pay paying price cost buy donate donation credit contact ask keep stay seat seats site device per each
  every single month months user users clients members students staff sponsors backers residents friends family
  individuals forks derivatives changes agreement clause freeware shareware available due lose distribution secret
  patent pending copyleft sharealike postcardware donationware gpl agpl lgpl`);
/** More possible terms: words for the state of a work, such as "Unpublished", and parts of Chinese words. */
const POSSIBLE_PARTS = /^non\w{4}|^un\w{5,}ed$|学习|[个個私]人|[会會][员員]|授[权權]|[许許]可|[只请請必试試]|版$/;
/** These set a term only in lower case, since "Theresa May" and "Harbor Limited" are names. */
const LOWER = wordSet('may can will you limited');

/**
 * The commonest words in other languages for "only", "not", "for", "use", "private" and "forbidden". The list cannot be
 * complete.
 */
const FOREIGN_TERMS = wordSet(`nicht kein keine für verboten untersagt uniquement seulement pour interdit usage solo
  sólo somente apenas para não uso privado prohibido proibido vietato alleen niet voor tylko dla endast только не
  для vertraulich ei ikke inte ingen nie sadece hanya bukan`);
const FOREIGN_PARTS =
  /proh?ibid|interdit|vietat|^bruk$|^intern[aeo]$|gebrauch|gebruik|nutzung|zweck|k?ommer[zs]|komer[cč]|omercial|lucr|использ|(?<!有)限|[禁仅僅须須需勿费費非不用售売专專용]|商[业業]|内部|[保机機]密|[转轉][载載]|分[发發]|付款|금지|상업|비매/;

/**
 * Whether a word that was added to a licence sets a term, that is a condition of use, wherever it appears. A price and
 * the address of a page of terms do too. A `soft` word is an address or a list number.
 */
export function isCertainTerm({ text, raw, gap, soft }: Word): boolean {
  if (soft) return /\/(?:eula|terms|commercial|pricing)\b/i.test(raw);
  const isForeign = FOREIGN_TERMS.has(text) || FOREIGN_PARTS.test(text);
  return CERTAIN_TERMS.has(text) || PLAIN_STEMS.test(text) || isForeign || /[$£¥€]/.test(gap + text);
}

/** Whether it is a word of permission, duty, price or limit, even if it could be in a name. */
export function isTermWord(word: Word): boolean {
  return isCertainTerm(word) || POSSIBLE_TERMS.has(word.text) || POSSIBLE_PARTS.test(word.text) || LOWER.has(word.raw);
}

/**
 * Like `isTermWord`, for places where no name is expected. There a plural such as "Charities" may limit who can use the
 * work.
 */
export function mayBeTerm(word: Word): boolean {
  return isTermWord(word) || /^(?!developers)\w{5,}(?:ers|ies|ees|ists)$/.test(word.text);
}

let vocabulary: ReadonlySet<string> | undefined;

/** Whether some listed licence has the word in lower case. Terms are made of such words, and most names are not. */
export function isLicenseWord({ text }: Word): boolean {
  vocabulary ??= wordSet(textOf(readLicenseData('words.txt')));
  return vocabulary.has(text);
}
