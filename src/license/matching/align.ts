import { groupBy } from '../../core/groups.js';
import { memoizedFor } from '../../core/memoized.js';
import type { Candidate } from './candidates.js';
import type { Word } from './words.js';

/** Where two word lists differ: `listed[from, to)` became `found[start, end)`. */
export interface Hunk {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** One occurrence of a listed text in `found[start, end)`. Every word outside the hunks is equal. */
export interface Alignment {
  start: number;
  end: number;
  equal: number;
  hunks: Hunk[];
}

type Words = readonly string[];
type Listed = Pick<Candidate, 'body' | 'slots' | 'soft'>;

export interface Found {
  words: readonly Word[];
  texts: Words;
}

/** This many equal words in a row show that two texts are back in step. */
const ANCHOR = 3;
const LONGEST_INSERTION = 400;
const LONGEST_SLOT = 24;

/**
 * Compares a listed licence with a text, word by word, from a point where they agree. The list of differences is always
 * correct, but it may not be the shortest possible.
 */
export function align(reference: Listed, found: Found, from: number, start: number): Alignment {
  const [listed, texts] = [reference.body, found.texts];
  const hunks: Hunk[] = from > 0 ? [{ from: 0, to: from, start, end: start }] : [];
  let [i, j, equal] = [from, start, 0];
  while (i < listed.length) {
    if (listed[i] === texts[j]) {
      i++;
      j++;
      equal++;
    } else {
      const hunk =
        listNumber(reference, found, i, j) ??
        restOfSlot(reference, found, i, j) ??
        nextInStep(listed, texts, i, j) ??
        ending(listed, texts, i, j);
      hunks.push(hunk);
      [i, j] = [hunk.to, hunk.end];
    }
  }
  return { start, end: j, equal, hunks };
}

function listNumber({ soft }: Listed, { words }: Found, from: number, start: number): Hunk | undefined {
  return soft.includes(from) ? { from, to: from + 1, start, end: words[start]?.soft ? start + 1 : start } : undefined;
}

/**
 * Skips a name that was filled in. It ends at the words that follow its slot, or at the full stop if the slot is last.
 */
function restOfSlot({ body, slots }: Listed, { words, texts }: Found, from: number, start: number): Hunk | undefined {
  let to = slots.find((slot) => slot[0] <= from && from < slot[1])?.[1];
  if (to === undefined) return undefined;
  for (let end = start; end <= Math.min(start + LONGEST_SLOT, texts.length); end++) {
    const isPast =
      to === body.length ? /\.|\n\s*\n/.test(words[end]?.gap ?? '.') : anchorAt(texts, end) === anchorAt(body, to);
    if (!isPast) continue;
    while (to > from && end > start && body[to - 1] === texts[end - 1]) [to, end] = [to - 1, end - 1];
    return { from, to, start, end };
  }
  return undefined;
}

function nextInStep(listed: Words, found: Words, from: number, start: number): Hunk | undefined {
  let best: Hunk | undefined;
  let least = Infinity;
  for (let skipped = 0; skipped < Math.min(least, LONGEST_INSERTION, found.length - start); skipped++) {
    const to = anchorsOf(listed)
      .get(anchorAt(found, start + skipped))
      ?.find((at) => at >= from);
    if (to === undefined || skipped + to - from >= least) continue;
    least = skipped + to - from;
    best = { from, to, start, end: start + skipped };
  }
  return best;
}

/** Handles the last difference, where too few words are left to get back in step or the text ends early. */
function ending(listed: Words, found: Words, from: number, start: number): Hunk {
  const to = listed.length - 1;
  const last = to - from < ANCHOR ? found.slice(start, start + 12).indexOf(listed[to] as string) : -1;
  return last === -1 ? { from, to: to + 1, start, end: start } : { from, to, start, end: start + last };
}

function anchorAt(words: Words, at: number): string {
  return `${words[at]} ${words[at + 1]} ${words[at + 2]}`;
}

const anchorsOf = memoizedFor((listed: Words) =>
  groupBy(listed.slice(ANCHOR - 1).keys(), (at) => anchorAt(listed, at)),
);

/** The next place where the listed text's opening words occur, or -1. */
export function nextOpening(listed: Words, found: Words, from: number): number {
  let at = found.indexOf(listed[0] as string, from);
  while (at !== -1 && anchorAt(found, at) !== anchorAt(listed, 0)) at = found.indexOf(listed[0] as string, at + 1);
  return at;
}

/** Aligns a text whose opening words were changed, starting from the first long run of words that both texts share. */
export function alignFromWithin(listed: Listed, found: Found): Alignment | undefined {
  const [{ body }, { texts }] = [listed, found];
  for (let start = 0; start < texts.length; start++) {
    const places = anchorsOf(body).get(anchorAt(texts, start));
    const from = places?.find((at) => anchorAt(body, at + ANCHOR) === anchorAt(texts, start + ANCHOR));
    if (from !== undefined) return align(listed, found, from, start);
  }
  return undefined;
}
