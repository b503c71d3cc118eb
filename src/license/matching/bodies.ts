import { type Alignment, align, alignFromWithin, type Hunk, nextOpening } from './align.js';
import type { Candidate } from './candidates.js';
import { type Compared, realChanges } from './changes.js';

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
