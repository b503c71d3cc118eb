import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WordList } from '../../src/catalog/word-list.js';

const word = fc.string({ unit: fc.constantFrom(...'ab<é語😀'), minLength: 1, maxLength: 4 });

test('a word list numbers its words as an array would, and knows no other word', () => {
  const property = fc.property(fc.uniqueArray(word, { size: 'medium' }), fc.array(word), (words, others) => {
    const list = new WordList(words.join('\n'), words.length);
    expect(words.map((_, number) => list.wordAt(number))).toEqual(words);
    for (const each of [...words, ...others, '']) expect(list.numberOf(each) ?? -1).toBe(words.indexOf(each));
  });
  fc.assert(property, { seed: 1 });
});
