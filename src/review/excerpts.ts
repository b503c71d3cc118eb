import type { Finding } from '../core/finding.js';

export type Place = Pick<Finding, 'line' | 'column'>;

/** A part of a text, and the line and column at which it starts. */
export interface Range {
  start: number;
  end: number;
  line: number;
  column: number;
}

export const LONGEST_PREVIEW: number = 256 * 1024;
const MOST_LINES = 20_000;
const LINES_AROUND = 5;
const CHARACTERS_AROUND = 1000;
const LONGEST_SENTENCE = 600;

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}

/** The offset at which the preview of a long text ends. It is the end of a line, unless the line is very long. */
export function cutAt(text: string): number {
  // Most texts are too short to have too many lines, so theirs are not counted.
  if (text.length <= MOST_LINES) return text.length;
  const most = Math.min(LONGEST_PREVIEW, lineStarts(text)[MOST_LINES] ?? Infinity);
  if (text.length <= most) return text.length;
  const lineStart = text.lastIndexOf('\n', most - 1) + 1;
  return lineStart > most / 2 ? lineStart : most;
}

function offsetOf(text: string, starts: readonly number[], { line, column }: Place): number {
  const index = (line ?? 1) - 1;
  return Math.min((starts[index] ?? text.length) + (column ?? 1) - 1, starts[index + 1] ?? text.length);
}

/**
 * The parts of a file that the review page shows: the text up to `headEnd`, and the lines around each place, such as a
 * finding's. They are sorted and merged.
 */
export function keptRanges(text: string, headEnd: number, places: readonly Place[]): Range[] {
  const ranges: Range[] = headEnd > 0 ? [{ start: 0, end: headEnd, line: 1, column: 1 }] : [];
  if (ranges[0]?.end === text.length) return ranges;
  const starts = lineStarts(text);
  const around = places.map((place): Range => {
    const [offset, index] = [offsetOf(text, starts, place), Math.min(place.line ?? 1, starts.length) - 1];
    let first = Math.max(0, index - LINES_AROUND);
    const start = Math.max(starts[first] as number, offset - CHARACTERS_AROUND);
    while (first < index && (starts[first + 1] as number) <= start) first++;
    const end = Math.min(starts[index + LINES_AROUND + 1] ?? text.length, offset + CHARACTERS_AROUND);
    return { start, end, line: first + 1, column: start - (starts[first] as number) + 1 };
  });
  for (const range of around.sort((a, b) => a.start - b.start)) {
    const last = ranges.at(-1);
    if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
    else ranges.push(range);
  }
  return ranges;
}

/** For each place, the range from there to the end of its sentence. */
export function sentencesAt(text: string, places: readonly Place[]): Range[] {
  const starts = places.length > 0 ? lineStarts(text) : [];
  return places.map((place) => sentenceAt(text, starts, place));
}

function sentenceAt(text: string, starts: readonly number[], place: Place): Range {
  const start = offsetOf(text, starts, place);
  const rest = text.slice(start, start + LONGEST_SENTENCE);
  const [words = ''] = /^[\s\S]*?(?:\.(?=\s|$)|。|(?<!:\s{0,3})(?=\r?\n\r?\n)|$)/.exec(rest) ?? [];
  return { start, end: start + words.length, line: place.line ?? 1, column: place.column ?? 1 };
}
