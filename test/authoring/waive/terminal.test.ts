import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { build, scrub } from 'packwright';
import { beforeEach, expect, test } from 'vitest';
import { codes, PACK } from '../../support/cli.ts';
import { needsPosix } from '../../support/posix.ts';
import { fakeToken, seededText } from '../../support/random.ts';
import { contents, demoPack, folder } from '../../support/trees.ts';
import { git, read } from '../../vendor/fixtures.ts';
import { ADDED_WORDS, askedIn, DAGNY, FILE, HOST } from './support.ts';

const DRIVER = fileURLToPath(new URL('terminal.py', import.meta.url));
const CTRL_C = '\x03';

beforeEach(needsPosix);

/** Runs `pack waive .` at a terminal. Once the replies are used up, the input ends. */
function atTerminal(cwd, replies, ...flags) {
  const args = [DRIVER, JSON.stringify(replies), ...PACK, 'waive', '.', ...flags];
  const env = { ...process.env, NO_COLOR: '1' };
  return JSON.parse(execFileSync('python3', args, { cwd, env, encoding: 'utf8', timeout: 30_000 }));
}

test('each question is asked with its values, and answered with a reason or the usual one', async () => {
  const root = folder({ 'a.md': DAGNY, 'b.md': HOST, 'c/LICENSE': ADDED_WORDS });
  const { screen, status } = atTerminal(root, ['a', 'Invented people', 'huh', 'a', '', 'a', '']);
  expect(screen).toMatch(
    /Question 1 of 3: .* at ravensgate\.io.*a\.md:1: Ask dagny\.brakhage@ravensgate\.io.*10\.1\.4\.237.*Valid until 2030.*answers for 3 values/s,
  );
  expect(status).toBe(0);
  expect((await scrub(root)).waived).toMatchObject([{ reason: 'Invented people' }, { reason: 'Public or made up' }]);
});

test('Enter and the end of the input decide nothing, and an answer survives Ctrl-C', async () => {
  const root = folder({ 'a.md': DAGNY, 'b.md': HOST });
  expect(atTerminal(root, [''])).toMatchObject({ status: 1 });
  expect(Object.keys(contents(root))).toEqual(['a.md', 'b.md']);
  expect(atTerminal(root, ['a', '', CTRL_C]).status).not.toBe(0);
  expect([await askedIn(root), Object.keys(contents(root))]).toEqual([['b.md'], ['a.md', 'b.md', FILE]]);
});

test('it says how many values it has not shown, and shows them on request', () => {
  const names = Array.from({ length: 9 }, (_, n) => `${seededText(n, 7, 'bdgklmnprv')}.brakhage@ravensgate.io`);
  const root = folder({ 'a.md': names.map((name) => `Ask ${name}.\n`).join('') });
  const [before, after] = atTerminal(root, ['s', 'q']).screen.split('[l]: s');
  expect(before).toContain('show the other 4 values; an answer covers all 9');
  expect([before, after].map((text) => names.filter((name) => text.includes(name)))).toEqual([
    names.slice(0, 5),
    names.slice(5),
  ]);
});

test('no secret is shown whole, not even beside an identity, and a file cannot send control codes to the terminal', () => {
  const [long, short, token] = [seededText('long', 28), 'k7Qw2zRp9', fakeToken()];
  const root = folder({
    'a.js': `const API_SECRET = "${long}"; // \x1b[2J dagny.brakhage@ravensgate.io ${token} Thornquist\n`,
    'b.md': `Use postgres://app:${short}@db.ravensgate.io/stock, or type ${short}.\n`,
    'pack.private.yaml': 'terms: [Thornquist]\n',
  });
  const { screen } = atTerminal(root, Array(6).fill('l'));
  expect(screen).toContain(`${long.slice(0, 4)}*** (28 characters)`);
  expect(screen).toContain('too short to show');
  for (const hidden of [long.slice(4, 10), short.slice(0, 3), token.slice(4, 12), 'Thornquist', '\x1b[2J'])
    expect(screen).not.toContain(hidden);
  const aboutSecrets = screen.split('Question ').filter((text) => /^\d.*secret/.test(text));
  expect(aboutSecrets.map((text) => text.includes('put on the private list'))).toEqual([false, false]);
});

test('it shows each value in encoded data, and never a password that lies in it or in a link', () => {
  const password = ['Heron', '4821x'].join('');
  const root = folder({
    'a.md': `${btoa(`${DAGNY}${HOST}password: ${password}\n`)}\n`,
    'b.md': `https://ravensgate.atlassian.net/wiki/spaces/AB/pages/81723?password=${password}9\n`,
  });
  const { screen } = atTerminal(root, ['l', 'l']);
  expect(screen).toMatch(/dagny\.brakhage@ravensgate\.io.*10\.1\.4\.237.*too short to show.*a\.md:1/s);
  expect(screen).not.toContain(password);
});

test("a value in a file's name is shown from the source, although the manifest repeats it", () => {
  const { screen } = atTerminal(demoPack({ 'skills/meals/dagny.brakhage@ravensgate.io.md': 'Notes.\n' }), ['l']);
  expect(screen).toMatch(/^ {2}dagny\.brakhage@ravensgate\.io\r?$/m);
});

test('other formats ask nothing and stay masked', () => {
  const { screen } = atTerminal(folder({ 'a.md': DAGNY }), [], '--format', 'json');
  expect(screen).toContain('"questions"');
  expect(screen).not.toMatch(/brakhage|Your choice/);
});

test("replacing changes that question's values alone", () => {
  const root = folder({ 'a.md': DAGNY + HOST });
  expect(atTerminal(root, ['r', 'l']).screen).toMatch(/Changed 1 file.*Question 2 of 2/s);
  expect(read(root, 'a.md')).not.toContain('brakhage');
  expect(read(root, 'a.md')).toContain(HOST);
});

test('a value that is put on the private list blocks, and the list is neither committed nor shipped', async () => {
  const root = demoPack({
    'skills/meals/a.md': DAGNY,
    'pack.private.yaml': '# Ours\nterms: [Thornquist]\n',
    '.gitignore': 'dist',
  });
  git(root, 'init', '--quiet');
  const summary = atTerminal(root, ['p']).screen.split('[l]: p')[1];
  expect(summary).toMatch(/Put 1 value on the private list.*Next: .*pack scrub \. --fix/s);
  expect(summary).not.toMatch(/question|Nothing was waived/);
  expect(read(root, 'pack.private.yaml')).toBe('# Ours\nterms: [Thornquist, dagny.brakhage@ravensgate.io]\n');
  git(root, 'add', '--all');
  expect(git(root, 'ls-files')).not.toContain('private');
  const built = await build(root, { dryRun: true });
  expect(codes(built, 'error')).toContain('identity/private-term');
  expect(built.included.join()).not.toContain('private');
});

test.each([
  ['that git tracks', 'terms: [Thornquist]\n', true],
  ['that could lose a term', 'terms: Thornquist, Wickersham\n', false],
])('a private list %s is left as it is', (_, list, isTracked) => {
  const root = folder({ 'a.md': DAGNY, 'pack.private.yaml': list });
  git(root, 'init', '--quiet');
  if (isTracked) git(root, 'add', '--all');
  expect(atTerminal(root, ['p', 'q']).screen).toContain('nothing was added');
  expect(read(root, 'pack.private.yaml')).toBe(list);
});
