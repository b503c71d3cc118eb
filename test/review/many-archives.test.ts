import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { approve, build, install } from 'packwright';
import { expect, test } from 'vitest';
import { pack } from '../support/cli.ts';
import { demoPack, folder, RECIPE } from '../support/trees.ts';

async function archives(count) {
  const [out, paths] = [folder(), []];
  for (let at = 0; at < count; at++) {
    const files = { 'pack.yaml': RECIPE.replace('demo', `kitchen-helper-with-a-long-name-${at}`) };
    paths.push(
      (await build(demoPack(at === 1 ? { ...files, 'SOUL.md': 'You order.\n' } : files), { out })).archive.path,
    );
  }
  return paths;
}

test('twenty archives give one verdict each, within 80 columns', async () => {
  const [paths, reviews] = [await archives(20), join(folder(), 'reviews.yaml')];
  await approve(paths[0], { reviews, reason: 'Read it', all: true });
  const rows = pack(['verify', ...paths, '--reviews', reviews]).stdout.match(/^ +(?:ok|waiting|failed) .*/gm);
  expect(rows.map((row) => row.trim().split(' ')[0])).toEqual(['ok', 'waiting', ...Array(18).fill('ok')]);
  expect(rows[1]).toMatch(/name-1-1\.0\.0\.tgz +1 to decide$/);
  expect(rows.filter((row) => row.length > 80)).toEqual([]);
});

test('an edited profile is not called unfit to install, alone or among others', async () => {
  const [archive] = await archives(1);
  const { plan } = await install(archive, { yes: true });
  appendFileSync(join(plan.path, 'SOUL.md'), 'Be brief.\n');
  for (const targets of [[plan.path], [plan.path, archive]]) {
    const { stdout } = pack(['verify', ...targets]);
    expect(stdout).toContain('can stay');
    expect(stdout).not.toMatch(/do not install/i);
  }
});
