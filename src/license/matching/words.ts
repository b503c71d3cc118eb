import { matchAt, words as splitWords } from '../../core/text.js';

/**
 * A word of a licence text. `text` is the form that is compared, which ignores case, punctuation, Markdown and line
 * wrapping.
 */
export interface Word {
  text: string;
  /** As it was typed. */
  raw: string;
  start: number;
  /** The punctuation and space before it. */
  gap: string;
  /** True for list numbers and for web or mail addresses, which may differ without changing the terms. */
  soft: boolean;
}

const ADDRESS = '@';

// Anything that is not known punctuation is a letter, so that a term in any script counts.
const WORD =
  /\d+(?:\.\d+)+|[^\0-/:-@[-`{-\xbf\u2000-\u206f\u2122\u2190-\u21ff\u2500-\u25ff\u3000-\u3002\ufeff（），：；]+|[&©]/g;
const WEB_ADDRESS = /(?:https?:\/|www\.|mailto:)[\w#%&+,./:=?@~-]*[\w/]/iy;
const MAIL_ADDRESS =
  /[\w.+-]{1,40}@[\w-]+(?:\.[\w-]+)+|(?<=[<(])[\w.-]{1,40} [[(]?at[\])]? [\w.-]{1,40} [[(]?dot[\])]? \w+/y;
const TAG =
  /<!doctype html>|<\/?(?:html|head|meta|title|body|p|br|hr|b|i|u|a|em|strong|h[1-6]|ul|ol|li|pre|code|div|span|sup|small|center|blockquote)(?: (?:href|align|class|id|name|lang|charset)="[^\s"]*")* ?\/?>/gi;
const LINTER_SWITCH =
  /<!-- (?:markdownlint-(?:dis|en)able(?:-file)?(?: MD\d+)*|prettier-ignore(?:-start|-end)?|\/?LICENSEFILE\/?) -->/g;
const SCHEMES = ['http', 'https', 'www', 'mailto'];

export const LIST_NUMBER: RegExp = /^(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})$/;

const SPELLINGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '&': 'and',
    acknowledgement: 'acknowledgment',
    authorisation: 'authorization',
    authorised: 'authorized',
    organisation: 'organization',
    merchantibility: 'merchantability',
    whilst: 'while',
  }),
);

/** Splits a licence text, which may be Markdown or HTML, into words. Every web or mail address compares as "@". */
export function wordsOf(markup: string): Word[] {
  const text = withoutHtml(markup);
  const hasMail = text.includes('@') || text.includes('dot');
  const isAscii = !/[^\0-\x7f]/.test(text);
  const words: Word[] = [];
  let end = 0;
  WORD.lastIndex = 0;
  for (let match = WORD.exec(text); match !== null; match = WORD.exec(text)) {
    const start = match.index;
    const lower = (isAscii ? match[0] : match[0].normalize('NFKC')).toLowerCase();
    const address =
      (SCHEMES.includes(lower) && matchAt(WEB_ADDRESS, text, start)) || (hasMail && matchAt(MAIL_ADDRESS, text, start));
    const raw = (address || match)[0];
    const gap = end === 0 ? `\n${text.slice(0, start)}` : text.slice(end, start);
    end = WORD.lastIndex = start + raw.length;
    const isNumber = gap !== ' ' && isListNumber(lower, gap, text.charAt(end)) && words.at(-1)?.text !== 'v';
    words.push({
      text: address ? ADDRESS : (SPELLINGS.get(lower) ?? lower.replace('licenc', 'licens')),
      raw,
      start,
      gap,
      soft: Boolean(address) || isNumber,
    });
  }
  return words;
}

/** Replaces tags and entities with spaces, so that offsets do not change. */
function withoutHtml(text: string): string {
  const blank = (tag: string): string => ' '.repeat(tag.length);
  const untagged = /<(?:[/!]|br)/i.test(text) ? text.replace(TAG, blank).replace(LINTER_SWITCH, blank) : text;
  if (!text.includes('&')) return untagged;
  const entity = /&(?:(amp)|(copy)|lt|gt|quot|apos|nbsp|[mn]dash|[lr][ds]quo|#0?3[49]|#x2[27]);/g;
  return untagged.replace(entity, (all, and, copyright) => (and ? '&' : copyright ? '©' : '').padEnd(all.length));
}

function isListNumber(word: string, gap: string, next: string): boolean {
  return gap.includes('\n') && LIST_NUMBER.test(word) && (word.includes('.') || /[.)\]\\]/.test(next));
}

/** The words in the form that is compared, joined by spaces. */
export function plain(words: readonly Word[]): string {
  return words.map((word) => word.text).join(' ');
}

/** The words as they were typed, on one line. Brackets that are still open at the end are closed. */
export function typed(words: readonly Word[]): string {
  const text = words.map((word, index) => (index === 0 ? '' : word.gap) + word.raw).join('');
  const closers: string[] = [];
  for (const mark of text.match(/[()<>[\]"（）]/g) ?? []) {
    if (mark === closers.at(-1)) closers.pop();
    else if ('(<["（'.includes(mark)) closers.push(')>]"）'.charAt('(<["（'.indexOf(mark)));
  }
  return text.replace(/\s+/g, ' ') + closers.reverse().join('');
}

/** Runs of words with no space between them. */
export function chunksOf(words: readonly Word[]): Word[][] {
  return splitBefore(words, ({ gap }) => /\s/.test(gap));
}

/** Splits the words into runs, starting a new run at each word for which `opens` is true. */
export function splitBefore(words: readonly Word[], opens: (word: Word, at: number, run: Word[]) => boolean): Word[][] {
  const runs: Word[][] = [];
  for (const [at, word] of words.entries()) {
    const run = runs.at(-1);
    if (run && !opens(word, at, run)) run.push(word);
    else runs.push([word]);
  }
  return runs;
}

export function isCapitalised({ raw }: Word): boolean {
  return raw !== raw.toLowerCase();
}

export function isYear(word: Word | undefined): boolean {
  return word !== undefined && (/^(?:19|20)\d\d$/.test(word.text) || /^-\d\d$/.test(word.gap + word.text));
}

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(splitWords(list));
}
