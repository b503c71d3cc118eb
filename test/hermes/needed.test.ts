import { expect, test } from 'vitest';
import { RECIPE, skill } from '../support/trees.js';
import { findingsIn, labels, packFindings, packLabels } from './support.js';

const SKILL = 'skills/meals/SKILL.md';
const BESIDE = {
  'templates/params.yaml': 'a: 1\n',
  'tools/server.py': 'print(1)\n',
  'cards.yaml': 'a: 1\n',
  'package.json': '{}',
  '知识/菜单.md': 'Text.',
  'Wine List.md': 'Text.',
  'docs/notes.md': 'Text.',
  'memories/MEMORY.md': 'Text.',
};
const jobs = (prompt) =>
  JSON.stringify({ jobs: [{ id: 'a', prompt, enabled: false, schedule: { kind: 'interval', minutes: 5 } }] });

test.each([
  ['SOUL.md', 'Take the schema from templates/params.yaml.', 'error files/not-shipped'],
  ['SOUL.md', 'Read **cards.yaml** first.', 'error files/not-shipped'],
  ['SOUL.md', 'Look in `templates/`.', 'warning files/not-shipped'],
  ['SOUL.md', '先读`知识/菜单.md`。', 'error files/not-shipped'],
  ['SOUL.md', 'Read "Wine List.md".', 'error files/not-shipped'],
  ['SOUL.md', 'Read `templates\\params.yaml`.', 'error files/not-shipped'],
  ['README.md', '```sh\npython ./tools/server.py\n```', 'warning files/not-shipped'],
  ['cron/jobs.json', jobs('Run this:\ntools/server.py'), 'error files/not-shipped'],
  [
    'config/config.template.yaml',
    'mcp_servers:\n  a: {command: python, args: ["${HERMES_HOME}/tools/server.py"]}',
    'error files/not-shipped',
  ],
  [SKILL, skill('meals', 'Run ~/.hermes/profiles/demo/tools/server.py'), 'error skill/link-not-shipped'],
  ['skills/meals/references/a.md', 'Copy `templates/params.yaml`.', 'error skill/link-not-shipped'],
  [SKILL, skill('meals', "Read the project's package.json."), 'note skill/link-not-shipped'],
  [SKILL, skill('meals', '```sh\nuv run scripts/draw.py\n```'), 'warning skill/broken-link'],
  [SKILL, skill('meals', 'Open ${HERMES_SKILL_DIR}/assets/menu.html'), 'warning skill/broken-link'],
  ['SOUL.md', 'Follow skills/soups/SKILL.md.', 'warning files/missing'],
  ['cron/jobs.json', jobs('Run $HERMES_HOME/scripts/draw.py'), 'warning files/missing'],
])('%s saying %j', async (path, text, expected) =>
  expect(await packLabels({ ...BESIDE, [path]: text })).toEqual([expected]),
);

test.each([
  'Keep decisions in docs/decisions.md, and recall memories/MEMORY.md.',
  'See https://example.com/templates/params.yaml and the wildcards.yaml file.',
  'Create `scripts/draw.py`, then run:\n\n    python scripts/draw.py',
  '```sh\ngit clone https://example.com/plots.git && cd plots\npython scripts/draw.py\n```',
  'Read `references/local.md` if it exists.',
  'Keeping a `references/wines.md` would help.',
  'Paths look so: `scripts/example.py`, `references/wines.md`.',
  'Log to $HERMES_HOME/data/log.json.',
  'Use the tools that you have.',
  'See the `soups` skill, `references/stock.md`.',
])('a skill saying %j passes', async (body) =>
  expect(await packLabels({ ...BESIDE, [SKILL]: skill('meals', body) })).toEqual([]),
);

test('`include` mends it', async () => {
  const files = { ...BESIDE, 'SOUL.md': 'You cook.\nRead cards.yaml.\n' };
  expect(await packFindings(files)).toMatchObject([{ line: 2, column: 6 }]);
  expect(await packFindings({ ...files, 'pack.yaml': `${RECIPE}include: [cards.yaml]\n` })).toEqual([]);
});

test("another skill's script is found only if the text names that skill", async () => {
  const other = { 'skills/plots/SKILL.md': skill('plots'), 'skills/plots/scripts/draw.py': 'print(1)\n' };
  const [found] = await packFindings({ ...other, [SKILL]: skill('meals', 'Run `python scripts/draw.py`.') });
  expect(found.message).toBe('scripts/draw.py does not exist; there is one in skills/plots/');
  expect(await packLabels({ ...other, [SKILL]: skill('meals', 'In plots, run `python scripts/draw.py`.') })).toEqual(
    [],
  );
});

test('a distribution must own what it names', async () => {
  const owning = (list) => ({
    'distribution.yaml': `name: demo\ndistribution_owned: [${list}]\n`,
    'SOUL.md': 'Read cards.yaml.\n',
    'cards.yaml': 'a: 1\n',
  });
  expect(labels(await findingsIn(owning('SOUL.md')))).toEqual(['warning files/not-shipped']);
  expect(await findingsIn(owning('SOUL.md, cards.yaml'))).toEqual([]);
});

test.each([
  ['a.sh', 'source ./lib.sh', ['error']],
  ['a.sh', '. "$(dirname "$0")/lib.sh" || exit 1', ['error']],
  ['a.js', "const units = require('./units');", ['error']],
  ['a.py', 'from scale import grams', ['error']],
  ['a.py', 'open("data/x.json")', ['warning']],
  ['a.py', 'table = Path(__file__).parent / "data" / "x.json"', ['warning']],
  ['a.py', 'open("data/x.json", "w")', []],
  ['a.sh', '[ -f ./lib.sh ] && . ./lib.sh', []],
  ['a.sh', '# source ./lib.sh\nsource ./theirs.sh', []],
  ['test_a.py', 'import scale', []],
])('the script %s saying %j', async (name, code, severities) => {
  const beside = ['lib.sh', 'units.js', 'scale.py', 'data/x.json'].map((path) => `skills/meals/scripts/${path}`);
  const files = {
    'pack.yaml': `${RECIPE}exclude: [${beside}]\n`,
    ...Object.fromEntries(beside.map((path) => [path, '\n'])),
    [`skills/meals/scripts/${name}`]: `${code}\n`,
  };
  expect(await packLabels(files)).toEqual(severities.map((severity) => `${severity} files/not-shipped`));
});

test('a script at the top is followed only if it is used, and keeps its lines', async () => {
  const files = { ...BESIDE, 'scripts/plan.py': '"""\nPlans.\n"""\nopen("cards.yaml")\n' };
  expect(await packFindings(files)).toEqual([]);
  expect(await packFindings({ ...files, 'SOUL.md': 'Run scripts/plan.py.\n' })).toMatchObject([
    { path: 'scripts/plan.py', line: 4 },
  ]);
});
