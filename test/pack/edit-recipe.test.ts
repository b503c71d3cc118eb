import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { appendToList, updateListItems } from '../../src/core/yaml-edit.js';

test('only the new lines differ, with the same indentation, BOM and line endings', () => {
  const head = '\ufeff# Mine\r\nname:   demo   # spaced\r\nvendor:\r\n- path: a   # first\r\n';
  const tail = '\r\n# The end\r\nauthors: [ A ]\r\n';
  expect(appendToList(head + tail, 'vendor', [{ path: 'b' }])).toBe(`${head}- path: b\r\n${tail}`);
  expect(updateListItems(head + tail, 'vendor', new Map([[0, { path: 'c', ref: '1.10' }]]))).toBe(
    `${head.replace('path: a', 'path: c')}  ref: "1.10"\r\n${tail}`,
  );
});

test('any value goes into any shape of list, and every comment stays', () => {
  const shapes = [
    '',
    'vendor:\n',
    'vendor: []\n',
    'vendor: [{path: a}]\n',
    'vendor:\n    - path: a\n      modified: |\n        Text.\n',
  ];
  const value = fc.string({ unit: fc.constantFrom(...'a1 #:-"\'\n[{&*|é') });
  const property = fc.property(
    fc.constantFrom(...shapes),
    fc.constantFrom('', 'name: demo'),
    value,
    value,
    (list, end, path, ref) => {
      const text = `# One\nversion: 1.0.0 # Two\n${list}# Three\n${end}`;
      const earlier = parse(text).vendor ?? [];
      const edited = updateListItems(
        appendToList(text, 'vendor', [{ path }]),
        'vendor',
        new Map([[earlier.length, { ref }]]),
      );
      expect(parse(edited)).toEqual({ ...parse(text), vendor: [...earlier, { path, ref }] });
      for (const comment of ['# One', '# Two', '# Three']) expect(edited).toContain(comment);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 150 });
});
