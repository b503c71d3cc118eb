import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Literals } from '../../src/core/literals.js';

const word = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom('a', 'b'), minLength, maxLength });

test('finds what a pattern of the same literals finds', () => {
  fc.assert(
    fc.property(fc.array(word(4, 8), { minLength: 1, maxLength: 4 }), word(0, 60), (literals, text) => {
      const matches = text.matchAll(new RegExp(literals.join('|'), 'g'));
      expect([...new Literals(literals).findAll(Buffer.from(text))]).toEqual(
        Array.from(matches, ({ 0: literal, index: offset }) => ({ literal, offset })),
      );
    }),
    { numRuns: 500 },
  );
});

test('refuses a literal that could lie between two samples', () => {
  expect(() => new Literals(['abc'])).toThrow('too short');
});
