import { build, init } from 'packwright';
import { expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { folder, RECIPE, skill } from '../support/trees.ts';

const SHARED = `${RECIPE}repository: true\nshared: [./]\n`;
const DEVELOPERS = { 'CLAUDE.md': 'Run the tests.\n', 'docs/plans/next.md': 'Buy the rival.\n', 'src/site.js': '1;\n' };
const repository = (body, files = {}) =>
  folder({ 'pack.yaml': SHARED, 'SOUL.md': 'You cook.\n', 'SKILL.md': skill('meals', body), ...DEVELOPERS, ...files });
const ofSkill = ({ included }) => included.flatMap((path) => /^skills\/meals\/(?!SKILL\.md)(.+)/.exec(path)?.[1] ?? []);
const planned = (root) => build(root, { dryRun: true });

test("what only its developers need stays out, although the skill speaks of its user's files", async () => {
  const body = 'Read the CLAUDE.md and `src/` of the project, and save the plan in `docs/plans/`.';
  const result = await planned(repository(body, { 'references/a.md': 'A.\n', 'README.md': 'See references/a.md.\n' }));
  expect(ofSkill(result)).toEqual(['references/a.md']);
  expect(result.leftOut.map(({ path }) => path)).toEqual(['CLAUDE.md', 'docs/', 'pack.yaml', 'src/']);
  expect(codes(result, 'error')).toEqual([]);
});

test.each([
  ['See [the guide](docs/my%20guide.md#top).', { 'docs/my guide.md': 'Then read b.md.\n', 'docs/b.md': 'B.\n' }],
  ['Pick one of `themes/*.json`.', { 'themes/dark.json': '{}\n' }],
  [
    'Run `python ${HERMES_SKILL_DIR}/run.py`.',
    { 'run.py': 'from kitchen import oven\n', 'kitchen/__init__.py': '', 'kitchen/oven.py': '' },
  ],
  ['Run it.', { 'scripts/a.py': 'open(ROOT / "data" / "x.csv")\n', 'data/x.csv': 'a\n', 'pyproject.toml': '' }],
  ['Run it.', { 'scripts/a.js': "require('../lib/b');\n", 'lib/b.js': '', 'lib/c.js': '' }],
  ['请阅读 词表.md。', { '词表.md': '词\n' }],
])('"%s" brings along what it leads to', async (body, files) => {
  expect(ofSkill(await planned(repository(body, files))).sort()).toEqual(Object.keys(files).sort());
});

test.each([
  ['exclude: [references/drafts]', ['references/a.md']],
  ['exclude: [/references]', []],
  ['exclude: [skills/meals/references/a.md]', ['references/drafts/b.md']],
  ['exclude: [references]\ninclude: [src]', ['src/site.js']],
])('%s works by the paths of the repository, and by those of the pack', async (keys, shipped) => {
  const files = { 'pack.yaml': `${SHARED}${keys}\n`, 'references/a.md': 'A.\n', 'references/drafts/b.md': 'B.\n' };
  expect(ofSkill(await planned(repository('Cook.', files)))).toEqual(shipped);
});

test("the name of a clone's folder changes no byte, unless pack.yaml has a path with it", async () => {
  const hash = async () => (await build(repository('Cook.'), { out: folder() })).archive.sha256;
  expect(await hash()).toBe(await hash());
  const recipe = `${SHARED}exclude: [skills/meals-main/references]\n`;
  const top = folder({ 'meals-main/pack.yaml': recipe, 'meals-main/SKILL.md': skill('meals') });
  expect((await planned(`${top}/meals-main`)).included).toContain('skills/meals-main/SKILL.md');
});

test('a SKILL.md that only lists the skills under skills/ is not adopted beside them', async () => {
  const root = folder({
    'SKILL.md': skill('all', 'See skills/meals/SKILL.md.'),
    'skills/meals/SKILL.md': skill('meals'),
  });
  await init(root);
  expect((await planned(root)).included.filter((path) => path.startsWith('skills/'))).toEqual([
    'skills/meals/SKILL.md',
  ]);
});
