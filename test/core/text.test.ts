import { expect, test } from 'vitest';
import { shellWord } from '../../src/core/text.js';

test.each([
  ['dist/a-1.0.0.tgz', 'dist/a-1.0.0.tgz', 'dist/a-1.0.0.tgz'],
  ['dist\\a.tgz', "'dist\\a.tgz'", '"dist\\a.tgz"'],
  ["Zoë's R&D", "'Zoë'\\''s R&D'", `"Zoë's R&D"`],
  ['my packs\\', "'my packs\\'", '"my packs/"'],
  ["$(it's)", "'$(it'\\''s)'", "'$(it''s)'"],
])('%s is one word for the shell', (text, posix, windows) => {
  expect([shellWord(text, false), shellWord(text, true)]).toEqual([posix, windows]);
});
