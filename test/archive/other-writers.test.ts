import { execFileSync, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unpack } from 'packwright';
import { create } from 'tar';
import { beforeAll, expect, test } from 'vitest';
import { codes } from '../support/cli.js';
import { folder } from '../support/trees.js';
import { built, contents, saved } from './support.js';

const ofLength = (bytes) =>
  `skills/meals/references/${'n'.repeat(bytes - 'demo/skills/meals/references/.md'.length)}.md`;
const FITS_USTAR = {
  [ofLength(100)]: 'a',
  [ofLength(101)]: 'b',
  'skills/meals/references/caf\u00e9 au lait.md': 'c',
  'skills/meals/references/empty.md': '',
  'skills/meals/references/one-block.md': 'word '.repeat(103).slice(0, 512),
  'skills/meals/scripts/run.sh': '#!/bin/sh\n',
};
const NEEDS_EXTENSIONS = {
  ...FITS_USTAR,
  [ofLength(260)]: 'd',
  [`skills/meals/references/${'\u8a9e'.repeat(40)}.md`]: 'e',
};

const sources = {};
beforeAll(async () => {
  for (const [kind, files] of Object.entries({ short: FITS_USTAR, long: NEEDS_EXTENSIONS })) {
    sources[kind] = join(folder(), 'demo');
    await unpack(built(files), { to: sources[kind] });
  }
});

const python = (format) => [
  '-c',
  `import sys, tarfile\nwith tarfile.open(fileobj=sys.stdout.buffer, mode="w:gz", format=tarfile.${format}_FORMAT) as t: t.add("demo")`,
];
const WRITERS = [
  ['tar', 'gnu', 'long', ['--format=gnu', '-czf', '-', 'demo']],
  ['tar', 'pax', 'long', ['--format=pax', '-czf', '-', './demo']],
  ['tar', 'ustar', 'short', ['--format=ustar', '-czf', '-', 'demo']],
  ['bsdtar', 'default', 'long', ['-czf', '-', 'demo']],
  ['bsdtar', 'pax', 'long', ['--format=pax', '-czf', '-', 'demo']],
  ['bsdtar', 'gnu', 'long', ['--format=gnutar', '-czf', '-', 'demo']],
  ['bsdtar', 'ustar', 'short', ['--format=ustar', '-czf', '-', 'demo']],
  ['python3', 'pax', 'long', python('PAX')],
  ['python3', 'gnu', 'long', python('GNU')],
  ['python3', 'ustar', 'short', python('USTAR')],
];

async function expectSameFiles(archive, source) {
  const to = folder();
  const result = await unpack(archive, { to });
  expect(codes(result, 'error')).toEqual([]);
  expect(contents(to)).toEqual(contents(source));
  expect(statSync(join(to, 'skills/meals/scripts/run.sh')).mode & 0o100).toBe(0o100);
}

for (const [program, format, names, args] of WRITERS) {
  test.skipIf(spawnSync(program, ['--version']).error)(`reads the ${format} format of ${program}`, async () => {
    const env = { ...process.env, LC_ALL: 'C.UTF-8', COPYFILE_DISABLE: '1' };
    await expectSameFiles(saved(execFileSync(program, args, { cwd: dirname(sources[names]), env })), sources[names]);
  });
}

test.each([true, false])('reads what node-tar writes (portable: %s)', async (portable) => {
  const file = join(folder(), 'demo.tgz');
  create({ file, cwd: dirname(sources.long), gzip: true, sync: true, portable }, ['demo']);
  await expectSameFiles(file, sources.long);
});
