import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, verify } from 'packwright';
import { afterEach, expect, test, vi } from 'vitest';
import { codes, pack } from '../support/cli.js';
import { git } from '../support/git.js';
import { needsPosix } from '../support/posix.js';
import { folder } from '../support/trees.js';
import { edition, emptyRemote, publishEdition, refsOf, tagsOf, urlOf, versionAt } from './remotes.js';

afterEach(() => vi.unstubAllEnvs());

function useGitSettings(...settings) {
  const file = join(folder(), 'gitconfig');
  for (const [key, value] of settings) git(folder(), 'config', '--file', file, key, value);
  vi.stubEnv('GIT_CONFIG_GLOBAL', file);
}

test("packs share a remote with each other and with the source's own tags", async () => {
  const [to, source] = [emptyRemote(), folder({ 'notes.md': 'Source.\n' })];
  git(source, 'init');
  git(source, 'add', '.');
  git(source, '-c', 'user.name=A', '-c', 'user.email=a@example.org', 'commit', '-m', 'Start');
  git(source, 'push', to, 'HEAD:refs/heads/trunk', 'HEAD:refs/tags/v1.0.0');
  for (const name of ['demo', 'other']) await publishEdition(to, '1.0.0', { name, branch: name });
  expect((await publishEdition(to, '1.1.0')).published).toMatchObject({ branch: 'demo', isDefaultBranch: false });
  await publishEdition(to, '1.2.0');
  await publishEdition(to, '1.2.0', { name: 'other' });
  expect(tagsOf(to).filter((tag) => !tag.startsWith('pack/'))).toEqual(['v1.0.0']);
  expect(await verify(urlOf(to, 'pack/other/v1.0.0'))).toMatchObject({ ok: true, name: 'other' });
  expect(await verify(urlOf(to, 'v1.1.0'))).toMatchObject({ ok: true, name: 'demo' });
  await expect(verify(urlOf(to, 'v1.2.0'))).rejects.toThrow('several packs');
  for (const ref of ['', 'v1.0.0']) {
    const { ok, findings } = await verify(urlOf(to, ref));
    expect([ok, findings.map(({ hint }) => hint)]).toEqual([false, [expect.stringContaining('(demo, other)')]]);
  }
});

test('a plain tag on another branch, as 0.2.0 wrote it, still counts as the release', async () => {
  const to = emptyRemote();
  await publishEdition(to, '1.0.0', { branch: 'release' });
  git(to, 'tag', 'v1.0.0', 'release');
  git(to, 'tag', '-d', 'pack/demo/v1.0.0');
  await publishEdition(to, '1.1.0', { branch: 'release' });
  const again = await publishEdition(to, '1.0.0', { branch: 'release' });
  expect(again.published).toMatchObject({ status: 'unchanged', tag: 'v1.0.0' });
  const other = await publishEdition(to, '1.0.0', { branch: 'fresh', files: { 'SOUL.md': 'You bake.\n' } });
  expect(codes(other, 'error')).toEqual(['manifest/version-reused']);
});

test('a prerelease moves only a branch of its own, and blocks no stable fix', async () => {
  const to = emptyRemote();
  await publishEdition(to, '1.0.0');
  expect((await publishEdition(to, '2.0.0-beta.1')).published).toMatchObject({ branch: null, tag: 'v2.0.0-beta.1' });
  await publishEdition(to, '2.0.0-beta.2', { branch: 'trunk' });
  await publishEdition(to, '2.0.0-beta.3', { branch: 'next' });
  expect([versionAt(to), versionAt(to, 'next')]).toEqual(['1.0.0', '2.0.0-beta.3']);
  expect((await verify(urlOf(to, 'v2.0.0-beta.1'))).ok).toBe(true);
  // 0.2.0 left a prerelease on the branch.
  git(to, 'update-ref', 'refs/heads/trunk', 'v2.0.0-beta.1');
  expect((await publishEdition(to, '1.0.1')).ok).toBe(true);
  expect(versionAt(to)).toBe('1.0.1');
});

test.each([
  ['pushurl', (_, decoy) => ['remote.upstream.pushurl', decoy]],
  ['url', (_, decoy) => ['remote.upstream.url', decoy]],
  ['pushInsteadOf', (to, decoy) => [`url.${decoy}.pushInsteadOf`, to]],
  ['insteadOf', (to, decoy) => [`url.${decoy}.insteadOf`, to]],
])('a global %s does not redirect a push', async (_, setting) => {
  const [to, decoy] = [emptyRemote(), emptyRemote()];
  useGitSettings(setting(urlOf(to), urlOf(decoy)));
  await publishEdition(urlOf(to), '1.0.0');
  expect([versionAt(to), refsOf(decoy)]).toEqual(['1.0.0', '']);
});

test("a remote's name means the repository's own setting, not a global one", async () => {
  const [to, decoy, cwd] = [emptyRemote(), emptyRemote(), folder()];
  git(cwd, 'init', '--object-format=sha256');
  git(cwd, 'remote', 'add', 'origin', to);
  const { archive } = await build(edition('1.0.0'), { out: folder() });
  useGitSettings(['remote.origin.pushurl', decoy]);
  expect(pack(['publish', archive.path, '--to', 'origin'], { cwd }).status).toBe(0);
  expect([versionAt(to), refsOf(decoy)]).toEqual(['1.0.0', '']);
});

test.each([
  ['sha256', 'sha1'],
  ['sha1', 'sha256'],
])('a %s remote takes releases from a user whose default is %s', async (theirs, ours) => {
  const to = emptyRemote(`--object-format=${theirs}`);
  vi.stubEnv('GIT_DEFAULT_HASH', ours);
  for (const version of ['1.0.0', '1.1.0']) await publishEdition(to, version);
  expect(await verify(urlOf(to))).toMatchObject({ ok: true, version: '1.1.0' });
});

test('every line of a rejecting hook is shown', async () => {
  needsPosix();
  const to = emptyRemote();
  const lines = ['*** Policy ***', 'The tag (already exists) is not the reason.', 'Read /srv/policy?part=2 first.'];
  writeFileSync(
    join(to, 'hooks/pre-receive'),
    `#!/bin/sh\n${lines.map((line) => `echo '${line}'\n`).join('')}exit 1\n`,
  );
  chmodSync(join(to, 'hooks/pre-receive'), 0o755);
  const { archive } = await build(edition('1.0.0'), { out: folder() });
  const { status, stderr } = pack(['publish', archive.path, '--to', to]);
  expect(status).toBe(2);
  expect(stderr).toContain(lines.map((line) => `  remote: ${line}\n`).join(''));
});

test('a folder that is no repository is refused as a remote', async () => {
  await expect(publishEdition(folder(), '1.0.0')).rejects.toMatchObject({ code: 'not-found' });
});
