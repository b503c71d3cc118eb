import { diffArrays } from 'diff';
import { type Alignment, align, alignFromWithin, type Found, type Hunk, nextOpening } from './align.js';
import type { Candidate } from './candidates.js';
import { DESCRIPTIVE, isTerm, PARTY } from './vocabulary.js';
import { isCapitalised, LIST_NUMBER, type Word, wordSet } from './words.js';

/** The terms of one listed licence, found in a text. */
export interface Body extends Alignment {
  listed: Candidate;
  changes: Hunk[];
}

/** Keeps the time linear for a text that opens a licence again and again. */
const MOST_FALSE_STARTS = 30;
const MOST_ALONE = 3;

/**
 * Ways to read a text: as one intact licence, whose appendix may quote others, and last as the best series of
 * licences that do not overlap. Of equals, the earlier candidate wins.
 */
export function readings(candidates: readonly Candidate[], found: Compared): Body[][] {
  const ranked = candidates.flatMap((listed) => occurrences(listed, found)).sort((a, b) => score(b) - score(a));
  const taken = new Uint8Array(found.words.length);
  const chosen = ranked.filter(
    ({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end),
  );
  const intact = ranked.length > 1 ? ranked.filter(({ changes }) => changes.length === 0).slice(0, MOST_ALONE) : [];
  return chosen.length === 0 ? [] : [...intact.map((body) => [body]), chosen.sort((a, b) => a.start - b.start)];
}

function score({ equal, changes, hunks }: Body): number {
  const changed = changes.reduce((sum, { from, to, start, end }) => sum + (to - from) + (end - start), 0);
  return (changed === 0 ? equal * 1.2 : equal - changed) - hunks.length / 100;
}

function occurrences(listed: Candidate, found: Compared): Body[] {
  if (found.words.length * 2 < listed.body.length) return [];
  const bodies: Body[] = [];
  const judged = (alignment: Alignment): Body => ({
    ...alignment,
    listed,
    changes: realChanges(alignment.hunks, listed, found),
  });
  let falseStarts = 0;
  for (let at = nextOpening(listed.body, found.texts, 0); at !== -1 && falseStarts < MOST_FALSE_STARTS; ) {
    const body = judged(align(listed, found, 0, at));
    bodies.push(body);
    if (body.changes.length > 0) falseStarts++;
    at = nextOpening(listed.body, found.texts, body.changes.length > 0 ? at + 1 : body.end);
  }
  const within = bodies.length === 0 ? alignFromWithin(listed, found) : undefined;
  return (within ? [judged(within)] : bodies).filter(({ equal }) => equal * 2 >= listed.body.length);
}

/** A text being compared, and the words of the holders that it names. */
export interface Compared extends Found {
  holderWords: ReadonlySet<string>;
}

/** Wordings that circulate under one name: the ids, then `word before: listed words > found words`. */
const VARIANTS: readonly [RegExp, string][] = [
  [/^ISC$|^0BSD$/, 'and: or > '],
  [/^MIT$/, 'notice:  > including the next paragraph'],
  [/^MIT$/, 'otherwise: arising from > '],
  [/^MIT-0$/, 'so:  > subject to the following conditions'],
  [/^Apache-2/, 'excluding: those > any'],
  [/^Apache-2/, 'additional: liability > support'],
  [/^Apache-2/, 'work: an example is provided in the appendix below > '],
  [/^BSD-2-Clause$/, 'this: software > '],
  [/^BSD-/, 'use:  > of this software'],
  [/^CC0/, '4: a > i'],
  [/^GPL-2/, 'follow:  > gnu general public license'],
  [/./, 'copyright: c > ©'],
  [/./, 'copyright: © > c'],
];

const LONGEST_NAME = 16;
const LONGEST_REFINED = 60;

/** The hunks that change the terms: those that are more than numbering, spacing, a dropped letter or a party's name. */
function realChanges(hunks: readonly Hunk[], listed: Candidate, found: Compared): Hunk[] {
  const matters = (hunk: Hunk): boolean => !isHarmless(hunk, listed, found);
  return hunks.filter(matters).flatMap((hunk) => refine(hunk, listed, found).filter(matters));
}

function isHarmless(hunk: Hunk, listed: Candidate, found: Compared): boolean {
  const removed = listed.body.slice(hunk.from, hunk.to).filter((_, at) => !listed.soft.includes(hunk.from + at));
  const added = found.words.slice(hunk.start, hunk.end).filter((word) => !word.soft);
  const addedTexts = added.map((word) => word.text);
  const wording = `${listed.body[hunk.from - 1]}: ${removed.join(' ')} > ${addedTexts.join(' ')}`;
  const isRenumbered =
    added.length === 0 && removed.length === hunk.end - hunk.start && removed.every((text) => LIST_NUMBER.test(text));
  return (
    isRenumbered ||
    (wording.endsWith(':  > the') && listed.body[hunk.to] === 'licensor') ||
    isOtherHeading(hunk, added, listed, found) ||
    removed.join('') === addedTexts.join('') ||
    (removed.length === 1 && added.length === 1 && isTypingError(removed.join(), addedTexts.join())) ||
    VARIANTS.some(([ids, variant]) => variant === wording && ids.test(listed.id)) ||
    (listed.slots.some(([from, to]) => from <= hunk.from && hunk.to <= to) && isParty(added, removed, found))
  );
}

const HEADING = wordSet(`terms and conditions of preamble definitions section license grant permission notice copyright
  disclaimer warranty liability limitation end`);

/** Markdown copies drop the listed headings, or add plain ones of their own. */
function isOtherHeading(
  { from, to, end }: Hunk,
  added: readonly Word[],
  { headings, soft }: Candidate,
  { words }: Compared,
): boolean {
  const isListed = (at: number): boolean => headings.includes(at) || soft.includes(at);
  const isMarked = /\n *(?:#|\*\*)/.test(added[0]?.gap ?? '\n#') && words[end]?.gap.includes('\n') !== false;
  return (
    isMarked &&
    added.every(({ text }) => HEADING.has(text)) &&
    Array.from({ length: to - from }, (_, at) => from + at).every(isListed)
  );
}

/** A long word that lost one letter, other than its last: that one tells "licensee" from "license". */
function isTypingError(listed: string, found: string): boolean {
  if (!/^[a-z]{8,}$/.test(listed) || found.length !== listed.length - 1 || listed.startsWith(found)) return false;
  if (DESCRIPTIVE.has(found)) return false;
  return [...listed].some((_, at) => listed.slice(0, at) + listed.slice(at + 1) === found);
}

function isParty(added: readonly Word[], removed: readonly string[], { holderWords }: Compared): boolean {
  const isVerb = (text: string): boolean => text.startsWith('disclaim');
  if (added.length > LONGEST_NAME || removed.some(isVerb) !== added.some((word) => isVerb(word.text))) return false;
  return added.every((word) => {
    if (PARTY.has(word.text) || holderWords.has(word.text) || isVerb(word.text)) return true;
    return removed.length > 0 && !isTerm(word, false) && (isCapitalised(word) || added.length <= 3);
  });
}

/** Splits a hunk at the stray equal words inside it. */
function refine(hunk: Hunk, { body }: Candidate, { texts }: Compared): Hunk[] {
  if (Math.max(hunk.to - hunk.from, hunk.end - hunk.start) > LONGEST_REFINED) return [hunk];
  const parts: Hunk[] = [{ ...hunk, to: hunk.from, end: hunk.start }];
  for (const { added, removed, count } of diffArrays(
    body.slice(hunk.from, hunk.to),
    texts.slice(hunk.start, hunk.end),
  )) {
    const part = parts.at(-1) as Hunk;
    if (added) part.end += count;
    else if (removed) part.to += count;
    else parts.push({ from: part.to + count, to: part.to + count, start: part.end + count, end: part.end + count });
  }
  return parts;
}
