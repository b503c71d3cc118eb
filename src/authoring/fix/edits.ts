export interface Range {
  start: number;
  end: number;
}

/** New text for a range. Lists of edits are in order, and never overlap. */
export interface Edit extends Range {
  text: string;
}

/** Applies the edits to the whole text, or to the one part of it that holds them. */
export function applyEdits(text: string, edits: readonly Edit[], part: Range = { start: 0, end: text.length }): string {
  let result = '';
  let copied = part.start;
  for (const edit of edits) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied, part.end);
}

/** Of two that overlap, the one that starts first stays, then the longer, then the one listed first. */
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

/** Finds the first of these ordered ranges to end after an offset. Ask with rising offsets. */
export function rangeCursor<T extends Range>(ranges: readonly T[]): (offset: number) => T | undefined {
  let next = 0;
  return (offset) => {
    while ((ranges[next]?.end ?? Infinity) <= offset) next++;
    return ranges[next];
  };
}
