import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { publish } from 'packwright';
import { expect } from 'vitest';
import { builtDemo } from '../../../support/builds.ts';
import { bareRepository } from '../../../support/git.js';
import { folder, RECIPE } from '../../../support/trees.ts';

export function newRemote() {
  const path = bareRepository();
  return { path, url: pathToFileURL(path).href };
}

export async function release(version, { name = 'demo', key, files = {}, out = folder() } = {}) {
  const pack = {
    'pack.yaml': RECIPE.replace('1.0.0', version).replace('demo', name),
    'SOUL.md': `You plan meals, edition ${version}.\n`,
    ...files,
  };
  return (await builtDemo(pack, { out, sign: key?.path })).archive.path;
}

export async function published(remote, version, options = {}) {
  const archive = await release(version, options);
  expect((await publish(archive, { to: remote.url, branch: options.branch })).ok).toBe(true);
  return archive;
}

export const profile = (name = 'demo') => join(process.env.HERMES_HOME, 'profiles', name);
export const edition = (name = 'demo') =>
  /edition (.*)\./.exec(readFileSync(join(profile(name), 'SOUL.md'), 'utf8'))[1];
export const statuses = ({ packs }) => Object.fromEntries(packs.map((pack) => [pack.profile, pack.status]));

/** Makes a profile's record the one that 0.2.0 wrote. */
export function withOldRecord(root) {
  const path = join(root, 'local/packwright/install.json');
  const { name, current } = JSON.parse(readFileSync(path, 'utf8'));
  const record = { formatVersion: 1, name, current: { version: current.version, sha256: current.sha256 } };
  writeFileSync(path, JSON.stringify(record));
}
