import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Prefilter } from '../../src/scrub/prefilter.js';
import { LONG_RUN, WINDOW_BYTES } from '../../src/scrub/sweep.js';

const CHARACTERS = fc.constantFrom(...'abAB05_-@ .\n"\xe2\x80');
const piece = (minLength, maxLength) => fc.string({ unit: CHARACTERS, minLength, maxLength });
const run = fc.string({ unit: fc.constantFrom(...'aB5_'), minLength: LONG_RUN - 3, maxLength: LONG_RUN + 6 });
const folded = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

function foundByPrefilter(text, triggers) {
  const found = [];
  const note = (_, at, trigger) => void found.push(`${at} ${trigger}`);
  new Prefilter([{ triggers, check: note }], note).run(
    Buffer.from(text, 'latin1'),
    [{ start: 0, end: text.length }],
    {},
    () => false,
  );
  return found.sort();
}

function foundBySearch(text, triggers) {
  const plain = folded(text);
  const found = Array.from(text.matchAll(new RegExp(`[\\w+/-]{${LONG_RUN},}`, 'g')), ({ index }) => `${index} `);
  for (const trigger of triggers) {
    for (let at = plain.indexOf(folded(trigger)); at !== -1; at = plain.indexOf(folded(trigger), at + 1))
      found.push(`${at} ${trigger}`);
  }
  return found.sort();
}

test('the prefilter finds each trigger and each long run once, at any offset and across its blocks', () => {
  const triggers = fc.uniqueArray(piece(1, 7), { minLength: 1, maxLength: 5 });
  const margin = fc.oneof(fc.nat(4), fc.integer({ min: WINDOW_BYTES - 80, max: WINDOW_BYTES }));
  const property = fc.property(
    triggers,
    margin,
    fc.array(fc.oneof(fc.nat(), run, piece(0, 5))),
    (all, width, parts) => {
      const text =
        ';'.repeat(width) + parts.map((part) => (typeof part === 'number' ? all[part % all.length] : part)).join('');
      expect(foundByPrefilter(text, all)).toEqual(foundBySearch(text, all));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
