import { execFileSync, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { TarArchive, ZipArchive } from 'archiver';
import { unpack } from 'packwright';
import { create } from 'tar';
import { beforeAll, expect, test } from 'vitest';
import { codes } from '../support/cli.js';
import { IS_POSIX } from '../support/posix.js';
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
const zipfile = (method) => [
  '-c',
  `import glob, sys, zipfile\nwith zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_${method}) as z:\n for p in glob.glob("demo/**", recursive=True): z.write(p)`,
];
const WRITERS = [
  ['tar', 'uncompressed', 'long', ['-cf', '-', 'demo']],
  ['zip', 'piped', 'long', ['-qr', '-', 'demo']],
  ['zip', 'stored', 'long', ['-qr0', '-', 'demo']],
  ['bsdtar', 'zip', 'long', ['--format=zip', '-cf', '-', 'demo']],
  ['bsdtar', 'zip64', 'long', ['--format=zip', '--options=zip64', '-cf', '-', 'demo']],
  ['python3', 'deflated zip', 'long', zipfile('DEFLATED')],
  ['python3', 'stored zip', 'long', zipfile('STORED')],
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
  if (IS_POSIX) expect(statSync(join(to, 'skills/meals/scripts/run.sh')).mode & 0o100).toBe(0o100);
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

test.skipIf(spawnSync('zip', ['-v']).error).each(['-r', '-r -fz', '-rXD'])(
  'reads the file of zip %s',
  async (flags) => {
    const file = join(folder(), 'demo.skill');
    execFileSync('zip', ['-q', ...flags.split(' '), file, 'demo'], { cwd: dirname(sources.long) });
    await expectSameFiles(file, sources.long);
  },
);

test.each(['zip', 'tar', 'tgz'])('reads the %s of git archive', async (format) => {
  const git = (...args) =>
    execFileSync('git', ['--git-dir', repository, '--work-tree', '.', ...args], { cwd: sources.long });
  const repository = folder();
  git('init', '-q');
  git('add', '.');
  git('-c', 'user.name=a', '-c', 'user.email=a@example.org', '-c', 'commit.gpgsign=false', 'commit', '-qm', 'a');
  await expectSameFiles(saved(git('archive', `--format=${format}`, '--prefix=demo/', 'HEAD')), sources.long);
});

test.each([
  ['tar', () => new TarArchive()],
  ['tgz', () => new TarArchive({ gzip: true })],
  ['zip', () => new ZipArchive()],
  ['stored zip', () => new ZipArchive({ store: true })],
  ['zip64', () => new ZipArchive({ forceZip64: true, comment: 'A release.' })],
])("reads archiver's %s", async (_, make) => {
  const archive = make().directory(sources.long, 'demo');
  const [bytes] = await Promise.all([buffer(archive), archive.finalize()]);
  await expectSameFiles(saved(bytes), sources.long);
});
