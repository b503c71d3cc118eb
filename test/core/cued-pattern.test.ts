import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CuedPattern } from '../../src/core/cued-pattern.js';

const SOURCE = '(?<!x)(?:a{0,3}bb|ca)a*';
const pattern = new CuedPattern(new RegExp(SOURCE, 'y'), [
  [/bb/g, 3],
  [/c/g, 0],
]);
const places = (matches: Iterable<RegExpExecArray>) => Array.from(matches, ({ 0: text, index }) => [index, text]);

test('finds what a global search finds', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'aabbcx', 'z'.repeat(33)), maxLength: 60, size: 'max' }),
      (text) => {
        expect(places(pattern.matchesIn({ text }))).toEqual(places(text.matchAll(new RegExp(SOURCE, 'g'))));
      },
    ),
    { numRuns: 500 },
  );
});

test('does not read the text if the original has no cue', () => {
  const searched = {
    original: 'aaab',
    get text(): string {
      throw new Error('read');
    },
  };
  expect(pattern.matchesIn(searched)).toEqual([]);
});
