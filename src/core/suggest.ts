import { closest, distance } from 'fastest-levenshtein';

/** The known word of which `typed` is most likely a misspelling, if any is close enough. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || typed.length > 200) return undefined;
  const best = closest(typed.toLowerCase(), known);
  return distance(typed.toLowerCase(), best.toLowerCase()) <= Math.max(2, typed.length / 3) ? best : undefined;
}

/** Returns a suggestion to append to a message, or "" if no known word is close enough. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const best = nearest(typed, known);
  return best === undefined ? '' : `; did you mean "${best}"?`;
}
