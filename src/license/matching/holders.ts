import { isYear, opensCopyright, sentencesOf } from './sentences.js';
import { DESCRIPTIVE, isOperative } from './vocabulary.js';
import { chunksOf, clausesOf, isCapitalised, isLowerCase, plain, typed, type Word, wordSet, wordsOf } from './words.js';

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

const COLLECTIVE = wordSet('authors contributors developers maintainers team project pack');
const ORGANIZATION = wordSet(`inc llc ltd limited gmbh corp corporation co company collective foundation society
  association group lab labs studio institute university college cooperative alliance council center centre club
  bv bvba nv ab ag kg ug oy aps sarl sas srl sl plc pty`);
const PARTICLES = wordSet('van von der den de del della di da du la le dos bin al et aka dba for');
const ALSO_NAMES = wordSet('may will can don max you price ask sa t research school education business');
const MOST_LOWER_CASE = 4;

/** Capitals do not make these part of a person's name. */
const NEVER_PERSONAL = / (?:use|usage|purposes?|you \S+|permission|fee|pay|if|without|rights reserved|non|no) /;

/** The words of a copyright statement that name its holders. It stops at the first clause that says something else. */
export function holderWords(sentence: readonly Word[]): Word[] {
  const start = sentence.findIndex((_, at) => opensCopyright(sentence, at));
  const reserved = sentence.findIndex(({ text }, at) => text === 'with' && sentence[at + 1]?.text === 'reserved');
  const names: Word[][] = [];
  let isFirst = true;
  for (const clause of start === -1 ? [] : clausesOf(sentence.slice(start, reserved === -1 ? undefined : reserved))) {
    if (!isHolder(clause, isFirst)) break;
    names.push(clause);
    isFirst &&= !clause.some(isUnknownWord);
  }
  return names.flat();
}

function isUnknownWord({ soft, text }: Word): boolean {
  return !(soft || DESCRIPTIVE.has(text) || PARTICLES.has(text) || ORGANIZATION.has(text) || /^\d+$/.test(text));
}

/** "Theresa May", "Evan You" and "Acme Research" hold copyrights. */
function isAlsoName(word: Word, clause: readonly Word[]): boolean {
  return isCapitalised(word) && clause.length > 1 && ALSO_NAMES.has(word.text);
}

function isHolder(clause: readonly Word[], isFirst: boolean): boolean {
  const chunks = chunksOf(clause).filter((chunk) => chunk.some(isUnknownWord));
  const lowerCase = chunks.filter((chunk) => chunk.every(isLowerCase)).length;
  const last = clause.at(-1)?.text ?? '';
  if ((ORGANIZATION.has(last) || COLLECTIVE.has(last)) && lowerCase <= 2) return true;
  if (NEVER_PERSONAL.test(` ${plain(clause)} `)) return false;
  if (isFirst) return lowerCase <= (lowerCase === chunks.length ? MOST_LOWER_CASE : 1);
  if (clause.some((word) => isOperative(word.text) && !isAlsoName(word, clause))) return false;
  if (clause.some(({ text }) => text === 'license')) return false;
  if (clause.some((word) => /^\d+$/.test(word.text) && !isYear(word) && word.gap.includes(' '))) return false;
  // A handle or a domain may follow a name; two words in lower case are a phrase.
  const isSource = clause.some(({ text }) => text === 'from');
  return (
    lowerCase === 0 ||
    chunksOf(clause).length === 1 ||
    (lowerCase === 1 && (isSource || clause.some(({ soft }) => soft)))
  );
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

/** Names as a tree of their words, so that thousands of holders cost no more than one. */
interface Names {
  next: Map<string, Names>;
  isWhole: boolean;
}

const namesByList = new WeakMap<readonly string[], Names>();

function namesOf(holders: readonly string[]): Names {
  const known = namesByList.get(holders);
  if (known) return known;
  const root: Names = { next: new Map(), isWhole: false };
  for (const holder of holders) {
    let node = root;
    for (const { text } of wordsOf(holder).filter((word) => !isMark(word))) {
      if (!node.next.has(text)) node.next.set(text, { next: new Map(), isWhole: false });
      node = node.next.get(text) as Names;
    }
    node.isWhole = node !== root;
  }
  namesByList.set(holders, root);
  return root;
}

const LONGEST_CREDIT = 400;

/** Where the longest holder's name that stands here ends, whatever the years. */
function endOfHolder(words: readonly Word[], from: number, names: Names): number {
  let node: Names | undefined = names;
  let end = from;
  for (let at = from; node?.next.size && at < Math.min(words.length, from + LONGEST_CREDIT); at++) {
    const word = words[at] as Word;
    if (isMark(word)) continue;
    node = node.next.get(word.text);
    if (node?.isWhole) end = at + 1;
  }
  return end;
}

function projectName(statement: readonly Word[]): Word[] {
  const isProject = (_: Word[], at: number, all: Word[][]): boolean =>
    all[at - 1]?.[0]?.text === 'the' && COLLECTIVE.has(all[at + 1]?.[0]?.text ?? '');
  return chunksOf(statement).find(isProject) ?? [];
}
