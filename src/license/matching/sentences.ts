import { isYear, splitBefore, type Word, wordSet } from './words.js';

const ABBREVIATIONS = wordSet(
  'inc ltd llc co corp jr sr dr mr ms st prof al etc pty pvt pte sdn sp spol gmbh univ dept',
);
const OPEN_ENDED = wordSet('and by of the c © copyright');
const AFTER_MENTION = /^(?:notices?|holders?|owners?|and|laws?|license|statements?|in|is|on|or)$/;

/** Whether a statement of copyright begins here, rather than a mention such as "the above copyright notice". */
export function opensCopyright(words: readonly Word[], at: number): boolean {
  const word = words[at];
  const next = words[at + 1];
  if (word === undefined || next === undefined) return false;
  if (word.text === '©' || word.text === 'filecopyrighttext') return true;
  if (word.text === 'c') return word.gap.endsWith('(') && (isYear(next) || next.text === 'copyright');
  if (word.text !== 'copyright') return false;
  if (next.text === 'c' || next.text === '©' || /^(?:19|20)\d\d/.test(next.text)) return true;
  return word.raw === 'Copyright' && !AFTER_MENTION.test(next.text);
}

/** Splits words into sentences. Each heading, list item and copyright line counts as a sentence. */
export function sentencesOf(words: readonly Word[]): Word[][] {
  return splitBefore(words, (_, at, sentence) => opensSentence(words, at, opensCopyright(words, at - sentence.length)));
}

function opensSentence(words: readonly Word[], at: number, inCopyright: boolean): boolean {
  const { gap, text, soft } = words[at] as Word;
  const previous = words[at - 1] as Word;
  if (text === 'all' && words[at + 1]?.text === 'rights') return true;
  if (gap === ' ' || (/^[*_]*:[*_\s]*[>"“] ?"?$/.test(gap) && text !== 'copyright')) return false;
  if (endsSentence(previous, gap, inCopyright)) return true;
  const lineBreak = gap.indexOf('\n');
  if (lineBreak === -1) return false;
  if (gap.includes('\n', lineBreak + 1) || (soft && text !== '@') || /[-*•+] /.test(gap.slice(lineBreak))) return true;
  if (previous.text === '@' && !inCopyright && /^[A-Z][a-z]/.test(words[at]?.raw ?? '')) return true;
  if (inCopyright) return !(gap.startsWith(',') || OPEN_ENDED.has(previous.text) || isYear(previous));
  return text !== '©' && opensCopyright(words, at);
}

function endsSentence(previous: Word, gap: string, inCopyright: boolean): boolean {
  if (!/[.!?][^\s]{0,4}\s|。/.test(gap)) return false;
  const abbreviated =
    /^[a-z]$/.test(previous.text) || ABBREVIATIONS.has(previous.text) || (inCopyright && isYear(previous));
  return !abbreviated || gap.includes('\n');
}
