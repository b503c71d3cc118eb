import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { licenses } from 'packwright';
import { create } from 'tar';
import { describe, expect, test } from 'vitest';
import { codes } from '../support/cli.js';
import { folder, skill } from '../support/trees.js';
import { MIT, text } from './texts.js';

const CLOSED = 'Copyright 2024 Orchard Inc. All rights reserved.\nYou may not redistribute this software.\n';
const policyFile = (yaml) => join(folder({ 'policy.yaml': yaml }), 'policy.yaml');
const review = (files, policy?) =>
  licenses(folder({ LICENSE: MIT, ...files }), policy && { policy: policyFile(policy) });
const licenseAt = ({ components }, path) => components.find((component) => component.path === path)?.license;
const comment = (words) => `${words.replace(/^/gm, '# ')}\nprint(1)\n`;
const withField = (field) => skill('meals').replace('\n---', `\nlicense: ${field}\n---`);
const zip = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, words]) => [name, strToU8(words as string)]))),
  );
const tag = (id) => `SPDX-License-Identifier: ${id}\n`;
const table = (path, id, more = '') =>
  `[[annotations]]\npath = "${path}"\nSPDX-License-Identifier = "${id}"\n${more}\n`;
const utf16 = (words) => Buffer.from(`\ufeff${words}`, 'utf16le');
const LONG = 'Stir well.\n\n'.repeat(600);

describe('terms that forbid give one finding', () => {
  test.each([
    ['a.py', comment(CLOSED), 'no-redistribution'],
    ['a.py', `\ufeff#!/usr/bin/env python\r\n"""\r\nProprietary and confidential.\r\n"""\r\n`, 'no-redistribution'],
    [
      'a.js',
      '/*\n * Unauthorized copying of this file, via any medium, is\n * strictly prohibited.\n */',
      'no-redistribution',
    ],
    ['a.sh', '#!/bin/sh\n# PROPRIETARY\n', 'no-redistribution'],
    ['a.sh', '# Plans meals\n# Proprietary and confidential\n', 'no-redistribution'],
    ['a.ps1', utf16(comment(CLOSED)), 'no-redistribution'],
    ['a.svg', `<svg viewBox="0 0 1 1"><!-- ${CLOSED} --></svg>`, 'no-redistribution'],
    ['a.js', `'use strict';\nconst a = require('a');\n/* ${CLOSED} */`, 'no-redistribution'],
    ['a.php', '<?php\n/**\n * @license Proprietary\n */', 'no-redistribution'],
    ['a.lua', `--[[\n${CLOSED}]]`, 'no-redistribution'],
    ['a.rb', `=begin\n${CLOSED}=end`, 'no-redistribution'],
    ['a.py', '__license__ = "CC-BY-NC-4.0"\n', 'non-commercial'],
    ['a.py', comment('Licensed under the MIT License with the Commons Clause.'), 'non-commercial'],
    ['a.go', '// Use of this software is governed by the Business Source License\n', 'limited-use'],
    ['skills/meals/SKILL.md', withField('[MIT, CC-BY-NC-4.0]'), 'non-commercial'],
    ['skills/meals/SKILL.md', withField('{name: CC-BY-NC-4.0}'), 'non-commercial'],
    ['skills/meals/SKILL.md', withField('CC-BY-NC-4.0').replace('license', 'Licence'), 'non-commercial'],
    ['tool/pyproject.toml', '[project]\nlicense = { text = "BUSL-1.1" }\n', 'limited-use'],
    ['a.sql', '-- Do not redistribute.\nselect 1;', 'no-redistribution'],
    ['a.html', '<!doctype html>\n<!-- This file is for non-commercial use only. -->', 'non-commercial'],
    ['a.md', '# Guide\n\nCopyright 2024 Orchard. Licensed under CC BY-NC 4.0.\n', 'non-commercial'],
    ['a.md', '---\nlicense: CC-BY-NC-4.0\n---\n', 'non-commercial'],
    ['a.md', '本文档仅供学习，禁止商用。\n', 'non-commercial'],
    ['README.md', `# Meals\n\n${LONG}## License\n\nCC BY-NC 4.0\n`, 'non-commercial'],
    ['a.md', `# Meals\n\n${LONG}---\n\n**Edition:** 3\n**License:** For personal use only\n`, 'non-commercial'],
    ['a.md', '# Meals\n\nStir.\n\n---\n\n*Version 2 | License: CC-BY-NC-4.0*\n', 'non-commercial'],
    ['a.md', `${LONG}Updated: May\nLicense: CC-BY-NC-4.0\n`, 'non-commercial'],
    ['a.md', `${LONG}## Thanks\n\n본 문서는 CC BY-NC 라이선스를 따릅니다.\n`, 'non-commercial'],
    ['a.md', `${LONG}## Licence\n\nCC BY-NC 4.0\n`, 'non-commercial'],
    ['a.rst', `${LONG}Licence\n-------\n\nCC BY-NC 4.0\n`, 'non-commercial'],
    ['a.txt', `${LONG}This guide to our models may not be redistributed.\n`, 'no-redistribution'],
    ['a.md', `${LONG}© 2024 Orchard. Copying is prohibited.\n`, 'no-redistribution'],
    ['a.py', comment('Licensed under the Business Source License 1.1.'), 'limited-use'],
    ['a/License Agreement.txt', CLOSED, 'no-redistribution'],
    ['a/Orchard-Terms-of-Use.md', CLOSED, 'no-redistribution'],
    ['a/End User License Agreement.pdf', '%PDF-1.7', 'unknown'],
    ['lib.whl', zip({ 'lib/LICENSE.txt': CLOSED, 'lib/a.py': '' }), 'no-redistribution'],
    ['lib.zip', zip({ COPYING: text('CC-BY-NC-4.0') }), 'non-commercial'],
    ['distribution.yaml', 'name: meals\nlicense: Proprietary\n', 'no-redistribution'],
    ['a/.claude-plugin/plugin.json', '{"license": "CC-BY-NC-4.0"}', 'non-commercial'],
    ['a/SKILL.md', withField('https://creativecommons.org/licenses/by-nc/4.0/'), 'non-commercial'],
    ['REUSE.toml', 'version = \n', 'unknown'],
    ['a.py', comment('Confidential - Do Not Distribute'), 'no-redistribution'],
    ['a.py', comment('(c) 2024 Orchard. Do not copy.'), 'no-redistribution'],
    ['a.py', comment('This file may not be shared without written consent.'), 'no-redistribution'],
    ['a.py', comment('This script is for personal\nuse only.'), 'non-commercial'],
    ['a.py', comment('This file is released\nunder CC-BY-NC-4.0.'), 'non-commercial'],
    ['a.py', comment('spdx-licence-identifier: CC-BY-NC-4.0'), 'non-commercial'],
    ['a.sql', '--   LICENSE: CC-BY-NC-4.0\nselect 1;', 'non-commercial'],
    ['a.md', '---\nLicence: "CC BY-NC 4.0"\n---\n', 'non-commercial'],
    ['README.rst', 'Meals\n=====\n\nLicense\n-------\n\nCC BY-NC 4.0\n', 'non-commercial'],
    ['a/package.json', '// Ours\n{"license": "CC-BY-NC-4.0",}', 'non-commercial'],
    ['a.txt', `${CLOSED}\0`, 'no-redistribution'],
    ['a/NOTICE', utf16(CLOSED), 'no-redistribution'],
    ['a.json', utf16('{"license": "CC-BY-NC-4.0"}'), 'non-commercial'],
    ['a/package.json', '{"licence": "Business Source License"}', 'limited-use'],
    ['a/pyproject.toml', '[project]\nlicense.text = "BUSL-1.1"\n', 'limited-use'],
    ['distribution.yaml', 'name: meals\nLicence: Proprietary\n', 'no-redistribution'],
    ['a/SKILL.md', withField('Proprietary: ask us'), 'no-redistribution'],
    ['a/SKILL.md', `\n${withField('CC-BY-NC-4.0')}`, 'non-commercial'],
    ['.archive/a/SKILL.md', withField('CC-BY-NC-4.0'), 'non-commercial'],
  ])('%s (%#)', async (path, content, code) => {
    expect((await review({ [path]: content })).findings).toMatchObject([
      { code: `license/${code}`, path, severity: 'error' },
    ]);
  });

  test('at the words', async () => {
    const { findings } = await review({ 'a.py': comment(CLOSED), 'b/LICENSE': CLOSED });
    expect(findings).toMatchObject([
      { path: 'a.py', line: 2, column: 7 },
      { path: 'b/LICENSE', line: 2, column: 5 },
    ]);
  });

  test('however often the same holder repeats them', async () => {
    expect(codes(await review({ LICENSE: CLOSED, NOTICE: CLOSED, 'a.py': comment(CLOSED) }))).toHaveLength(1);
  });
});

test.each([
  ['a.md', '# Licences\n\nCC BY-NC forbids commercial use. You may not redistribute proprietary code.\n'],
  ['a.md', `Start each file with:\n\n\`\`\`\n${CLOSED}\`\`\`\n`],
  ['a.md', '| Model | Licence |\n|---|---|\n| Tide | CC-BY-NC-4.0 |\n\nThe model is licensed under CC BY-NC 4.0.\n'],
  ['a.py', comment('For internal use only. Do not copy this file; link to it.')],
  ['a.py', `import os\nprint(1)\n${comment(CLOSED)}`],
  ['a.py', comment(MIT)],
  ['a.md', `${LONG}---\n\n### Tidecast\n\n- **Size:** 2 GB\n- **License:** CC-BY-NC-4.0\n`],
  ['a.md', '该服务的规则见下。个人非商业使用免费，本文件不作说明。\n'],
  ['a.sty', '% Copyright 1999 Orchard\n% It may not be distributed without the original source file.\n'],
  ['templates/terms-of-service.md', '[COMPANY NAME] owns this software. You may not copy it.\n'],
  [
    'a/LICENSE.md',
    'This skill is under the MIT License. See the repository root [`LICENSE`](../LICENSE) for the full text.',
  ],
  ['a/LICENSE', '../LICENSE'],
  ['a.py', comment('Copyright 2026 Ann. MIT licensed. It may not be copied except according to those terms.')],
  ['a.md', '## Sources, best first\n\n1. Proprietary\n2. Public\n'],
  ['a.md', '# Formats\r\n\r\n## Proprietary\r\n\r\n- **Proprietary**\r\n'],
  ['a.py', comment('Kinds of data:\n- Proprietary\n- Public')],
  ['a/SKILL.md', withField('https://opensource.org/licenses/MIT')],
  ['a/SKILL.md', withField('This skill is provided under the MIT License.')],
])('%s says nothing new (%#)', async (path, content) => {
  expect((await review({ [path]: content })).findings).toEqual([]);
});

test('a pointer does not hide another licence or a term', async () => {
  const pointer = (words) => review({ 'a/LICENSE': `${words} See the LICENSE in the repository root.` });
  expect(licenseAt(await pointer('Licensed under CC-BY-NC-4.0.'), 'a')).toBe('CC-BY-NC-4.0');
  expect((await pointer('Hobbyists only.')).ok).toBe(false);
});

test('the GPL beside the LGPL is part of it', async () => {
  const lesser = text('LGPL-3.0-only').split('GNU GENERAL PUBLIC LICENSE\n')[0];
  const result = await licenses(folder({ COPYING: text('GPL-3.0-only'), 'COPYING.LESSER': lesser }));
  expect(licenseAt(result, '.')).toBe('LGPL-3.0-only');
});

test.each([
  [
    'AGPL-3.0-or-later',
    'This program is free software: you can redistribute it and/or modify it under the terms of the\nGNU Affero General Public License as published by the Free Software Foundation, either version 3\nof the License, or (at your option) any later version.',
  ],
  [
    'MPL-2.0',
    'This Source Code Form is subject to the terms of the Mozilla Public\nLicense, v. 2.0. If a copy was not distributed with this file, see the web.',
  ],
  [
    'EPL-2.0',
    'This program and the accompanying materials are made available under the\nterms of the Eclipse Public License 2.0.',
  ],
  ['Apache-2.0', text('Apache-2.0').slice(text('Apache-2.0').indexOf('Licensed under the Apache'))],
  ['BSD-3-Clause', text('BSD-3-Clause')],
])('the standard header of %s meets the policy', async (id, header) => {
  const result = await review({ 'a.py': comment(header) }, 'only: [MIT]');
  expect([licenseAt(result, 'a.py'), codes(result)]).toEqual([id, ['license/denied']]);
});

describe('REUSE', () => {
  const pool = { 'LICENSES/MIT.txt': MIT, 'LICENSES/CC0-1.0.txt': text('CC0-1.0'), 'LICENSES/ISC.txt': text('ISC') };

  test('each file has the licence that the specification gives it', async () => {
    const result = await review({
      ...pool,
      'REUSE.toml': `version = 1\n${table('**', 'MIT')}${table('d/*.csv', 'CC0-1.0')}${table('j/**', 'CC0-1.0', 'precedence = "aggregate"')}${table('o/**', 'CC0-1.0', 'precedence = "override"')}`,
      'd/a.csv': '1',
      'd/e/a.csv': '1',
      'd/b.csv': `# ${tag('ISC')}`,
      'j/a.py': `# ${tag('ISC')}`,
      'o/a.py': `# ${tag('ISC')}`,
      'a.png': 'x',
      'a.png.license': tag('ISC'),
    });
    expect(result.findings).toEqual([]);
    expect(Object.fromEntries(result.components.map(({ path, license }) => [path, license]))).toEqual({
      '.': 'MIT',
      'a.png': 'ISC',
      'd/a.csv': 'CC0-1.0',
      'd/b.csv': 'ISC',
      'j/a.py': 'CC0-1.0 AND ISC',
      'o/a.py': 'CC0-1.0',
    });
  });

  test.each([
    { 'REUSE.toml': table('data/**', 'CC-BY-NC-4.0') },
    { 'data/REUSE.toml': table('**/*.csv', 'CC-BY-NC-4.0') },
    { '.reuse/dep5': 'Format: x\r\n\r\nFiles: docs/*\r\n *.csv\r\nCopyright: Orchard\r\nLicense: CC-BY-NC-4.0\r\n' },
    { 'data/a.csv.license': tag('CC-BY-NC-4.0') },
    { 'REUSE.toml': table('**', 'MIT', 'precedence = "override"'), 'data/a.csv': `# ${tag('CC-BY-NC-4.0')}` },
  ])('non-commercial data is refused (%#)', async (files) => {
    expect(codes(await review({ 'data/a.csv': '1', ...files }))).toEqual(['license/non-commercial']);
  });
});

describe('a policy', () => {
  test('of `only` refuses content with no licence', async () => {
    const result = await licenses(folder({ 'a.md': 'a' }), { policy: policyFile('only: [MIT]') });
    expect(codes(result)).toEqual(['license/denied']);
  });

  test.each(['', '# nothing\n', '{}'])('may not be empty (%#)', async (yaml) => {
    await expect(licenses(folder({ LICENSE: MIT }), { policy: policyFile(yaml) })).rejects.toThrow(/policy is empty/);
  });
});

test.each([MIT.replace('free of charge', 'for a fee'), `${MIT}\nThe Software may not be used by armies.`])(
  'a changed licence in a header is not the licence (%#)',
  async (words) => {
    const result = await review({ 'a.py': comment(words) });
    expect(licenseAt(result, 'a.py')).toBe('LicenseRef-altered-MIT');
    expect(codes(result, 'warning')).toContain('license/uncommon');
  },
);

test.each(['kit.tar', 'kit.tgz', 'KIT.TAR.GZ'])('the licence inside %s counts', async (name) => {
  const holding = (terms) => {
    const cwd = folder({ 'kit/LICENSE': terms, 'kit/licenses/notes/a.py': 'print(1)\n' });
    create({ file: join(cwd, name), cwd, gzip: name !== 'kit.tar', sync: true }, ['kit']);
    return review({ [name]: readFileSync(join(cwd, name)) });
  };
  expect(codes(await holding(CLOSED))).toEqual(['license/no-redistribution']);
  expect(codes(await holding(MIT))).toEqual([]);
});

test('a folder of licence templates states no terms', async () => {
  const words = 'This skill is licensed under CC BY-NC 4.0.\n';
  expect(codes(await review({ 'license-templates/nc.txt': words }), 'error')).toEqual([]);
  expect(codes(await review({ 'templates/nc.txt': words }), 'error')).toEqual(['license/non-commercial']);
});

describe('an archive within an archive', () => {
  const zipped = (name, bytes) => Buffer.from(zipSync({ [name]: bytes }));
  const tarred = (name, bytes) => {
    const cwd = folder({ [name]: bytes });
    create({ file: join(cwd, 'out.tgz'), cwd, gzip: true, sync: true }, [name]);
    return readFileSync(join(cwd, 'out.tgz'));
  };

  test.each([
    ['a.zip', (terms) => zipped('lib/b.whl', zip({ LICENSE: terms }))],
    ['a.zip', (terms) => zipped('b.tar.gz', tarred('LICENSE', terms))],
    ['a.tgz', (terms) => tarred('b.zip', zipped('c.jar', zip({ LICENSE: terms })))],
    ['a.tgz', (terms) => tarred(`${'long'.repeat(45)}/LICENSE`, terms)],
  ])('has its licence read (%#)', async (name, holding) => {
    expect(codes(await review({ [name]: holding(CLOSED) }))).toEqual(['license/no-redistribution']);
    expect(codes(await review({ [name]: holding(MIT) }))).toEqual([]);
  });

  test('is of unknown terms where it lies too deep to read', async () => {
    const deep = [1, 2, 3, 4].reduce((inner) => zipped('a.zip', inner), zip({ LICENSE: MIT }));
    expect(codes(await review({ 'a.zip': deep }))).toEqual(['license/unknown']);
  });
});

test.each([
  ['a/node_modules/b', { private: true }, ['error']],
  ['a/vendor/b', {}, ['error']],
  ['a/b', { author: { name: 'Orchard Inc' }, private: true }, ['question']],
  ['a/b', {}, ['question']],
  ['a/b', { author: '', private: true }, ['question']],
  ['a/b', { author: 'Mira Okafor <m@example.org>' }, []],
  ['.', {}, []],
])("UNLICENSED passes only on the author's own package: %s with %j", async (path, keys, expected) => {
  const { findings } = await review({ [`${path}/package.json`]: JSON.stringify({ ...keys, license: 'UNLICENSED' }) });
  expect(findings.map(({ code, severity, question }) => `${question ? 'question' : severity} ${code}`)).toEqual(
    expected.map((severity) => `${severity} license/no-redistribution`),
  );
});

describe('a file in an archive', () => {
  test.each([
    [{ 'a.py': comment(CLOSED), 'b.py': comment(CLOSED), LICENSE: MIT }, ['license/no-redistribution']],
    [{ 'a.py': comment(CLOSED), LICENSE: CLOSED }, ['license/no-redistribution']],
    [{ 'a.py': comment(tag('BUSL-1.1')) }, ['license/limited-use']],
    [{ 'meals/SKILL.md': withField('CC-BY-NC-4.0') }, ['license/non-commercial']],
    [{ 'meals/SKILL.md': withField('Orchard Proprietary') }, ['license/no-redistribution']],
    [{ 'package.json': '{"license": "UNLICENSED"}' }, ['license/no-redistribution']],
    [{ 'a.py': comment(tag('Apache-2.0')), 'meals/SKILL.md': withField('MIT') }, []],
  ])('states terms as a loose one does (%#)', async (files, expected) => {
    expect(codes(await review({ 'kit.zip': zip(files) }))).toEqual(expected);
  });

  test('is named in the finding', async () => {
    const { findings, components } = await review({ 'kit.zip': zip({ 'lib/a.py': comment(CLOSED) }) });
    expect(findings).toMatchObject([{ path: 'kit.zip', message: expect.stringContaining('lib/a.py in this archive') }]);
    expect(components[0]?.verdict).toBe('error');
  });
});

test.each(['license', 'Licence', '"lic\\x65nse"'])('the %s of one skill among many counts', async (key) => {
  const others = Object.fromEntries([...'abcdef'].map((name) => [`skills/${name}/SKILL.md`, skill(name)]));
  const own = skill('meals').replace('\n---', `\n${key}: CC-BY-NC-4.0\n---`);
  expect(codes(await review({ ...others, 'skills/meals/SKILL.md': own }))).toEqual(['license/non-commercial']);
});

test('both kinds of use are no ban', async () => {
  expect(codes(await review({ 'a.md': 'This skill suits commercial/non-commercial use.\n' }))).toEqual([]);
});

test.each([
  ['a.json', '\ufeff{"rows": [], "License": "CC-BY-NC-4.0"}', ['license/non-commercial']],
  ['a.json', '{"licenses": [{"name": "CC-BY-NC-4.0", "title": "Terms"}]}', ['license/non-commercial']],
  ['a.geojson', '{"license": "All rights reserved"}', ['license/no-redistribution']],
  ['a.yml', 'rows: []\r\nlicense:\r\n  name: Proprietary\r\n', ['license/no-redistribution']],
  ['a.toml', 'license = "CC-BY-NC-4.0"\n[rows]\n', ['license/non-commercial']],
  ['a.json', '{"license": "ISC", "rows": [{"license": "CC-BY-NC-4.0"}]}', []],
  ['a.yml', 'license: class B\nrows:\n  - license: Proprietary\n', []],
  ['tool.yml', 'license: UNLICENSED\n', ['license/no-redistribution']],
  ['a.toml', '[tool]\nlicense = "Proprietary"\n', []],
])('the top-level license key of %s counts (%#)', async (path, content, expected) => {
  expect(codes(await review({ [path]: content }))).toEqual(expected);
});

test('a licence saved as UTF-16 is itself', async () => {
  expect(await review({ LICENSE: utf16(MIT) })).toMatchObject({ findings: [], components: [{ license: 'MIT' }] });
});

test("a skill's second licence field counts too", async () => {
  const { findings } = await review({ 'a/SKILL.md': withField('MIT\nmetadata: {license: CC-BY-NC-4.0}') });
  expect(findings).toContainEqual(expect.objectContaining({ severity: 'error', path: 'a/SKILL.md' }));
});

test('terms at the end of a long document are reported at their own line', async () => {
  const { findings } = await review({ 'docs/guide.md': `${LONG}This guide may not be redistributed.\n` });
  expect(findings).toMatchObject([{ code: 'license/no-redistribution', line: 1201, column: 12 }]);
});

test('a licence heading is read when it follows a code block', async () => {
  const readme = '# Tides\n\n```sh\nls\n```\n\n## License\n\nMay not be redistributed.\n';
  const { findings } = await review({ 'tides/README.md': readme });
  expect(findings).toMatchObject([{ code: 'license/no-redistribution', line: 9 }]);
});
