import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, publish } from 'packwright';
import { demoPack, folder, RECIPE } from '../support/trees.js';

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
export const refsOf = (remote) => git(remote, 'for-each-ref', '--format=%(refname) %(objectname)');
export const tagsOf = (remote) => git(remote, 'tag').split('\n');
export const urlOf = (remote, ref = '') => pathToFileURL(remote).href + (ref && `#${ref}`);
export const versionAt = (remote, ref = 'HEAD') => JSON.parse(git(remote, 'show', `${ref}:MANIFEST.json`)).version;

export function emptyRemote(...flags) {
  const remote = folder();
  git(remote, 'init', '--bare', '--initial-branch=trunk', ...flags);
  return remote;
}

/** The source of a pack whose content differs with its version. */
export function edition(version, { name = 'demo', files = {} } = {}) {
  const recipe = RECIPE.replace('1.0.0', version).replace('name: demo', `name: ${name}`);
  return demoPack({ 'pack.yaml': recipe, 'SOUL.md': `You plan meals, edition ${version}.\n`, ...files });
}

export async function publishEdition(to, version, { name, files, sign, ...options } = {}) {
  const { archive } = await build(edition(version, { name, files }), { out: folder(), sign });
  return publish(archive.path, { to, ...options });
}

export function newKey() {
  const key = join(folder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  writeFileSync(`${key}.signers`, `release@example.org ${readFileSync(`${key}.pub`, 'utf8')}`);
  return { key, signers: `${key}.signers` };
}
