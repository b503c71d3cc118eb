import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import matter from 'gray-matter';
import { build, exportArchive, init, scrubFix } from 'packwright';
import { expect, test } from 'vitest';
import { readFrontMatter } from '../../src/core/front-matter.ts';
import { extracted } from '../support/builds.ts';
import { REPOSITORY } from '../support/cli.ts';
import { demoPack, folder, skill } from '../support/trees.ts';

function refuse(): never {
  throw new Error('front matter is not code');
}

// gray-matter runs front matter that opens with `---js` unless this engine is replaced. Options also turn its cache off.
const theirReading = (text) => matter(text, { engines: { javascript: refuse } });

function expectSameReading(texts) {
  expect(texts.length).toBeGreaterThan(0);
  for (const text of texts) {
    const [ours, theirs] = [readFrontMatter(text), theirReading(text)];
    expect(ours.data).toHaveProperty('name');
    expect({ data: theirs.data, body: theirs.content }).toEqual({ data: ours.data, body: ours.body });
  }
}

function skillsIn(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('SKILL.md'));
  return paths.map((path) => readFileSync(join(root, path), 'utf8'));
}

test.each(['packs', 'templates'])('the skills in %s/', (name) => expectSameReading(skillsIn(join(REPOSITORY, name))));

test.each(['sitebase', 'repo-steward'])('the skills that %s ships and exports', async (name) => {
  const { archive } = await build(join(REPOSITORY, 'packs', name), { out: folder() });
  expectSameReading(skillsIn(extracted(archive.path, name)));
  const out = folder();
  await exportArchive(archive.path, { as: 'skills', out });
  const members = readdirSync(out).flatMap((zip) => Object.entries(unzipSync(readFileSync(join(out, zip)))));
  expectSameReading(members.filter(([path]) => path.endsWith('SKILL.md')).map(([, bytes]) => `${Buffer.from(bytes)}`));
});

test.each([
  ['meals', undefined],
  ['no', 'Plans: meals # and "more"'],
  ['2027-01-04', '--- yes'],
  ['1e3', "[a] {b} it's *so*"],
])('the skill that init writes for %s', async (name, description) => {
  const root = join(folder(), name);
  await init(root, { description });
  expectSameReading(skillsIn(root));
});

test('a skill whose front matter a fix has rewritten', async () => {
  const text = skill('meals').replace('\n---', '\nauthor: Thornquist\nhome: /home/mwickersham/meals\n---');
  const root = demoPack({ 'skills/meals/SKILL.md': text, 'pack.private.yaml': 'rewrite: {Thornquist: the cook}\n' });
  await scrubFix(root);
  expect(skillsIn(root).join()).not.toMatch(/Thornquist|mwickersham/);
  expectSameReading(skillsIn(root));
});

test('neither reader runs front matter', () => {
  const text = '---js\n{ name: globalThis.ran = "yes" }\n---\n';
  expect(() => theirReading(text)).toThrow('not code');
  expect(readFrontMatter(text).data).toBeUndefined();
  expect(globalThis.ran).toBeUndefined();
});
