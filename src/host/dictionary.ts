import type { ByteSource } from '../core/bytes.js';
import { memoized } from '../core/memoized.js';
import { fileSource } from './files.js';
import { dependencyPath } from './installation.js';

const WINDOW = 4096;
let list: ByteSource | undefined;

export const isEnglishWord: (lowerCaseWord: string) => boolean = memoized(isListed);

/**
 * Does a binary search of the sorted word list on disk. Reading all 270,000 lines would take longer than checking a
 * small pack.
 */
function isListed(lowerCaseWord: string): boolean {
  list ??= fileSource(dependencyPath('word-list', 'words.txt'));
  let [low, high] = [0, list.length];
  while (high - low > WINDOW) {
    const middle = (low + high) >> 1;
    const [, word = ''] = list
      .subarray(middle, middle + 128)
      .toString('latin1')
      .split('\n', 2);
    if (word <= lowerCaseWord) low = middle;
    else high = middle;
  }
  // The search includes a margin on both sides, because a few words in the list are out of order.
  return list.subarray(Math.max(0, low - WINDOW), low + 2 * WINDOW).includes(`\n${lowerCaseWord}\n`);
}
