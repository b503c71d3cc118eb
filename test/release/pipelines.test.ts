import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waive } from 'packwright';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CLI, codes, pack, packJson, REPOSITORY } from '../support/cli.js';
import { git } from '../support/git.js';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.js';
import { demoPack, writeTree } from '../support/trees.js';

const NOTES = 'skills/meals/notes.md';
const definition = (name) => parse(readFileSync(join(REPOSITORY, name), 'utf8'));

function repository(files) {
  const root = demoPack(files);
  git(root, 'init');
  return root;
}

test("--staged reads the index and not the disk, under the pack's private list, from any folder", () => {
  const cwd = repository({
    [NOTES]: `Ask Thornquist for ${fakeToken()}\n`,
    'pack.private.yaml': 'terms: [Thornquist]\n',
  });
  expect(packJson(['scrub', '--staged'], { cwd })).toMatchObject({ ok: true, files: 0 });
  git(cwd, 'add', NOTES, 'SOUL.md');
  writeTree(cwd, { [NOTES]: 'Clean now.\n', 'SOUL.md': fakeToken('unstaged') });
  expect(packJson(['scrub', '--staged'], { cwd: join(cwd, 'skills') }).findings).toMatchObject([
    { code: 'identity/private-term', path: NOTES },
    { code: 'secret/token', path: NOTES },
  ]);
  expect(packJson(['scrub', '--staged', 'SOUL.md'], { cwd })).toMatchObject({ ok: true, files: 1 });
  git(cwd, 'add', NOTES, 'pack.private.yaml');
  expect(codes(packJson(['scrub', '--staged'], { cwd }), 'error')).toEqual(['archive/private-list']);
});

test("the hook's command stops `git commit -a`, which has an index of its own", () => {
  needsPosix();
  const [{ entry }] = definition('.pre-commit-hooks.yaml');
  const hook = `#!/bin/sh\n${entry.replace('pack', `"${process.execPath}" "${CLI}"`)}\n`;
  const cwd = writeTree(repository(), { '.git/hooks/pre-commit': hook });
  chmodSync(join(cwd, '.git/hooks/pre-commit'), 0o755);
  const commit = () => git(cwd, '-c', 'user.name=A', '-c', 'user.email=a@example.org', 'commit', '-am', 'Edit');
  git(cwd, 'add', '-A');
  commit();
  writeTree(cwd, { 'SOUL.md': fakeToken() });
  expect(commit).toThrow('secret/token');
});

test('in SARIF a waived finding is no result', async () => {
  const root = demoPack({ [NOTES]: fakeToken() });
  await waive(root, { at: [NOTES], reason: 'A revoked sample' });
  const [run] = JSON.parse(pack(['scrub', root, '--format', 'sarif']).stdout).runs;
  expect([run.results, run.properties.waived]).toMatchObject([
    [],
    [{ ruleId: 'secret/token', reason: 'A revoked sample' }],
  ]);
});
