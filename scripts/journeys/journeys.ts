// An author's and an operator's first days, in order. Each journey starts from what the earlier ones left.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { closeSync, copyFileSync, existsSync, openSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  CHECKOUT,
  enterHome,
  follow,
  HERMES,
  HOME,
  IS_WINDOWS,
  pack,
  packFails,
  read,
  run,
  SCRATCH,
  write,
} from './session.js';

const LIVE = join(HERMES, 'profiles/kitchen');
const INSTALLED = join(HERMES, 'profiles/meals');
const SOURCE = 'packs/meals';
const MENU = 'skills/food/menu';
const [FIRST, SECOND] = [join('dist', 'meals-0.1.0.tgz'), join('dist', 'meals-0.2.0.tgz')];

async function journey(name: string, steps: () => Promise<unknown>, missing?: string | false): Promise<void> {
  try {
    if (!missing) await steps();
    console.log(missing ? `skipped  ${name}: ${missing}` : `ok       ${name}`);
  } catch (error) {
    console.log(`FAILED   ${name}\n${(error as Error).stack}`);
    process.exitCode = 1;
  }
}

function skill(name: string, body: string): string {
  return `---\nname: ${name}\ndescription: Use when planning meals.\n---\n\n# ${name}\n\n${body}\n`;
}

function edit(path: string, from: string | RegExp, to: string): void {
  write('', { [path]: read(path).replace(from, to) });
}

/** In two steps, as Wine ignores a rename that changes only letter case. */
function respell(folder: string, from: string, to: string): void {
  renameSync(join(folder, from), join(folder, 'moved'));
  renameSync(join(folder, 'moved'), join(folder, to));
}

enterHome();
console.log(`${process.env.JOURNEY_EXECUTABLE || `Node ${process.version}`} on ${process.platform}`);
const noGit = await run('git', ['--version']).then(
  () => false as const,
  () => 'git is not on PATH',
);

await journey('build Sitebase to the sha256 in the README', async () => {
  await pack('build', 'sitebase', '--out', 'sample');
  const archive = readdirSync('sample').find((name) => name.endsWith('.tgz')) as string;
  const digest = createHash('sha256')
    .update(readFileSync(join('sample', archive)))
    .digest('hex');
  assert.equal(digest, /sha256 +(\w{64})/.exec(read(CHECKOUT, 'README.md'))?.[1]);
});

await journey('init, and the build that it suggests', async () => {
  await follow(await pack('init', 'blank'), /`pack (build [^`]+)`/);
  assert.ok(existsSync('dist/blank-0.1.0.tgz'));
});

await journey("init --from a profile in Hermes's default home", async () => {
  write(LIVE, {
    'SOUL.md': 'You plan meals for a household.\n',
    'config.yaml': 'terminal:\r\n  timeout: 180\r\n',
    'memories/USER.md': 'Dislikes leeks.\n',
    [`${MENU}/SKILL.md`]: skill('menu', 'List seven dinners.'),
    [`${MENU}/references/Soups.md`]: 'Leek and potato.\n',
    [`${MENU}/references/crêpes.md`]: 'Flour, eggs and milk.\n',
    [`${MENU}/Lists/shop.md`]: 'Eggs.\n',
    [`${MENU}/scripts/shop.sh`]: '#!/bin/sh\necho eggs\n',
  });
  await pack('init', 'meals', '--from', 'kitchen', '--description', 'Plans meals.', '--author', 'The Meals authors');
  assert.equal(read(SOURCE, MENU, 'references/crêpes.md'), 'Flour, eggs and milk.\n');
  assert.ok(!existsSync(join(SOURCE, 'memories')));
});

await journey('sync an edit, and a file and a folder whose names change only in letter case', async () => {
  edit(join(LIVE, MENU, 'SKILL.md'), 'seven', 'five');
  respell(join(LIVE, MENU), 'references/Soups.md', 'references/soups.md');
  respell(join(LIVE, MENU), 'Lists', 'lists');
  await pack('sync', 'meals', '--from', 'kitchen');
  assert.match(read(SOURCE, MENU, 'SKILL.md'), /five/);
  assert.deepEqual(readdirSync(join(SOURCE, MENU, 'references')).sort(), ['crêpes.md', 'soups.md']);
  assert.deepEqual(readdirSync(join(SOURCE, MENU)).sort(), ['SKILL.md', 'lists', 'references', 'scripts']);
});

await journey('check --fix', async () => {
  write(SOURCE, { 'skills/pantry/SKILL.md': skill('pantry', 'Count.'), 'skills/pantry/a.sh': '#!/bin/sh\r\nls\r\n' });
  await packFails(1, 'check', 'meals');
  await pack('check', 'meals', '--fix');
  assert.equal(read(SOURCE, 'skills/pantry/a.sh'), '#!/bin/sh\nls\n');
});

await journey('scrub --fix', async () => {
  const token = `ghp_${randomBytes(64).toString('base64').replace(/\W/g, '').slice(0, 36)}`;
  const path = ['C:', 'Users', 'thornquist', 'menu'].join('\\');
  write(SOURCE, { 'skills/pantry/notes.md': `Send ${token}\r\nfrom ${path}\r\n` });
  assert.match(await packFails(1, 'scrub', 'meals'), /skills\/pantry\/notes\.md/);
  await pack('scrub', 'meals', '--fix');
  assert.doesNotMatch(read(SOURCE, 'skills/pantry/notes.md'), /ghp_|thornquist/);
});

await journey('build on several threads, and verify by a full path', async () => {
  write(SOURCE, { 'skills/pantry/stock.txt': 'Two eggs, one leek and some flour.\n'.repeat(70_000) });
  await pack('build', 'meals');
  await pack('verify', resolve(FIRST), '--source', resolve(SOURCE));
});

await journey('review', async () => {
  await pack('review', FIRST, '--out', 'page.html');
  assert.match(read('page.html'), /shop\.sh/);
});

await journey('export', async () => {
  await pack('export', FIRST, '--as', 'skills', '--out', 'zips');
  assert.equal(readdirSync('zips').filter((name) => /^(?:menu|pantry)\b.*\.zip$/.test(name)).length, 2);
  await pack('export', FIRST, '--as', 'well-known', '--out', 'site');
  assert.match(read('site/.well-known/skills/index.json'), /scripts\/shop\.sh/);
});

await journey('unpack, and verify the folder as the same release', async () => {
  await pack('unpack', FIRST, '--to', 'unpacked');
  await pack('verify', 'unpacked', '--sha256', createHash('sha256').update(readFileSync(FIRST)).digest('hex'));
});

await journey('catalog', async () => {
  await pack('catalog', 'index', FIRST, '--db', resolve('catalog.db'));
  assert.match(await pack('catalog', 'search', 'pantry', '--db', resolve('catalog.db')), /skills\/pantry|meals/);
});

await journey('install by the command that verify suggests, from a path with spaces', async () => {
  await follow((await pack('verify', resolve(FIRST))).replace(/pack install/, '$& --yes'), /`pack (install .+)`/);
  assert.match(read(INSTALLED, MENU, 'SKILL.md'), /five/);
  await pack('verify', INSTALLED);
});

await journey("upgrade, keeping the operator's work, while another program has a file open", async () => {
  write(INSTALLED, { 'memories/USER.md': 'Likes soup.\n', 'skills/pantry/notes.md': 'Mine.\n' });
  edit(join(SOURCE, 'pack.yaml'), /^version: .*/m, 'version: 0.2.0');
  edit(join(SOURCE, 'SOUL.md'), 'household', 'canteen');
  respell(join(SOURCE, MENU), 'references/soups.md', 'references/SOUPS.md');
  respell(join(SOURCE, MENU), 'lists', 'Lists');
  await pack('build', 'meals');

  const held = openSync(join(INSTALLED, 'SOUL.md'), 'r');
  const upgrade = pack('install', SECOND, '--yes');
  const isRenaming = (): boolean =>
    readdirSync(INSTALLED).some((name) => existsSync(join(INSTALLED, name, 'journal.json')));
  while (!isRenaming() && !(await Promise.race([upgrade, pause(20)])));
  await pause(1500);
  closeSync(held);
  await upgrade;

  assert.match(read(INSTALLED, 'SOUL.md'), /canteen/);
  assert.equal(read(INSTALLED, 'memories/USER.md') + read(INSTALLED, 'skills/pantry/notes.md'), 'Likes soup.\nMine.\n');
  assert.deepEqual(readdirSync(join(INSTALLED, MENU, 'references')).sort(), ['SOUPS.md', 'crêpes.md']);
  assert.ok(readdirSync(join(INSTALLED, MENU)).includes('Lists'));
});

await journey(
  'publish, then verify the URL and a clone that converts line endings',
  async () => {
    const remote = join(HOME, 'meals.git');
    await run('git', ['init', '--quiet', '--bare', remote]);
    await pack('publish', SECOND, '--to', remote);
    await pack('verify', `${pathToFileURL(remote)}#v0.2.0`);
    await run('git', ['-c', 'core.autocrlf=true', 'clone', '--quiet', remote, 'clone']);
    await pack('verify', 'clone');
  },
  noGit,
);

await journey(
  'a git.exe in the working folder is not run',
  async () => {
    copyFileSync(process.execPath, 'git.exe');
    process.env.PATH = SCRATCH;
    assert.match(await packFails(2, 'publish', SECOND, '--to', 'origin'), /git was not found/);
  },
  !IS_WINDOWS && 'only Windows looks there',
);

process.chdir(CHECKOUT);
rmSync(SCRATCH, { recursive: true, force: true });
