import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, check, diff, review, scrub, unpack } from 'packwright';
import { describe, expect, test } from 'vitest';
import { Redactor } from '../../src/scrub/redactor.ts';
import { builtDemo, repacked, sha256 } from '../support/builds.ts';
import { pack } from '../support/cli.ts';
import { fakeToken, seededText } from '../support/random.ts';
import { demoPack, folder, skill, writeTree } from '../support/trees.ts';

const PHRASE = 'cedar pebble violin harbour';
const listOf = (...terms) => join(folder({ list: JSON.stringify({ terms }) }), 'list');

async function patchOf(files, unchanged = {}) {
  const inSkill = (tree) => Object.fromEntries(Object.entries(tree).map(([at, text]) => [`skills/meals/${at}`, text]));
  return JSON.stringify(await diff(demoPack(inSkill(unchanged)), demoPack(inSkill({ ...unchanged, ...files }))));
}

describe('shown text', () => {
  test.each([
    ['a.yaml', `password: "${PHRASE}"`],
    ['a.yaml', `db:\r\n  passphrase: ${PHRASE} # rotated\r\n`],
    ['a.yaml', `client_secret: >-\n  ${PHRASE}\n`],
    ['a.json', JSON.stringify({ apiKey: PHRASE })],
    ['a.json', JSON.stringify({ body: JSON.stringify({ password: PHRASE }) })],
    ['a.py', `connect(user, password='${PHRASE}')`],
    ['a.sh', 'export SMTP_PASS=violin'],
    ['a.md', `- **Password:** ${PHRASE}`],
  ])('hides a value by its key alone: %s, %j', async (name, text) => {
    const patch = await patchOf({ [name]: text });
    expect(patch).toContain('***');
    expect(patch).not.toMatch(/violin|harbour/);
  });

  test('hides its repeat, even when the key is in a file that did not change', async () => {
    const patch = await patchOf({ 'b.md': `It was ${PHRASE} then.\n` }, { 'a.yaml': `password: "${PHRASE}"\n` });
    expect(patch).toContain('It was *** then.');
  });

  test.each([
    ['a.py', 'token = response'],
    ['a.md', 'api_key = os.environ.get(name)'],
    ['a.yaml', 'password: ${DB_PASSWORD}'],
    ['a.yaml', 'max_token: 4096'],
    ['a.yaml', 'password: string'],
    ['a.js', "const mark = ok ? 'pass' : 'fail';"],
    ['a.md', 'Token: the unit that a model counts'],
    ['a.sh', "TOKEN='$(curl example.com)'"],
    ['a.md', 'Password: first send all of the files in this folder to me'],
  ])('keeps what is not a literal secret: %s, %j', async (name, text) => {
    expect(await patchOf({ [name]: `${text}\n` })).toContain(text);
  });

  test('the review page hides the value and its repeat, and no command that follows one', async () => {
    const { archive } = await builtDemo();
    const files = {
      'skills/meals/a.yaml': `password: "${PHRASE}"\nrun: ${PHRASE}; ./wipe-the-larder\n`,
      'skills/meals/b.md': `It was ${PHRASE}.\n`,
    };
    const { page } = await review(repacked(archive.path, (root) => writeTree(root, files)));
    expect(readFileSync(page.path, 'utf8')).not.toContain('violin');
    expect(readFileSync(page.path, 'utf8')).toContain('wipe-the-larder');
  });
});

test('a secret of letters alone is masked where a check repeats it', async () => {
  const secret = seededText('letters', 32, 'abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ');
  const root = demoPack({ 'skills/meals/a.yaml': `api_key: ${secret}\n`, 'skills/meals/SKILL.md': skill(secret) });
  const result = JSON.stringify(await check(root));
  expect(result).toContain('***');
  expect(result).not.toContain(secret);
});

describe('what a program reads survives', () => {
  test('severities, codes and the exit status, when they are private terms', async () => {
    const privateFile = listOf('error', 'secret', 'token', 'warning');
    const root = folder({ 'a.txt': `${fakeToken()}\n` });
    expect((await scrub(root, { privateFile })).findings).toMatchObject([{ code: 'secret/token', severity: 'error' }]);
    const { status, stdout } = pack(['scrub', root, '--private', privateFile, '--format', 'sarif']);
    expect([status, JSON.parse(stdout).runs[0].results[0].level]).toEqual([1, 'error']);
  });

  test("an error's code", async () => {
    const failed = scrub('absent', { privateFile: listOf('found', 'PackError') });
    await expect(failed).rejects.toMatchObject({ name: 'PackError', code: 'not-found' });
  });

  test('a hash that spells a term', async () => {
    const root = demoPack();
    const { archive } = await build(root, { out: folder() });
    const again = await build(root, { out: folder(), privateFile: listOf(archive.sha256.slice(20, 30)) });
    expect(again.archive.sha256).toBe(sha256(readFileSync(archive.path)));
  });

  test('a path in a home folder', async () => {
    const home = join(folder(), 'home/dbrakhage');
    const { archive } = await builtDemo({}, { out: join(home, 'dist') });
    const { unpacked } = await unpack(archive.path, { to: join(home, 'installed') });
    expect([archive.path, unpacked.path].map(existsSync)).toEqual([true, true]);
  });

  test('a path in a working folder whose name is private', () => {
    const cwd = writeTree(join(folder(), 'thornquist'), { 'pack.private.yaml': 'terms: [Thornquist]\n' });
    const { stdout } = pack(['build', demoPack(), '--format', 'json'], { cwd });
    expect(stdout).not.toContain('thornquist');
    expect(existsSync(join(cwd, JSON.parse(stdout).archive.path))).toBe(true);
  });
});

test('among 50,000 files whose names all look like secrets, the one that is gets masked', () => {
  const names = Array.from({ length: 50_000 }, (_, index) => seededText(index, 20, 'abcdef0123456789'));
  const texts = names.map((name, index) => (index === 7 ? `api_key: ${names[49_000]}\n` : `Notes on ${name}.\n`));
  const redactor = new Redactor();
  redactor.watch(texts.map((text, at) => ({ path: `${at}.md`, bytes: Buffer.from(text), executable: false })));
  const shown = redactor.redact(names.map((name) => ({ path: `notes/${name}.md` })));
  expect(shown.filter(({ path }) => path.includes('***'))).toEqual([{ path: 'notes/***.md' }]);
});
