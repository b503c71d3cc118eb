import { isYear, opensCopyright, sentencesOf } from './sentences.js';
import { chunksOf, plain, typed, type Word, wordSet, wordsOf } from './words.js';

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

/** Words that are a name whatever they mean: a holder on record after a copyright mark, and the X of "the X authors". */
export function creditedWords(words: readonly Word[], holders: readonly string[]): Word[] {
  const marks = words.flatMap((_, at) => (opensCopyright(words, at) ? [at] : []));
  let reach = 0;
  return marks.flatMap((mark) => {
    const recorded = mark < reach ? [] : words.slice(mark, endOfHolder(words, mark, namesOf(holders)));
    reach = Math.max(reach, mark + recorded.length);
    return [...recorded, ...projectName(words.slice(mark, mark + 16))];
  });
}

function isMark(word: Word): boolean {
  return /^(?:copyright|c|©)$/.test(word.text) || isYear(word);
}

/** Each beginning of a name, and whether it is a whole one, so that thousands of holders cost no more than one. */
type Names = Map<string, boolean>;

const namesByList = new WeakMap<readonly string[], Names>();

function namesOf(holders: readonly string[]): Names {
  const names: Names = namesByList.get(holders) ?? new Map();
  for (const holder of namesByList.has(holders) ? [] : holders) {
    let name = '';
    for (const { text } of wordsOf(holder)
      .filter((word) => !isMark(word))
      .slice(0, LONGEST_CREDIT)) {
      name += ` ${text}`;
      names.set(name, names.get(name) ?? false);
    }
    if (name !== '') names.set(name, true);
  }
  namesByList.set(holders, names);
  return names;
}

const LONGEST_CREDIT = 400;

/** Where the longest holder's name that stands here ends, whatever the years. */
function endOfHolder(words: readonly Word[], from: number, names: Names): number {
  let [name, end] = ['', from];
  for (
    let at = from;
    at < Math.min(words.length, from + LONGEST_CREDIT) && (name === '' ? names.size > 0 : names.has(name));
    at++
  ) {
    const word = words[at] as Word;
    if (!isMark(word)) name += ` ${word.text}`;
    if (!isMark(word) && names.get(name)) end = at + 1;
  }
  return end;
}

function projectName(statement: readonly Word[]): Word[] {
  const isProject = (_: Word[], at: number, all: Word[][]): boolean =>
    all[at - 1]?.[0]?.text === 'the' &&
    /^(?:authors|contributors|developers|maintainers|team|project|pack)$/.test(all[at + 1]?.[0]?.text ?? '');
  return chunksOf(statement).find(isProject) ?? [];
}
