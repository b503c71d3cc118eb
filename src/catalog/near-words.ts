import { distance } from 'fastest-levenshtein';
import { closeStems } from './meanings.js';
import { stem } from './words.js';

/**
 * Tells whether a word all but matches one of a query's. A few letter triples in common are chance; a synonym, a word
 * within a word, a shared start or a slip is not.
 */
export function nearTest(queryWords: readonly string[]): (word: string) => boolean {
  const synonyms = new Set(queryWords.flatMap((word) => closeStems(stem(word))));
  const long = [...new Set(queryWords)].filter((word) => word.length >= 4);
  return (word) => synonyms.has(stem(word)) || (word.length >= 4 && long.some((other) => isSpeltAlike(word, other)));
}

function isSpeltAlike(a: string, b: string): boolean {
  if (a.includes(b) || b.includes(a)) return true;
  if (a[0] !== b[0] || Math.min(a.length, b.length) < 5) return false;
  return a.startsWith(b.slice(0, 5)) || distance(a, b) <= (a.length < 8 ? 1 : 2);
}
