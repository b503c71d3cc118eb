import { execFileSync } from 'node:child_process';
import { build, check, licenses, scrub, verify } from 'packwright';
import { expect, test } from 'vitest';
import { extracted } from '../support/builds.ts';
import { fakeToken, seededBytes } from '../support/random.ts';
import { contents, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const SEEDS = Number(process.env.PACK_TEST_SEEDS ?? 16);
const SHAPES = ['skills/meals', 'meals', 'plugins/kitchen/skills/meals', ''];
const FOLDERS = [
  '',
  '',
  'docs/',
  'docs/plans/',
  'src/',
  'scripts/',
  'references/',
  'data/',
  '.github/',
  'cron/',
  'node_modules/',
  'LICENSES-old/',
  'plugins/kitchen/',
];
const NAMES = ['a.md', 'b.csv', 'c.txt', 'CLAUDE.md', 'notes.md', 'é.md', 'a b.txt', '.DS_Store', '.env'];
const GLOBS = [
  'docs',
  '/docs',
  'docs/plans',
  '*.csv',
  'data/',
  'data/b.csv',
  'notes.md',
  'scripts/c.txt',
  'references/**',
  'src',
];

/** Each is an error wherever it ships. */
const FAULTS = [
  ['c.txt', () => `Use ${fakeToken()}\n`],
  ['team.md', () => 'Ask dagny.brakhage@ravensgate.io.\n'],
  ['TERMS.md', () => 'These files may not be redistributed.\n'],
  ['README.rst', () => 'This plugin may not be redistributed.\n\n'],
  ['tool.py', () => '# SPDX-License-Identifier: CC-BY-NC-4.0\n'],
  ['REUSE.toml', () => 'version = 1\n[[annotations]]\npath = "**/*.csv"\nSPDX-License-Identifier = "CC-BY-NC-4.0"\n'],
  ['broken/SKILL.md', () => '---\nname: [\n---\n'],
];

function randomSource(seed) {
  const random = seededBytes(seed, 2000).values();
  const below = (limit) => random.next().value % limit;
  const pick = (items) => items[below(items.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const shape = SHAPES[seed % SHAPES.length];
  const inSkill = shape === '' ? '' : `${shape}/`;
  const place = () => pick(['', inSkill]) + pick(FOLDERS);
  const files = Object.fromEntries([...some(20, () => [place() + pick(NAMES), ''])]);
  const mentioned = some(2, () => pick(Object.keys(files))).filter((path) => path?.startsWith(inSkill));
  for (const [name, text] of some(2, () => pick(FAULTS))) files[place() + name] = text();
  const lists = {
    shared: shape.startsWith('skills/') ? [] : [`./${shape}`],
    include: some(2, () => pick(['', inSkill]) + pick(GLOBS).replace(/^\//, '')),
    exclude: [...some(2, () => pick(GLOBS)), ...(shape.startsWith('plugins/') ? ['/plugins'] : [])],
  };
  const keys = Object.entries({ ...lists, repository: below(2) === 0 }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
  );
  Object.assign(files, {
    'pack.yaml': RECIPE + keys.join(''),
    'SOUL.md': 'You cook.\n',
    [`${inSkill}SKILL.md`]: skill(
      'meals',
      mentioned.map((path) => `See \`${path.slice(inSkill.length)}\`.`).join('\n'),
    ),
    [`${pick(['', inSkill])}.gitignore`]: `${some(2, () => pick(GLOBS)).join('\n')}\n`,
  });
  // A last line of its own tells each file in the archive, under whatever path it ships.
  const marks = new Map(Object.keys(files).map((path, index) => [path, `# file ${index}.`]));
  const root = writeTree(
    `${folder()}/meals`,
    Object.fromEntries([...marks].map(([path, mark]) => [path, `${files[path]}${mark}\n`])),
  );
  if (below(3) > 0)
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
    ])
      execFileSync('git', args, { cwd: root });
  return { root, marks };
}

const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');
const placesOf = (findings) => findings.map(({ code, path, line }) => `${code} ${path}:${line}`);

/** Takes away what blocks, so that there is an archive to look into. */
async function builtAfterRepair(root, marks, first) {
  if (first.ok) return first;
  const isFaulty = (path) => FAULTS.some(([name]) => `/${path}`.endsWith(`/${name}`));
  for (const [path, mark] of marks) {
    if (!path.endsWith('SKILL.md') && isFaulty(path)) writeTree(root, { [path]: `${mark}\n` });
    else if (path.endsWith('SKILL.md'))
      writeTree(root, { [path]: skill(isFaulty(path) ? `broken${mark.match(/\d+/)}` : 'meals', mark) });
  }
  return build(root, { out: folder() });
}

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))('a random source (seed %i)', async (seed) => {
  const { root, marks } = randomSource(seed);
  const first = await build(root, { out: folder() });
  const ofBuild = placesOf(errorsOf(first));
  const isListed = (path, { leftOut }) =>
    leftOut.some((entry) => entry.path === path || (entry.path.endsWith('/') && path.startsWith(entry.path)));
  // The scrub also reads what the repository has besides.
  const ofScrub = errorsOf(await scrub(root)).filter(({ path }) => !isListed(path, first));
  const ofOthers = [...ofScrub, ...errorsOf(await licenses(root)), ...errorsOf(await check(root))];
  expect(placesOf(ofOthers).filter((place) => !ofBuild.includes(place))).toEqual([]);

  const built = await builtAfterRepair(root, marks, first);
  expect(placesOf(errorsOf(built))).toEqual([]);
  expect(placesOf(errorsOf(await verify(built.archive.path, { source: root })))).toEqual([]);
  const archived = Object.values(contents(extracted(built.archive.path))).join('\n');
  expect([...marks].filter(([path, mark]) => archived.includes(mark) === isListed(path, built))).toEqual([]);
});
