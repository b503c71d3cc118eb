import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonFaultOffset } from '../../src/contracts/json-fault.js';

// "^" marks where the fault is, and is not part of the text.
test.each([
  '{"a": 1,^}',
  '{"a" ^1}',
  '[1 ^2]',
  '[0^1]',
  '[1.^e3]',
  '[tru^]',
  '["a\\^x"]',
  '["a^\nb"]',
  '[[1]^}',
  '{} ^x',
  '{"a": [^\n',
])('finds the fault in %j', (marked) => {
  expect(jsonFaultOffset(marked.replace('^', ''))).toBe(marked.indexOf('^'));
});

test('a control character put anywhere in valid JSON is the fault', () => {
  const property = fc.property(fc.json(), fc.nat(), (json, number) => {
    const at = number % (json.length + 1);
    expect(jsonFaultOffset(`${json.slice(0, at)}\x01${json.slice(at)}`)).toBe(at);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
