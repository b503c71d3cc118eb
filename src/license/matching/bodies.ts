import { type Alignment, align, alignFromWithin, type Found, type Hunk, nextOpening } from './align.js';
import type { Candidate } from './candidates.js';
import { mayBeTerm } from './term-words.js';
import { isCapitalised, LIST_NUMBER, type Word, wordSet } from './words.js';

/** The terms of one listed licence, found in a text. */
export interface Body extends Alignment {
  listed: Candidate;
  /** The differences from the listed text that alter its terms. The other `hunks` are harmless. */
  changes: Hunk[];
}

/** Limits the work, so that the time stays linear for a text that repeats a licence's opening words many times. */
const MOST_FALSE_STARTS = 30;
const MOST_ALONE = 3;

/**
 * Gives the possible readings of a text, in the order to try them. First come single unaltered licences, whose appendix
 * may quote others. Last comes the best series of licences that do not overlap. In a tie, the earlier candidate wins.
 */
export function readings(candidates: readonly Candidate[], found: Found): Body[][] {
  const ranked = candidates.flatMap((listed) => occurrences(listed, found)).sort((a, b) => score(b) - score(a));
  const taken = new Uint8Array(found.words.length);
  const chosen = ranked.filter(
    ({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end),
  );
  const intact = ranked.length > 1 ? ranked.filter(({ changes }) => changes.length === 0).slice(0, MOST_ALONE) : [];
  return chosen.length === 0 ? [] : [...intact.map((body) => [body]), chosen.sort((a, b) => a.start - b.start)];
}

/** Ranks a match by its equal words. An unaltered licence gets a bonus, and fewer differences break a tie. */
function score({ equal, changes, hunks }: Body): number {
  const changed = changes.reduce((sum, { from, to, start, end }) => sum + (to - from) + (end - start), 0);
  return (changed === 0 ? equal * 1.2 : equal - changed) - hunks.length / 100;
}

/** Each place where the text has at least half of this licence's words, in order. */
function occurrences(listed: Candidate, found: Found): Body[] {
  if (found.words.length * 2 < listed.body.length) return [];
  const bodies: Body[] = [];
  const judged = (alignment: Alignment): Body => ({
    ...alignment,
    listed,
    changes: alignment.hunks.filter((hunk) => !isHarmless(hunk, listed, found)),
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

const LONGEST_NAME = 16;

/**
 * Whether a difference leaves the terms unchanged: numbering, spacing, a heading, a known variant or a party's name.
 */
function isHarmless(hunk: Hunk, listed: Candidate, found: Found): boolean {
  const removed = listed.body.slice(hunk.from, hunk.to).filter((_, at) => !listed.soft.includes(hunk.from + at));
  const added = found.words.slice(hunk.start, hunk.end).filter((word) => !word.soft);
  const addedTexts = added.map((word) => word.text);
  const wording = `${listed.body[hunk.from - 1]}: ${removed.join(' ')} > ${addedTexts.join(' ')}`;
  const isRenumbered =
    added.length === 0 && removed.length === hunk.end - hunk.start && removed.every((text) => LIST_NUMBER.test(text));
  return (
    isRenumbered ||
    isOtherHeading(hunk, added, listed, found) ||
    removed.join('') === addedTexts.join('') ||
    listed.variants.includes(wording) ||
    (listed.slots.some(([from, to]) => from <= hunk.from && hunk.to <= to) && isParty(added, removed))
  );
}

const HEADING = wordSet(`terms and conditions of preamble definitions section license grant permission notice copyright
  disclaimer warranty liability limitation end`);

/** Copies in Markdown often drop the listed headings, or add simple ones of their own. */
function isOtherHeading({ from, to, end }: Hunk, added: readonly Word[], listed: Candidate, found: Found): boolean {
  const isHeading = (at: number): boolean => listed.headings.includes(at) || listed.soft.includes(at);
  const isMarked = /\n *(?:#|\*\*)/.test(added[0]?.gap ?? '\n#') && found.words[end]?.gap.includes('\n') !== false;
  const dropsOnlyHeadings = isMarked && listed.body.slice(from, to).every((_, at) => isHeading(from + at));
  return dropsOnlyHeadings && added.every(({ text }) => HEADING.has(text));
}

/** What a licence calls its own parties, and what may join their names. */
const PARTY = wordSet(`the a an any its his her their this other of or and nor s author authors copyright holder holders
  owner owners contributor contributors project name names organization company above listed inc limited software`);

/** Whether the words that fill a licence's blank for a name are only a name, and set no term. */
function isParty(added: readonly Word[], removed: readonly string[]): boolean {
  const isVerb = (text: string): boolean => text.startsWith('disclaim');
  if (added.length > LONGEST_NAME || removed.some(isVerb) !== added.some((word) => isVerb(word.text))) return false;
  const isName = (word: Word): boolean =>
    removed.length > 0 && (isCapitalised(word) || added.length <= 3) && !mayBeTerm(word);
  return added.every((word) => PARTY.has(word.text) || isVerb(word.text) || isName(word));
}
