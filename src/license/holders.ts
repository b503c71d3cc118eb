import { isYear, opensCopyright, sentencesOf } from './matching/sentences.js';
import { plain, typed, type Word, wordSet, wordsOf } from './matching/words.js';

const FILLER =
  wordSet(`copyright c © spdx filecopyrighttext by the and of all rights reserved present inc llc ltd gmbh co corp
  corporation pbc author authors contributors other its affiliates project team pack`);
const BLANK = /^(?:year|yyyy|name|fullname|owner|holders?|dates|your|here|organization)$/;

/** The copyright statements among these words, leaving out templates that were never filled in. */
export function copyrightLines(words: readonly Word[]): Word[][] {
  return sentencesOf(words).flatMap((sentence) => {
    const start = sentence.slice(0, 12).findIndex((_, at) => opensCopyright(sentence, at));
    const line = start === -1 || sentence.length > 60 ? [] : sentence.slice(start);
    const isTemplate = /^(?:\S+ ){1,2}(?:year|yyyy|dates|19yy|19xx) /.test(plain(line)) && !line.some(isYear);
    return !isTemplate && nameWords(line).some((word) => !BLANK.test(word)) ? [line] : [];
  });
}

export function nameWords(words: readonly Word[]): string[] {
  return words
    .filter((word) => !(word.soft || FILLER.has(word.text) || /^\d+$/.test(word.text)))
    .map((word) => word.text);
}

/** The line as typed, with the brackets that its last word left open. */
export function shownLine(line: readonly Word[]): string {
  const text = (line[0]?.text === 'c' ? '(' : '') + typed(line);
  const closers: string[] = [];
  for (const mark of text.match(/[()<>[\]"]/g) ?? []) {
    if (mark === closers.at(-1)) closers.pop();
    else closers.push(')>]"'.charAt('(<["'.indexOf(mark)));
  }
  return text + closers.reverse().join('');
}

/** Whether every holder of a copyright statement is one of the known ones, whatever the years and the wording. */
export function isHeldBy(copyright: string, known: readonly string[]): boolean {
  const knownNames = known.flatMap((holder) => holder.split('; ')).map((holder) => nameWords(wordsOf(holder)));
  return copyright.split('; ').every((line) => {
    const names = nameWords(wordsOf(line.replace(/\([^()]{2,}\)/g, '')));
    return knownNames.some((holder) => names.every((name) => holder.includes(name)));
  });
}
