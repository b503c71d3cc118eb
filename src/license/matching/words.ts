/** A word as licences are compared: without case, punctuation, Markdown or wrapping. */
export interface Word {
  text: string;
  /** As it was typed. */
  raw: string;
  start: number;
  /** The punctuation and space before it. */
  gap: string;
  /** List numbers and web or mail addresses, which may differ without changing the terms. */
  soft: boolean;
}

const ADDRESS = '@';

const TAG = String.raw`</?(?:p|br|hr|b|i|u|a|em|strong|h[1-6]|ul|ol|li|pre|code|div|span|sup|small|center|blockquote)(?: (?:href|align|class|id|name)="[^\s"]{0,200}")*\s?/?>|&(?:lt|gt|quot|nbsp|[lr][ds]quo|#3[49]);`;
const LINK = String.raw`(?:https?:/|www\.|mailto:)[\w#%&+,./:=?@~-]*[\w/]|[a-z\d][\w.+-]{0,40}@[a-z\d-]{1,40}(?:\.[a-z\d-]{1,40}){1,5}|(?<=<)[\w.-]{1,40} at [\w.-]{1,40} dot \w{2,6}`;
// Anything that is not known punctuation is a letter, so that a term in any script counts.
const LETTER = String.raw`[^\x00-/:-@[-\x60{-\xbf\u2000-\u206f\u2122\u2190-\u21ff\u2500-\u25ff\u3000-\u3002\ufe0f\ufeff]`;
const TOKEN = new RegExp(String.raw`(${TAG})|(${LINK})|&amp;|&copy;|[&©]|\d{1,4}(?:\.\d{1,4}){1,3}|${LETTER}+`, 'gi');

export const LIST_NUMBER: RegExp = /^(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})$/;

const SPELLINGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '&': 'and',
    '&amp;': 'and',
    '&copy;': '©',
    licence: 'license',
    licences: 'licenses',
    licenced: 'licensed',
    licencing: 'licensing',
    sublicence: 'sublicense',
    acknowledgement: 'acknowledgment',
    authorisation: 'authorization',
    authorised: 'authorized',
    organisation: 'organization',
    merchantibility: 'merchantability',
    whilst: 'while',
  }),
);

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  let gap = '\n';
  let end = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match !== null; match = TOKEN.exec(text)) {
    const raw = match[0];
    gap += text.slice(end, match.index);
    end = TOKEN.lastIndex;
    if (match[1] !== undefined) continue;
    const lower = match[2] === undefined ? raw.toLowerCase() : ADDRESS;
    const soft =
      lower === ADDRESS || (gap !== ' ' && isListNumber(lower, gap, text.charAt(end)) && words.at(-1)?.text !== 'v');
    words.push({ text: SPELLINGS.get(lower) ?? lower, raw, start: match.index, gap, soft });
    gap = '';
  }
  return words;
}

function isListNumber(word: string, gap: string, next: string): boolean {
  return gap.includes('\n') && LIST_NUMBER.test(word) && (word.includes('.') || /[.)\]\\]/.test(next));
}

export function plain(words: readonly Word[]): string {
  return words.map((word) => word.text).join(' ');
}

/** The words as they were typed, on one line. */
export function typed(words: readonly Word[]): string {
  return words
    .map((word, index) => (index === 0 ? '' : word.gap) + word.raw)
    .join('')
    .replace(/\s+/g, ' ');
}

export function isCapitalised({ raw }: Word): boolean {
  return raw !== raw.toLowerCase();
}

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}
