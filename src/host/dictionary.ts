import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { memoized } from '../core/memoized.js';

const WINDOW = 4096;
let location: string | undefined;

export const isEnglishWord: (lowerCaseWord: string) => boolean = memoized(isListed);

/** Bisects the sorted list on disk: reading its 270,000 lines would cost more than the checks of a small pack. */
function isListed(lowerCaseWord: string): boolean {
  location ??= join(dirname(createRequire(import.meta.url).resolve('word-list')), 'words.txt');
  const descriptor = openSync(location, 'r');
  try {
    let [low, high] = [0, fstatSync(descriptor).size];
    while (high - low > WINDOW) {
      const middle = (low + high) >> 1;
      if ((textAt(descriptor, middle, 128).split('\n', 2)[1] ?? '') <= lowerCaseWord) low = middle;
      else high = middle;
    }
    // The margins cover the few words that are listed out of order.
    return textAt(descriptor, Math.max(0, low - WINDOW), 3 * WINDOW).includes(`\n${lowerCaseWord}\n`);
  } finally {
    closeSync(descriptor);
  }
}

function textAt(descriptor: number, offset: number, length: number): string {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.toString('latin1', 0, readSync(descriptor, bytes, 0, length, offset));
}
