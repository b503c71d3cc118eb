import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { check } from 'packwright';
import { expect, test } from 'vitest';
import { IS_POSIX } from '../support/posix.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';
import { findingsIn, labels, packLabels } from './support.js';

const S = 'skills/meals/';
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'ab'.repeat(32)}\nsize 4821\n`;
const conflict = (label = 'HEAD') =>
  `${'<'.repeat(7)} ${label}\nSix.\n${'='.repeat(7)}\nSeven.\n${'>'.repeat(7)} main\n`;
const MODULES = '[submodule "units"]\n\tpath = skills/units\n\turl = https://example.com/units.git\n';

test.each([
  ['assets/deck.pptx', POINTER, 'error checkout/lfs-pointer'],
  ['assets/deck.pptx', POINTER.replaceAll('\n', '\r\n'), 'error checkout/lfs-pointer'],
  ['references/a.md', `Days:\n${conflict()}`, 'error checkout/merge-conflict'],
  ['references/a.md', `\ufeff${conflict().replaceAll('\n', '\r\n')}`, 'error checkout/merge-conflict'],
  ['references/a.md', `\`\`\`\n${conflict()}\`\`\`\n${conflict()}`, 'error checkout/merge-conflict'],
  [
    'scripts/a.py',
    conflict().replace('Six.\n', `Six.\n${'|'.repeat(7)} base\nFive.\n`),
    'error checkout/merge-conflict',
  ],
  ['tests/a.txt', conflict(), 'note checkout/merge-conflict'],
  ['scripts/a.sh', 'cd work\r\nls\r\n', 'error checkout/crlf-script'],
  ['scripts/a.sh', '#!/bin/sh\ncd work\r\n', 'error checkout/crlf-script'],
  ['scripts/tool', '#!/usr/bin/env python3\r\nprint(1)\r\n', 'error checkout/crlf-script'],
  ['scripts/a.py', '#!/usr/bin/env python3\r\nprint(1)\r\n', 'warning checkout/crlf-script'],
  ['scripts/a.py', '\ufeff#!/usr/bin/env python3\nprint(1)\n', 'warning checkout/bom-script'],
  ['references/units.md', '../../../common/units.md', 'warning checkout/link-as-text'],
  ['GUIDE.md', 'SKILL.md', 'warning checkout/link-as-text'],
])('%s holding %j', async (path, content, expected) =>
  expect(await packLabels({ [S + path]: content })).toEqual([expected]),
);

test.each([
  ['references/lfs.md', `A pointer looks like this:\n${POINTER}`],
  ['references/a.md', `~~~text\n${conflict()}~~~\n`],
  ['references/a.txt', conflict('SEARCH')],
  ['references/a.md', `Title\n${'='.repeat(7)}\n`],
  ['scripts/a.sh', '#!/bin/sh\n# pasted\r\nls\n'],
  ['scripts/a.ps1', 'Get-Date\r\n'],
  ['VERSION', '1.2.0'],
  ['references/units.md', 'See ../units.md'],
])('%s holding %j passes', async (path, content) => expect(await packLabels({ [S + path]: content })).toEqual([]));

test('in a repository, only what lies in a skill counts', async () => {
  const files = { [`${S}SKILL.md`]: skill('meals'), 'site/demo.gif': POINTER };
  expect(await findingsIn(files)).toEqual([]);
  expect(labels(await findingsIn({ ...files, '.gitmodules': MODULES }))).toEqual(['error checkout/empty-submodule']);
});

test('an empty submodule blocks a pack, also where the list lies above it', async () => {
  const root = folder({
    '.gitmodules': MODULES.replace('skills/', 'demo/skills/'),
    'demo/pack.yaml': RECIPE,
    'demo/SOUL.md': 'You plan meals.\n',
  });
  for (const name of ['units', 'merely-empty']) mkdirSync(join(root, 'demo/skills', name), { recursive: true });
  expect((await check(join(root, 'demo'))).findings).toMatchObject([
    { code: 'checkout/empty-submodule', severity: 'error', path: 'skills/units' },
  ]);
  expect(await packLabels({ '.gitmodules': MODULES, 'skills/units/SKILL.md': skill('units') })).toEqual([]);
});

test('what a merge or Finder leaves behind does not ship', async () => {
  const files = { [`${S}SKILL.md.orig`]: conflict(), [`${S}SKILL.md.rej`]: conflict() };
  if (IS_POSIX) files[`${S}Icon\r`] = '';
  expect((await check(demoPack(files))).findings).toEqual([]);
});
