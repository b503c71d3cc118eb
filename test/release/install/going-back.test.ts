import { join } from 'node:path';
import { build, install, waive } from 'packwright';
import { expect, test } from 'vitest';
import { pack } from '../../support/cli.js';
import { demoPack, folder, RECIPE } from '../../support/trees.js';

async function release(version) {
  const root = demoPack({
    'pack.yaml': RECIPE.replace(/^version:.*/m, `version: ${version}`),
    'SOUL.md': 'The recipes are in /home/dbrakhage/recipes.\n',
  });
  await waive(root, { all: true, reason: 'A made-up login' });
  return (await build(root, { out: folder() })).archive.path;
}

test('the command to go back works as printed, for a pack with waivers', async () => {
  await install(await release('1.0.0'), { yes: true, acceptWaivers: true });
  const { stdout } = pack(['install', await release('2.0.0'), '--yes', '--accept-waivers']);
  const flags = /to go back .* (--name .*)/.exec(stdout)[1].split(' ');
  const kept = join(process.env.HERMES_HOME, 'profiles/demo/local/packwright/1.0.0.tgz');
  expect(pack(['install', kept, ...flags, '--yes']).stdout).toContain('Went back to demo 1.0.0');
});
