import { expect, test } from 'vitest';
import { choicesOf, normalizeLicense } from '../../src/license/expression.js';
import { LISTED } from './texts.js';

test.each([
  ['mit or isc', 'MIT OR ISC'],
  ['( MIT  Or\tApache-2.0 )', 'MIT OR Apache-2.0'],
  ['Apache 2.0', 'Apache-2.0'],
  ['gpl-2.0+ with classpath-exception-2.0', 'GPL-2.0-or-later WITH Classpath-exception-2.0'],
  ['isc and (mit or 0bsd)', 'ISC AND (MIT OR 0BSD)'],
])('"%s" reads as %s', (typed, expression) => {
  expect(normalizeLicense(typed)).toBe(expression);
});

test.each(['BSD', 'MIT OR', 'MIT ISC', '(MIT OR ISC', 'MIT WITH ISC', 'MIT/ISC', ''])(
  '"%s" is no expression',
  (typed) => {
    expect(normalizeLicense(typed)).toBeUndefined();
  },
);

test('AND binds more tightly than OR', () => {
  expect(choicesOf('MIT OR ISC AND LicenseRef-own')).toEqual([['MIT'], ['ISC', 'LicenseRef-own']]);
});

test('an expression whose choices multiply without bound is refused', () => {
  expect(normalizeLicense(Array(50).fill('(MIT OR ISC)').join(' AND '))).toBeUndefined();
});

// The parser has its own copy of the list, and an id that it lacked would escape every policy.
test('the parser knows every listed id', () => {
  const ids = Object.keys(LISTED).map((id) => normalizeLicense(id) ?? id);
  expect(ids.filter((id) => choicesOf(id)[0]?.[0] !== id)).toEqual([]);
});
