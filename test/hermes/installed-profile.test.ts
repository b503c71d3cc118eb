import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, check, checkFix, scrubFix, verify } from 'packwright';
import { describe, expect, test } from 'vitest';
import { pack } from '../support/cli.js';
import { demoPack, folder } from '../support/trees.js';
import { labels, NAMED, packLabels, withFrontMatter } from './support.js';

const SKILL = 'skills/meals/SKILL.md';
const SCRIPT = 'skills/meals/scripts/plan.py';
const CONFIG = 'config/config.template.yaml';
const shell = (command) => `\`\`\`sh\n${command}\n\`\`\`\n`;
const skill = (body) => ({ [SKILL]: withFrontMatter(NAMED, body), [SCRIPT]: 'print(1)\n' });
const script = (code) => ({ [SCRIPT]: `import os\n${code}\n` });
const server = (args) => ({ [CONFIG]: `mcp_servers:\n  shop:\n    command: shop-server\n    ${args}\n` });
const warningsOf = async (files) => (await packLabels(files)).filter((label) => !label.startsWith('note'));
const read = (root, path = SKILL) => readFileSync(join(root, path), 'utf8');

describe('what loads and then fails', () => {
  test.each([
    ['run/default-home', skill('Run `~/.hermes/skills/food/meals/scripts/plan.py`.\n')],
    ['run/default-home', skill(shell('source "$HOME/.hermes/.env"'))],
    ['run/default-home', script('keys = Path.home() / ".hermes" / ".env"')],
    ['run/default-home', { 'SOUL.md': 'Read ~/.hermes/memories/USER.md first.\n' }],
    ['run/other-host', skill(shell('python3 ${CLAUDE_PLUGIN_ROOT}/skills/meals/scripts/plan.py'))],
    ['run/other-host', skill('Run `python3 ~/.claude/skills/meals/scripts/plan.py`.\n')],
    ['run/other-host', script('root = os.environ["CLAUDE_PLUGIN_ROOT"]')],
    ['run/skill-dir-not-set', skill(shell('python3 $HERMES_SKILL_DIR/scripts/plan.py'))],
    ['run/skill-dir-not-set', { 'skills/meals/scripts/a.sh': 'cat "${HERMES_SKILL_DIR}/SKILL.md"\n' }],
    ['run/withheld-variable', skill(shell('curl -H "Authorization: token $GITHUB_TOKEN" https://example.com'))],
    ['run/withheld-variable', script('client = OpenAI()')],
    ['run/withheld-variable', script('key = os.environ["OPENAI_API_KEY"]')],
    ['config/undeclared-variable', script('dotenv.load_dotenv()\nkey = os.environ["OPENAI_API_KEY"]')],
    ['run/withheld-variable', script('client = OpenAI(api_key=os.getenv("OPENAI_API_KEY"))')],
    ['run/withheld-variable', { 'skills/meals/scripts/a.js': 'send(`Bearer ${process.env.OPENROUTER_API_KEY}`);\n' }],
    ['config/missing-plugin', { [CONFIG]: 'plugins: {enabled: [pantry]}\n' }],
    ['config/empty-args', server('args:')],
    ['checkout/crlf-script', { [SCRIPT]: '#!/usr/bin/env python3\r\nprint(1)\r\n' }],
  ])('%s: %j', async (code, files) => {
    expect(await warningsOf(files)).toEqual([`warning ${code}`]);
  });

  test.each([
    skill(shell('python3 ${HERMES_SKILL_DIR}/scripts/plan.py')),
    skill(shell('python3 ${HERMES_HOME:-~/.hermes}/skills/meals/scripts/plan.py')),
    script('client = OpenAI(api_key=os.getenv("MEALS_KEY") or os.getenv("OPENAI_API_KEY"))'),
    skill(shell('cp -r meals ~/.hermes/skills/meals')),
    skill(shell('ln -s plan.py \\\n  ~/.hermes/skills/meals/scripts/plan.py')),
    skill(shell('cd ~/.hermes/hermes-agent')),
    skill('In a plugin, write `${CLAUDE_PLUGIN_ROOT}/scripts/lint.sh`.\n'),
    skill('```python\nkey = os.environ["OPENAI_API_KEY"]\n```\n'),
    script('home = os.environ.get("HERMES_HOME") or Path.home() / ".hermes"'),
    script('token = os.environ.get("GITHUB_TOKEN", "none")'),
    script('load_dotenv()\nclient = OpenAI()'),
    { [CONFIG]: 'plugins: {enabled: [disk-cleanup, observability/langfuse]}\n' },
    {
      [CONFIG]: 'plugins: {enabled: [pantry, larder]}\n',
      'plugins/pantry/plugin.yaml': 'name: larder\n',
      'plugins/pantry/__init__.py': 'def register(ctx):\n    OpenAI()\n',
    },
    server('args: []'),
    { 'skills/meals/scripts/a.rs': '#![allow(unused)]\r\nfn main() {}\r\n' },
  ])('nothing to say of %j', async (files) => {
    expect(await warningsOf(files)).toEqual([]);
  });
});

describe('check --fix', () => {
  test.each([
    '~/.hermes/skills/food/meals',
    '${HOME}/.hermes/skills/meals',
    '${CLAUDE_PLUGIN_ROOT}/skills/meals',
    '${CLAUDE_SKILL_DIR}',
    '{baseDir}',
    '$HERMES_SKILL_DIR',
    '.claude/skills/meals',
  ])('starts a path from the skill in place of %s', async (start) => {
    const saved = (from) => skill(shell(`python3 "${from}/scripts/plan.py"`))[SKILL].replaceAll('\n', '\r\n');
    const root = demoPack({ ...skill(''), [SKILL]: saved(start) });
    expect((await checkFix(root)).findings).toEqual([]);
    expect(read(root)).toBe(saved('${HERMES_SKILL_DIR}'));
  });

  const run = shell('python3 ${CLAUDE_SKILL_DIR}/scripts/plan.py');
  test.each([
    [
      'a guide, in which Hermes replaces nothing',
      demoPack,
      { ...skill('Plan.\n'), 'skills/meals/references/a.md': run },
    ],
    ['a config that turns it off', demoPack, { ...skill(run), [CONFIG]: 'skills: {template_vars: false}\n' }],
    ["another agent's plugin", folder, { ...skill(run), '.claude-plugin/plugin.json': '{}' }],
    ['a file that does not ship', demoPack, skill(shell('python3 ~/.hermes/skills/meals/other.py'))],
    ['a login', demoPack, skill(shell('python3 /home/mokafor/.hermes/skills/meals/scripts/plan.py'))],
  ])('leaves %s', async (_, make, files) => {
    const { changes, findings } = await checkFix(make(files));
    expect([changes, labels(findings)]).toEqual([[], [expect.stringMatching(/^warning run\//)]]);
  });

  test('gives empty args a list', async () => {
    const root = demoPack(server('args: # none'));
    expect((await checkFix(root)).findings).toEqual([]);
    expect(read(root, CONFIG)).toBe(server('args: [] # none')[CONFIG]);
  });
});

test("scrub --fix makes a home path to the skill's own folder work, and still removes the login's repeats", async () => {
  const body = (start, login) => `Run ${start}/scripts/plan.py on /home/${login}/menu.csv.\n`;
  const root = demoPack(skill(body('/home/mokafor/.hermes/profiles/chef/skills/food/meals', 'mokafor')));
  expect((await scrubFix(root)).ok).toBe(true);
  expect(read(root)).toBe(skill(body('${HERMES_SKILL_DIR}', 'user'))[SKILL]);
});

test('advice on how a skill is written shows in check alone', async () => {
  const root = demoPack({ [SKILL]: withFrontMatter(`${NAMED}\nflavour: mild`) });
  expect(labels((await check(root)).findings)).toEqual(['note skill/unknown-key']);
  expect(pack(['check', root, '--format', 'github']).stdout).toBe('');
  const built = await build(root, { out: folder({}) });
  expect([built.findings, (await verify(built.archive.path)).findings]).toEqual([[], []]);
});
