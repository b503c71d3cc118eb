import { licenses } from 'packwright';
import { expect, test } from 'vitest';
import { MIT } from '../license/texts.js';
import { fillRecipe, scrubFiles } from '../scrub/support.js';
import { codes } from '../support/cli.js';
import { folder } from '../support/trees.js';

const OWNER = fillRecipe('owner: noor@«»tidewell.co');

test.each([
  ['a plain fence', `---\n${OWNER}\n---\n`, true],
  ['a BOM and CRLF', `\ufeff---\r\n${OWNER}\r\n---\r\n`, true],
  ['a space after the fence', `--- \n${OWNER}\n---\n`, true],
  ['a comment after the fence', `--- # about\n${OWNER}\n---\n`, true],
  ['a rule that nothing closes', `---\n${OWNER}\n`, false],
  ['a line below the front matter', `---\nname: a\n---\n${OWNER}\n`, false],
])("an owner's address passes only in front matter: %s", async (_, text, passes) => {
  expect((await scrubFiles({ 'a.md': text })).findings).toHaveLength(passes ? 0 : 1);
});

test.each([
  ['a blank line before it', '\n---\nname: a\nlicense: Proprietary\n---\nStir.\n'],
  ['no closing fence', '---\nname: a\nlicense: Proprietary\n\nStir.\n'],
])('front matter with %s still states its licence', async (_, text) => {
  const result = await licenses(folder({ LICENSE: MIT, 'skills/a/SKILL.md': text }));
  expect(codes(result)).toContain('license/no-redistribution');
});
