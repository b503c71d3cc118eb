import { join } from 'node:path';
import fc from 'fast-check';
import { approve, build, verify } from 'packwright';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { demoPack, folder, RECIPE, skill } from '../support/trees.ts';

const FILES = {
  'SOUL.md': 'You plan meals, and ask before you order.\n',
  'README.md': '# Meals\n',
  'notes/house-rules.txt': 'No nuts.\n',
  'scripts/guard.sh': '#!/bin/sh\n. "$(dirname "$0")/common.inc"\n',
  'scripts/common.inc': 'true\n',
  'hooks/greet/HOOK.yaml': 'name: greet\nevents: [session:start]\n',
  'hooks/greet/handler.py': 'def handle(event, context): pass\n',
  'plugins/scales/plugin.yaml': 'name: scales\n',
  'plugins/scales/__init__.py': 'def register(context): pass\n',
  'skills/food/DESCRIPTION.md': 'Skills about food.\n',
  'skills/food/shop/SKILL.md': skill('shop'),
  'skills/food/shop/requirements.txt': 'requests==2.31.0\n',
  'skills/meals/SKILL.md': skill('meals'),
  'skills/meals/references/menu.md': 'Soup.\n',
};
const SETTINGS = {
  'agent.max_turns': 10,
  'agent.disabled_toolsets': ['terminal'],
  'approvals.deny': ['rm *'],
  'hooks.pre_tool_call': [{ command: 'sh scripts/guard.sh' }],
  'mcp_servers.pantry.command': 'pantry',
  'mcp_servers.pantry.env.REGION': 'north',
  'display.personality': 'concise',
  'display.skin': 'mono',
  'dashboard.theme': 'dark',
  timezone: 'UTC',
};
const EXEMPT = ['display.skin', 'display.compact', 'dashboard.theme'];
const NEW_SETTINGS = [
  'BASH_ENV',
  'display.compact',
  'display.novel',
  'agent.novel',
  'novel.key',
  'mcp_servers.pantry.cwd',
];
const FOLDERS = [
  '',
  'notes/',
  'other/',
  'scripts/',
  'hooks/',
  'hooks/greet/',
  'plugins/scales/',
  'cron/',
  'skills/',
  'skills/food/',
  'skills/meals/a/',
];

function configOf(settings) {
  const config = {};
  for (const [name, value] of Object.entries(settings)) {
    const keys = name.split('.');
    let section = config;
    for (const key of keys.slice(0, -1)) section = section[key] ??= {};
    section[keys.at(-1)] = value;
  }
  return stringify(config);
}

/** Undefined where the build refuses the pack, which then reaches no reviewer. */
async function release(version, { files = FILES, settings = SETTINGS }) {
  const source = demoPack({
    'pack.yaml': `${RECIPE.replace('1.0.0', version)}include: ['**']\n`,
    'config.yaml': configOf(settings),
    ...files,
  });
  const { ok, archive } = await build(source, { out: folder() });
  return ok ? archive.path : undefined;
}

const without = (all, name) => Object.fromEntries(Object.entries(all).filter(([key]) => key !== name));
const word = fc.stringMatching(/^[a-z]{3,8}x$/);
const path = fc.constantFrom(...Object.keys(FILES));
// The demo pack would supply its own SOUL and first skill.
const optionalPath = path.filter((each) => !['SOUL.md', 'skills/meals/SKILL.md'].includes(each));
const newPath = fc
  .tuple(fc.constantFrom(...FOLDERS), word, fc.constantFrom('.md', '.inc', '.py', ''))
  .map((parts) => parts.join(''));
const setting = fc.constantFrom(...Object.keys(SETTINGS));
const altered = (value, extra) =>
  Array.isArray(value) ? [...value, value[0].command ? { command: extra } : extra] : extra;

const change = fc.oneof(
  fc.tuple(path, word).map(([name, text]) => ({ name, files: { ...FILES, [name]: `${FILES[name]}# ${text}\n` } })),
  fc.tuple(newPath, fc.constantFrom('', 'true\n')).map(([name, text]) => ({ name, files: { ...FILES, [name]: text } })),
  optionalPath.map((name) => ({ name, files: without(FILES, name) })),
  fc
    .tuple(setting, word)
    .map(([name, text]) => ({ name, settings: { ...SETTINGS, [name]: altered(SETTINGS[name], text) } })),
  fc
    .tuple(fc.constantFrom(...NEW_SETTINGS), word)
    .map(([name, text]) => ({ name, settings: { ...SETTINGS, [name]: text } })),
  setting.map((name) => ({ name, settings: without(SETTINGS, name) })),
);

test('after approval, any one change blocks unless it is exempt', { timeout: 300_000 }, async () => {
  const reviews = join(folder(), 'reviews.yaml');
  await approve(await release('1.0.0', {}), { reviews, reason: 'Read it', all: true });
  expect((await verify(await release('1.0.1', {}), { reviews, strict: true })).ok).toBe(true);
  await fc.assert(
    fc.asyncProperty(change, async (changed) => {
      const archive = await release('1.0.1', changed);
      fc.pre(archive !== undefined);
      const result = await verify(archive, { reviews });
      const isExempt = EXEMPT.includes(changed.name);
      expect([result.ok, result.reviews.pending.length === 0]).toEqual([isExempt, isExempt]);
    }),
    { seed: 7, numRuns: 40 },
  );
});
