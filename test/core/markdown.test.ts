import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { codeBlocks, markdownLines, withoutCode } from '../../src/core/markdown.js';

const PAGE = 'Run `a`.\n````Markdown title\n```sh\n`b`\n```\n````\n> ~~~\n> c\n> ~~~\n``d`e``\n```js\nf';

test.each(['\n', '\r\n'])('blocks and spans are found with %j line endings', (ending) => {
  const text = PAGE.replaceAll('\n', ending);
  const typed = ({ start, end }) => text.slice(start, end).replaceAll(ending, '\n');
  expect(codeBlocks(text).map(({ language, content }) => [language, typed(content)])).toEqual([
    ['markdown', '```sh\n`b`\n```\n'],
    ['', '> c\n'],
    ['js', 'f'],
  ]);
  expect(Array.from(markdownLines(text), ({ kind }) => kind[0]).join('')).toBe('pfcccffcfpfc');
  expect(withoutCode(text).replace(/\s/g, '')).toBe('Run.');
  expect(withoutCode(text)).toHaveLength(text.length);
});

test('blocks at the top level are those that CommonMark finds', () => {
  const line = fc.constantFrom('```', '````', '~~~', '```sh', '~~~ py', '```a``` b', '``', 'text', '', '# title');
  const markdown = new MarkdownIt();
  const agrees = fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
    const text = `${lines.join('\n')}\n`;
    const fences = markdown.parse(text, {}).filter(({ type }) => type === 'fence');
    expect(codeBlocks(text).map(({ language, content }) => [language, text.slice(content.start, content.end)])).toEqual(
      fences.map(({ info, content }) => [info.trim(), content]),
    );
  });
  fc.assert(agrees, { seed: 3, numRuns: 1000 });
});
