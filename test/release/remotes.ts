import { pathToFileURL } from 'node:url';
import { build, publish } from 'packwright';
import { bareRepository, git } from '../support/git.js';
import { demoPack, folder, RECIPE } from '../support/trees.js';

export const refsOf = (remote) => git(remote, 'for-each-ref', '--format=%(refname) %(objectname)');
export const tagsOf = (remote) => git(remote, 'tag').split('\n');
export const urlOf = (remote, ref = '') => pathToFileURL(remote).href + (ref && `#${ref}`);
export const versionAt = (remote, ref = 'HEAD') => JSON.parse(git(remote, 'show', `${ref}:MANIFEST.json`)).version;

export function emptyRemote(...flags) {
  return bareRepository('--initial-branch=trunk', ...flags);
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
