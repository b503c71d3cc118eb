import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { CATALOGUE, check, licenses, scrub, waive } from 'packwright';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { codes } from '../../support/cli.ts';
import { seededText } from '../../support/random.ts';
import { contents, folder, skill, writeTree } from '../../support/trees.ts';
import { edit, git, read } from '../../vendor/fixtures.ts';
import { answerAll, askedIn, DAGNY, FILE, HOST, ODDVAR } from './support.ts';

const THREE = { 'a.md': DAGNY + ODDVAR, 'b.md': HOST, 'c.md': 'See /home/dbrakhage/lists.\n' };
const answer = (root, path, reason) => waive(root, { at: [path], all: true, reason });
const people = (count) =>
  Array.from({ length: count }, (_, n) => `Ask ${seededText(n, 9, 'bdgklmnprv')}.brakhage@ravensgate.io.\n`).join('');

async function answered(files = THREE) {
  const root = folder(files);
  await answerAll(root);
  return root;
}

test('a folder gains one file, with a line for each value and none of the values', async () => {
  const root = await answered();
  expect(Object.keys(contents(root))).toEqual([...Object.keys(THREE), FILE]);
  const text = read(root, FILE);
  const entry = { rule: expect.any(String), digest: expect.stringMatching(/^[0-9a-f]{32}$/), reason: 'Made up' };
  expect(parse(text)).toEqual({ formatVersion: 1, answers: Array(4).fill(entry) });
  expect(text.match(/^ {2}- \{.*\}$/gm)).toHaveLength(4);
  expect(text).not.toMatch(/brakhage|237/);
});

test('the file itself raises nothing in scrub, licenses or check', async () => {
  const files = { 'SKILL.md': skill('meals'), 'a.js': `const API_SECRET = "${seededText('s', 28)}";\n`, ...THREE };
  const root = await answered(files);
  for (const command of [scrub, licenses, check])
    expect((await command(root)).findings.filter(({ path }) => path === FILE)).toEqual([]);
});

test('any reason is read back as it was given', async () => {
  const reasons = fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 3, numRuns: 8 });
  for (const typed of [...reasons, 'a: b, {c} # d "e" \\', '\x7f\x85\ufffe', '12']) {
    const root = folder({ 'a.md': DAGNY });
    await answerAll(root, `${typed}.`);
    expect((await scrub(root)).waived).toMatchObject([{ reason: `${typed}.`.replace(/\s+/g, ' ').trim() }]);
  }
});

test('lines count in any order, repeated, with a BOM and CRLF, or as a formatter lays them out', async () => {
  const root = await answered();
  const text = read(root, FILE);
  const lines = text.trimEnd().split('\n');
  const twice = [...lines, ...lines];
  const shuffled = fc.sample(fc.shuffledSubarray(twice, { minLength: twice.length }), { seed: 1, numRuns: 10 });
  const others = [
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
    stringify(parse(text)),
    text.replace(/, (?=digest|reason)/g, ',\n      '),
  ];
  for (const variant of [...shuffled.map((each) => each.join('\n')), ...others]) {
    writeTree(root, { [FILE]: variant });
    expect(await scrub(root, { strict: true })).toMatchObject({ ok: true, findings: [] });
  }
});

test('a later answer keeps comments and line endings, and tidies what a merge repeated', async () => {
  const root = folder(THREE);
  await answer(root, 'a.md', 'People');
  edit(root, FILE, (text) =>
    `# Ours\n${text.replace('  - ', '  # Asked Kari\n  - ').trimEnd()} # sure\n${text}`.replaceAll('\n', '\r\n'),
  );
  await answer(root, 'b.md', 'A host');
  expect(
    read(root, FILE)
      .replace(/\{.*reason: (".*")\}/g, '$1')
      .split('\r\n')
      .slice(1),
  ).toEqual([
    '# Ours',
    'formatVersion: 1',
    'answers:',
    '  - "A host"',
    '  # Asked Kari',
    '  - "People"',
    '  # sure',
    '  - "People"',
    '',
  ]);
});

describe('in git', () => {
  /** Answers one question on each of two branches, and merges them. */
  async function merged({ base, attributes = null }) {
    const root = folder({ ...THREE, '.gitattributes': attributes });
    git(root, 'init', '--quiet', '--initial-branch=main');
    const commit = () => [git(root, 'add', '--all'), git(root, 'commit', '--quiet', '--message=Answer')];
    if (base) await answer(root, 'c.md', base);
    commit();
    for (const [branch, path, reason] of [
      ['one', 'a.md', 'Invented people'],
      ['two', 'b.md', 'Test host'],
    ]) {
      git(root, 'checkout', '--quiet', '-b', branch, 'main');
      await answer(root, path, reason);
      commit();
    }
    const identity = ['-c', 'user.name=Orchard', '-c', 'user.email=orchard@example.com'];
    return { root, status: spawnSync('git', ['-C', root, ...identity, 'merge', '--no-edit', 'one']).status };
  }

  test('two branches that answer different questions merge', async () => {
    const { root, status } = await merged({ base: 'Made-up login' });
    expect([status, await askedIn(root)]).toEqual([0, []]);
  });

  test.each([
    ['add lines at the same place', 'A made-up login', []],
    ['both create the file', undefined, ['c.md']],
  ])('where branches %s, a union merge or keeping both sides loses no answer', async (_, base, left) => {
    const union = await merged({ base, attributes: `${FILE} merge=union\n` });
    expect([union.status, await askedIn(union.root)]).toEqual([0, left]);

    const { root, status } = await merged({ base });
    expect(status).toBe(1);
    const line = read(root, FILE).split('\n').indexOf('<<<<<<< HEAD') + 1;
    const fault = {
      code: 'source/invalid-answers',
      path: FILE,
      line,
      message: expect.stringContaining('merge conflict'),
    };
    expect((await scrub(root)).findings).toContainEqual(expect.objectContaining(fault));
    edit(root, FILE, (text) => text.replace(/^[<=>]{7}.*\n/gm, ''));
    expect(await askedIn(root)).toEqual(left);
  });
});

const ENTRY = `  - {rule: identity/email, digest: ${'a'.repeat(32)}, reason: Fine`;

test.each([
  ['# Answers\nformatVersion: 2\nthings: []\n', 2, /newer format/],
  [`answers:\n${ENTRY}}\n`, 1, /formatVersion: 1" is missing/],
  [`formatVersion: 1\nanswers:\n${ENTRY}}\n  - {rule: identity/email, reason: Fine}\n`, 4, /digest/],
  [`formatVersion: 1\nanswers:\n${ENTRY}, path: ../a.md}\n`, 3, /inside this file's folder/],
  [`formatVersion: 1\nanswers:\n${ENTRY}}\nanswer: x\n`, 4, /unknown key/],
  [`formatVersion: 1\nanswers:\n${ENTRY}\n`, 3, /not valid YAML/],
  [Buffer.from('\ufeffformatVersion: 1\n', 'utf16le'), 1, /not UTF-8/],
  [`formatVersion: 1\n${'#\n'.repeat(600_000)}`, 1, /over 1.0 MiB/],
])('a faulty file (%#) is an error with its line, and is never written over', async (text, line, message) => {
  const root = folder({ 'a.md': DAGNY, [FILE]: text });
  const before = contents(root);
  for (const result of [await scrub(root), await licenses(root), await answerAll(root)]) {
    expect(result.ok).toBe(false);
    const fault = { code: 'source/invalid-answers', path: FILE, line, message: expect.stringMatching(message) };
    expect(result.findings).toContainEqual(expect.objectContaining(fault));
  }
  await expect(waive(root, { prune: true })).rejects.toThrow(message);
  expect(contents(root)).toEqual(before);
});

test('it holds thousands of values, and refuses an answer that would make it too large to read', async () => {
  const root = folder({ 'a.md': people(4000) });
  await expect(answerAll(root, 'Invented for a test. '.repeat(12))).rejects.toMatchObject({ code: 'limit' });
  expect(Object.keys(contents(root))).toEqual(['a.md']);
  expect((await answerAll(root)).written).toBe(4000);
  expect(codes(await scrub(root))).toEqual([]);
}, 60_000);

test("no rule takes an entry's digest for a secret, in the file or as a manifest lists it", async () => {
  const entries = Object.keys(CATALOGUE).map((rule) => ({
    rule,
    digest: seededText(rule, 32, '0123456789abcdef'),
    reason: 'A sample password',
  }));
  const lines = entries.map(
    ({ rule, digest, reason }) => `  - {rule: ${rule}, digest: ${digest}, reason: "${reason}"}\n`,
  );
  const root = folder({
    [FILE]: `formatVersion: 1\nanswers:\n${lines.join('')}`,
    'MANIFEST.json': `[\n${entries.map((entry) => JSON.stringify(entry)).join(',\n')}\n]\n`,
  });
  expect(codes(await scrub(root))).toEqual(['source/stale-waiver']);
});
