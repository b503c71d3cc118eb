import { groupBy } from '../../core/groups.js';
import type { Range } from './edits.js';
import { placeholdersIn, type Replacement } from './placeholders.js';
import type { Place } from './places.js';

const CONTEXT_LENGTH = 24;

/**
 * Groups sorted ranges by the few characters on each side of them, stopping at the next range or the end of the line.
 */
function bySurroundings<T extends Range>(text: string, ranges: readonly T[]): Map<string, T[]> {
  const indexOf = new Map(ranges.map((range, at) => [range, at]));
  return groupBy(ranges, (range) => {
    const at = indexOf.get(range) as number;
    const before = text.slice(Math.max(ranges[at - 1]?.end ?? 0, range.start - 2 * CONTEXT_LENGTH), range.start);
    const after = text.slice(range.end, Math.min(ranges[at + 1]?.start ?? Infinity, range.end + CONTEXT_LENGTH));
    // The range of a link's placeholder does not include "https://", so the scheme is ignored on both sides.
    const head = before.replace(/^.*\n|https:\/\/$/gs, '').slice(-CONTEXT_LENGTH);
    return `${head}\n${after.replace(/[\r\n].*/s, '')}`;
  });
}

/**
 * Finds the private values in `text` that already have a placeholder in `copy`, the pack's earlier copy of the same
 * file, so that a sync can give them the same one again. `places` are the ranges where the scrub found a value. They
 * are matched by the text around them. There is no record of which value got which placeholder, because such a record
 * would let someone test guesses at the value.
 */
export function replacedEarlier(text: string, places: readonly Place[], copy: string): (Place & Replacement)[] {
  const inCopy = bySurroundings(copy, placeholdersIn(copy));
  const valueAt = ({ start, end }: Range): string => text.slice(start, end);
  return [...bySurroundings(text, places)].flatMap(([surroundings, alike]) => {
    const found = inCopy.get(surroundings);
    if (found?.length !== alike.length) return [];
    return alike.map((place, at) => {
      const { start, end } = found[at] as Range;
      return { ...place, value: valueAt(place), placeholder: copy.slice(start, end) };
    });
  });
}
