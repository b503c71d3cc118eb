import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readFrontMatter } from '../../src/core/front-matter.js';
import { readYaml } from '../../src/core/yaml.js';
import { fold } from '../../src/hermes/soul/phrase-matcher.js';

const RUNS = { seed: 5, numRuns: 300 };

test('front matter that another library wrote comes back, with its body', () => {
  const data = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), fc.oneof(fc.string(), fc.array(fc.string())), {
    noNullPrototype: true,
  });
  const roundTrip = fc.property(data, fc.string({ unit: 'binary' }), (fields, body) => {
    const read = readFrontMatter(`---\n${stringify(fields)}---\n${body}`);
    expect([read.data, read.body]).toEqual([fields, body]);
  });
  fc.assert(roundTrip, RUNS);
});

test('any text gives data or a fault on one of its lines', () => {
  const unit = fc.constantFrom(
    'a',
    ': ',
    '\n',
    '  ',
    '\t',
    '- ',
    '[',
    ']',
    '{',
    '"',
    '&x ',
    '*x',
    '!',
    '|',
    '#',
    '---',
    '? ',
  );
  const neverThrows = fc.property(fc.string({ unit, maxLength: 20 }), (text) => {
    const yaml = readYaml(text);
    expect(yaml.fault?.line ?? yaml.lineOf(['a', 0]) ?? 1).toBeLessThanOrEqual(text.split('\n').length);
  });
  fc.assert(neverThrows, { ...RUNS, numRuns: 3000 });
});

test('aliases work, but may neither loop nor multiply', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]`);
  expect(readYaml('a: &x {b: 1}\nc: {<<: *x}').value).toEqual({ a: { b: 1 }, c: { b: 1 } });
  expect(readYaml(`l0: &l0 x\n${levels.join('\n')}`).fault.reason).toContain('aliases');
  expect(readYaml('a: &x [*x]').fault.reason).toContain('aliases');
});

test('a document past the limit is refused', () => {
  expect(readYaml(`a: ${'b'.repeat(1 << 20)}`).fault.reason).toContain('1 MiB');
});

test.each(['a: *plumtree', 'a: !plumtree b', 'a: !plumtree! b', 'a: !plum^tree b'])(
  'the fault in %j quotes nothing',
  (text) => {
    expect(readYaml(text).fault.reason).not.toContain('plum');
  },
);

test('an unclosed quote is blamed on its own line', () => {
  expect(readYaml('a: 1\nb: "open\nc: 2\nd: 3\n').fault).toMatchObject({
    line: 2,
    reason: expect.stringContaining('quote'),
  });
});

test('__proto__ is a key like any other', () => {
  const { value } = readYaml('__proto__: {polluted: 1}');
  expect([Object.keys(value), value.polluted]).toEqual([['__proto__'], undefined]);
});

test('a word in a folded SOUL maps back to its place', () => {
  const noise = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\t', 'ﬁ', '…', 'e\u0301', '\u{1f373}', '\u00a0') });
  const mapsBack = fc.property(noise, noise, (before, after) => {
    const folded = fold(`${before} Word ${after}`);
    expect(folded.origin(folded.text.indexOf('word'))).toBe(before.length + 1);
  });
  fc.assert(mapsBack, RUNS);
});

test.each([
  ['a: "one\ntwo"\nb: 1', { a: 'one two', b: 1 }],
  ['a:\n  b: [\nx,\n  y\n]\n', { a: { b: ['x', 'y'] } }],
  ['a: {b: 1,\tc: 2\n}', { a: { b: 1, c: 2 } }],
])('%j reads as in PyYAML, though it is indented too little', (text, value) => {
  expect(readYaml(text).value).toEqual(value);
});

test.each(['a: b\nc: "d\n---\n"', 'a: b\n]\n', 'a: b\nc\n', 'a: b\n@c\n', 'a:\n  b: c\n d: e\n', 'a:\n\tb: c\n'])(
  'indenting does not rescue %j',
  (text) => {
    expect(readYaml(text).fault.line).toBeGreaterThan(1);
  },
);
