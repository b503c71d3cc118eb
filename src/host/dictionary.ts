import type { ByteSource } from '../core/bytes.js';
import { memoized } from '../core/memoized.js';
import { fileSource } from './files.js';
import { dependencyPath } from './installation.js';

const WINDOW = 4096;
let list: ByteSource | undefined;

export const isEnglishWord: (lowerCaseWord: string) => boolean = memoized(isListed);

/** Bisects the sorted list on disk: reading its 270,000 lines would cost more than the checks of a small pack. */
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
  // The margins cover the few words that are listed out of order.
  return list.subarray(Math.max(0, low - WINDOW), low + 2 * WINDOW).includes(`\n${lowerCaseWord}\n`);
}
