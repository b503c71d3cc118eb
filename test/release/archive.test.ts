import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, linkSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { build, verify } from 'packwright';
import { describe, expect, test } from 'vitest';
import { FileTree } from '../../src/core/tree.ts';
import { compressTree } from '../../src/pack/compress.ts';
import { buildDemo, builtDemo, extracted, sha256, withFault } from '../support/builds.ts';
import { codes, packJson, REPOSITORY } from '../support/cli.ts';
import { needsDistinctNames, needsPosix } from '../support/posix.js';
import { seededBytes, seededText } from '../support/random.ts';
import { demoPack, folder } from '../support/trees.ts';

const PYTHON_LISTING = `
import hashlib, json, sys, tarfile
with tarfile.open(sys.argv[1], encoding='utf-8') as t:
    print(json.dumps([[m.name, m.size, oct(m.mode)[2:], hashlib.sha256(t.extractfile(m).read()).hexdigest(), m.mtime, m.uid, m.uname] for m in t]))`;

const longPath = (bytes) =>
  `skills/meals/${'d'.repeat(60)}/${'f'.repeat(bytes - 'demo/skills/meals//.md'.length - 60)}.md`;
const ODD_NAMES = [
  longPath(100),
  longPath(101),
  longPath(260),
  `skills/meals/${'献'.repeat(40)}.md`,
  'skills/meals/år.md',
  'skills/meals/😀.md',
  'skills/meals/ｚ.md',
];
const prose = (seed, words) => seededText(seed, words * 6, 'etaoinshr   \n');

describe('other readers', () => {
  test('agree with the manifest, the checksum file and the changeNote', async () => {
    needsPosix();
    const result = await builtDemo({
      ...Object.fromEntries(ODD_NAMES.map((path) => [path, 'Notes.\n'])),
      'skills/meals/run': '#!/bin/sh\n',
    });
    const { path, bytes, files } = result.archive;
    const listing = JSON.parse(execFileSync('python3', ['-c', PYTHON_LISTING, path], { encoding: 'utf8' }));
    const root = extracted(path);
    const manifest = JSON.parse(readFileSync(join(root, 'MANIFEST.json'), 'utf8'));

    expect(listing.filter(([name]) => name !== 'demo/MANIFEST.json')).toEqual(
      manifest.files.map((file) => [`demo/${file.path}`, file.size, file.mode, file.sha256, 946684800, 0, '']),
    );
    for (const file of manifest.files) expect(sha256(readFileSync(join(root, file.path)))).toBe(file.sha256);
    const names = listing.map(([name]) => name);
    expect(names).toEqual(expect.arrayContaining(ODD_NAMES.map((name) => `demo/${name}`)));
    expect(names).toEqual(names.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))));
    expect([bytes, files]).toEqual([statSync(path).size, listing.length]);
    expect(result.changeNote).toContain(
      `- sha256: ${sha256(readFileSync(path))}\n- Size: ${bytes} bytes\n- File count: ${files}\n`,
    );
    expect(result.changeNote).toContain(sha256(gunzipSync(readFileSync(path))));
    expect(spawnSync('sha256sum', ['-c', `${path}.sha256`], { cwd: dirname(path) }).status).toBe(0);
    expect((await verify(path)).ok).toBe(true);
  });

  test('any mix of text and incompressible bytes survives the round trip', async () => {
    const piece = fc.record({
      seed: fc.nat(),
      size: fc.oneof(fc.nat(600), fc.nat(300_000), fc.constantFrom(8192, 32768, 262144 - 512)),
      dense: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.array(piece, { maxLength: 3 }), { minLength: 1, maxLength: 3 }), async (plans) => {
        const contents = plans.map((plan) =>
          Buffer.concat(
            plan.map(({ seed, size, dense }) =>
              dense ? seededBytes(seed, size) : Buffer.alloc(size, prose(seed, 900)),
            ),
          ),
        );
        const tree = new FileTree(contents.map((bytes, index) => ({ path: `f${index}`, bytes, executable: false })));
        const { pieces } = await compressTree('demo', tree);
        const output = execFileSync('tar', ['-xzO'], { input: Buffer.concat(pieces), maxBuffer: 1 << 26 });
        expect(sha256(output)).toBe(sha256(Buffer.concat(contents)));
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe('the bytes', () => {
  test('of a fixed tree never change', async () => {
    const files = [
      ['a.md', Buffer.from(prose('golden', 90_000))],
      ['b.png', seededBytes('golden', 70_000)],
      [`${'é'.repeat(70)}.md`, Buffer.from('x')],
    ];
    const { sha256: digest } = await compressTree(
      'demo',
      new FileTree(files.map(([path, bytes]) => ({ path, bytes, executable: false }))),
    );
    expect(digest).toBe('a41f6a001efd9c9b327df4ae00e02365bdcb2be6722d6488b199a458d10bb331');
  });

  test('do not depend on times, modes, junk, name form, locale, time zone or core count', () => {
    const content = {
      'skills/meals/assets/a.md': prose(1, 300_000),
      'skills/meals/assets/b.md': prose(2, 300_000),
      'skills/meals/check.sh': '#!/bin/sh\n',
    };
    const first = demoPack({ ...content, 'skills/meals/caf\u00e9.md': 'Menu.\n' });
    const junk = {
      '.DS_Store': 'x',
      'skills/meals/__pycache__/a.cpython-311.pyc': 'x',
      'skills/.ruff_cache/x': 'x',
      'skills/meals/._SKILL.md': 'x',
      'notes.txt': 'x',
    };
    const second = demoPack({ ...junk, 'skills/meals/cafe\u0301.md': 'Menu.\n', ...content });
    chmodSync(join(first, 'skills/meals/check.sh'), 0o755);
    chmodSync(join(second, 'SOUL.md'), 0o700);
    utimesSync(join(second, 'SOUL.md'), 1e9, 1e9);
    const cores = (count) => withFault(`require('node:os').availableParallelism = () => ${count};`).env;

    const one = packJson(['build', first, '--out', folder()], { env: { TZ: 'UTC', LC_ALL: 'C', ...cores(1) } });
    const other = packJson(['build', '.', '--out', folder()], {
      cwd: second,
      env: { TZ: 'Pacific/Kiritimati', LC_ALL: 'sv_SE.UTF-8', SOURCE_DATE_EPOCH: '5', ...cores(4) },
    });
    expect(other.archive.sha256).toBe(one.archive.sha256);
    expect(other.changeNote).toBe(one.changeNote);
  });

  test('hold hard-linked files as ordinary ones', async () => {
    const root = demoPack({ 'skills/meals/a.md': 'Same.\n' });
    linkSync(join(root, 'skills/meals/a.md'), join(root, 'skills/meals/b.md'));
    const { archive } = await build(root, { out: folder() });
    expect(statSync(join(extracted(archive.path), 'skills/meals/b.md'))).toMatchObject({ nlink: 1, size: 6 });
  });
});

test('a build leaves no handler on the process that embeds it', () => {
  const program = `import { build } from 'packwright';
    await build(process.argv[1], { out: process.argv[2] });
    console.log(process.listenerCount('uncaughtException') + process.listenerCount('unhandledRejection'));`;
  const args = ['--input-type=module', '-e', program, demoPack(), folder()];
  expect(execFileSync(process.execPath, args, { cwd: REPOSITORY, encoding: 'utf8' }).trim()).toBe('0');
});

test.each([
  ['letter case', 'Notes.md', 'notes.md'],
  ['Unicode form', 'caf\u00e9.md', 'cafe\u0301.md'],
])('names that differ only in %s are refused', async (_, one, other) => {
  needsDistinctNames(one, other);
  const result = await buildDemo({ [`skills/meals/${one}`]: 'One.\n', [`skills/meals/${other}`]: 'Other.\n' });
  expect(result.archive).toBeNull();
  expect(codes(result, 'error')).toHaveLength(1);
});
