import { expect, test } from 'vitest';
import { unicodePattern } from '../../src/core/unicode-pattern.js';

const ASCII = String.fromCharCode(...Array(128).keys());

test.each('L Lu Ll N Pd M Pi Pf Cf sc=Han sc=Hiragana sc=Katakana sc=Thai'.split(' '))(
  'the property %s matches the same in ASCII as beyond it',
  (name) => {
    const source = `[\\p{${name}}]`;
    for (const text of [ASCII, `${ASCII}Éé–«»漢かカก٣\u0301`])
      expect(text.match(unicodePattern(source, 'g')(text))).toEqual(text.match(new RegExp(source, 'gu')));
  },
);
