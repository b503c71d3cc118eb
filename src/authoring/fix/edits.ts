export interface Range {
  start: number;
  end: number;
}

/** New text for a range. A list of edits is always sorted by position, and its edits never overlap. */
export interface Edit extends Range {
  text: string;
}

/**
 * Applies the edits and returns the whole text. If `part` is given, only that part is returned, and it must contain all
 * the edits.
 */
export function applyEdits(text: string, edits: readonly Edit[], part: Range = { start: 0, end: text.length }): string {
  let result = '';
  let copied = part.start;
  for (const edit of edits) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied, part.end);
}

/**
 * Sorts the ranges and drops overlaps. The range that starts first wins, then the longer, then the one listed first.
 */
export function withoutOverlaps<T extends Range>(ranges: readonly T[]): T[] {
  let reached = 0;
  return ranges
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

/** Returns a function that finds the first of these sorted ranges to end after an offset. Offsets must not decrease. */
export function rangeCursor<T extends Range>(ranges: readonly T[]): (offset: number) => T | undefined {
  let next = 0;
  return (offset) => {
    while ((ranges[next]?.end ?? Infinity) <= offset) next++;
    return ranges[next];
  };
}
