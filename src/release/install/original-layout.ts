import { diffArrays } from 'diff';

/** The limit on differing lines. The time that a comparison takes grows with the square of their number. */
const MOST_DIFFERENCES = 2000;

/** Lines of the original, and how many lines the YAML library prints for them. */
interface Piece {
  typed: string[];
  printed: number;
}

/**
 * Returns the original text with only the edited lines replaced, because the YAML library changes indentation and
 * spaces all over a file when it prints it. `unedited` is what the library prints when nothing is edited. The caller
 * must check the result, since new lines may not fit the original's indentation.
 */
export function inOriginalLayout(original: string, unedited: string, edited: string): string | undefined {
  const [typed, printed, wanted] = [original.split('\n'), unedited.split('\n'), edited.split('\n')];
  const pieces = piecesOf(typed, printed);
  const changes = diffArrays(printed, wanted, { maxEditLength: MOST_DIFFERENCES });
  if (!pieces || !changes) return undefined;

  // For each printed line: whether it stays, and the new lines that come before it.
  const [stays, before]: [boolean[], Map<number, string[]>] = [[], new Map()];
  for (const { added, removed, value } of changes) {
    if (added) before.set(stays.length, value);
    else for (const _ of value) stays.push(!removed);
  }
  let start = 0;
  const lines = pieces.flatMap((piece) => {
    const places = Array.from({ length: piece.printed }, () => start++);
    const isIntact = places.every((place, index) => stays[place] && (index === 0 || !before.has(place)));
    if (isIntact) return [...(before.get(places[0] ?? -1) ?? []), ...piece.typed];
    return places.flatMap((place) => [...(before.get(place) ?? []), ...(stays[place] ? [printed[place]] : [])]);
  });
  return [...lines, ...(before.get(start) ?? [])].join('\n');
}

/** Lines that differ only in spaces match one to one. Each run of other lines is one piece. */
function piecesOf(typed: readonly string[], printed: readonly string[]): Piece[] | undefined {
  const withoutSpaces = (lines: readonly string[]): string[] => lines.map((line) => line.replace(/\s+/g, ''));
  const changes = diffArrays(withoutSpaces(typed), withoutSpaces(printed), { maxEditLength: MOST_DIFFERENCES });
  const pieces: Piece[] = [];
  let next = 0;
  for (const [index, { added, removed, count }] of changes?.entries() ?? []) {
    const lines = added ? [] : typed.slice(next, next + count);
    next += lines.length;
    if (removed) pieces.push({ typed: lines, printed: 0 });
    else if (added)
      pieces.push({ typed: (changes?.[index - 1]?.removed && pieces.pop()?.typed) || [], printed: count });
    else for (const line of lines) pieces.push({ typed: [line], printed: 1 });
  }
  return changes && pieces;
}
