import type { Candidate } from './candidates.js';
import { opensCopyright } from './sentences.js';
import { isYear, plain, splitBefore, typed, type Word, wordSet, wordsOf } from './words.js';

const FILLER = wordSet(`copyright c © spdx filecopyrighttext by the and of all rights reserved present inc llc ltd
  gmbh co corp corporation pbc author authors contributors other its affiliates project team pack`);
const PLACEHOLDER = /^(?:year|yyyy|name|fullname|owner|holders?|dates|your|here|organization)$/;
const MOST_WORDS_IN_LINE = 60;

/**
 * The copyright lines among these sentences, except unfilled templates and the copyright on the licence text itself.
 */
export function copyrightOf(sentences: readonly Word[][], licenses: readonly Candidate[] = []): string | null {
  const lines = sentences.flatMap((sentence) => {
    // A holder in the middle of a sentence owns something else, such as a folder in a list of third-party content.
    const opens = (word: Word, at: number): boolean => (at === 0 || word.text !== '©') && opensCopyright(sentence, at);
    const start = sentence.slice(0, 5).findIndex(opens);
    const line = start === -1 || sentence.length > MOST_WORDS_IN_LINE ? [] : sentence.slice(start);
    const isTemplate = /^(?:\S+ ){1,2}(?:year|yyyy|dates|19yy|19xx) /.test(plain(line)) && !line.some(isYear);
    const names = nameWords(line).filter((word) => !PLACEHOLDER.test(word));
    const isOfLicense = licenses.some(({ notices }) => names.every((word) => notices.includes(word)));
    // `typed` starts at the first word, so the opening bracket of a leading "(c)" has to be put back.
    return isTemplate || isOfLicense || names.length === 0 ? [] : (line[0]?.text === 'c' ? '(' : '') + typed(line);
  });
  return [...new Set(lines)].join('; ') || null;
}

function nameWords(words: readonly Word[]): string[] {
  return words.filter(({ soft, text }) => !(soft || FILLER.has(text) || /^\d+$/.test(text))).map(({ text }) => text);
}

/** Whether every holder of a copyright statement is one of the known ones, whatever the years and the wording. */
export function isHeldBy(copyright: string, known: readonly string[]): boolean {
  const knownNames = known.flatMap((holder) => holder.split('; ')).map((holder) => nameWords(wordsOf(holder)));
  return copyright.split('; ').every((line) => {
    const names = nameWords(wordsOf(line.replace(/\([^()]{2,}\)/g, '')));
    return knownNames.some((holder) => names.every((name) => holder.includes(name)));
  });
}

const MARK = /^(?:copyright|c|©)$/;
const MOST_WORDS_IN_HOLDER = 400;

/** The words after each copyright mark, up to the next mark and without the years. */
function afterMarks(words: readonly Word[]): Word[][] {
  const runs = splitBefore(words, ({ text }) => MARK.test(text));
  return runs.flatMap(([mark, ...run]) => (MARK.test(mark?.text ?? '') ? [run.filter((word) => !isYear(word))] : []));
}

/** The holders' names as plain words without years, which is the form that `recordedHolders` looks for. */
export function holderKeys(holders: readonly string[]): Set<string> {
  return new Set(holders.flatMap((holder) => afterMarks(wordsOf(`© ${holder}`)).map(plain)));
}

/** Finds the names of the recorded holders where they follow a copyright mark. */
export function recordedHolders(words: readonly Word[], keys: ReadonlySet<string>): Word[] {
  return afterMarks(keys.size > 0 ? words : []).flatMap((run) => {
    const last = run.slice(0, MOST_WORDS_IN_HOLDER).findLastIndex((_, at) => keys.has(plain(run.slice(0, at + 1))));
    return run.slice(0, last + 1);
  });
}
