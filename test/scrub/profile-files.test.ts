import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'packwright';
import { expect, test } from 'vitest';
import { hermesNames } from '../../src/core/hermes-facts.js';
import { packJson } from '../support/cli.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';
import { fillRecipe } from './support.js';

const FOLDER = /^(?!.*(?:\.json|\.env|\.lock|npmrc)$)/;
const STORES = [
  ...[...hermesNames('credentialStores').keys()].map((path) => (FOLDER.test(path) ? `${path}/a.json` : path)),
  'home/.config/gh/hosts.json',
  'home/.docker/config.json',
  'backups/auth.json',
  'config.yaml.bak.1',
  'skills/meals/Slack_Tokens.json.bak',
];
const VALUES = STORES.map((path) => fillRecipe('maple-«a6»-kettle-42', path));
const stores = Object.fromEntries(STORES.map((path, index) => [path, JSON.stringify({ secret: VALUES[index] })]));
const repeated = { 'skills/meals/SKILL.md': skill('meals', VALUES.map((value) => `Use ${value} first.`).join('\n')) };

test("no store of Hermes ships, and each one's values block elsewhere", async () => {
  const root = demoPack({ ...stores, ...repeated, 'pack.yaml': `${RECIPE}include: ["**"]\n` });
  const { included, findings } = await build(root, { dryRun: true });
  expect(included.filter((path) => STORES.includes(path))).toEqual([]);
  expect(findings.filter(({ code }) => code === 'secret/known-credential')).toHaveLength(STORES.length);
});

test('init --from takes the values of every store out of what it copies', () => {
  const cwd = folder({});
  packJson(['init', 'demo', '--from', folder({ 'SOUL.md': 'You help.\n', ...stores, ...repeated })], { cwd });
  const copy = readFileSync(join(cwd, 'packs/demo/skills/meals/SKILL.md'), 'utf8');
  expect(STORES.filter((_, index) => copy.includes(VALUES[index]))).toEqual([]);
});

test("a skill's own proxy folder and mem0.json ship", async () => {
  const own = { 'skills/meals/proxy/a.md': 'Hi.', 'skills/meals/mem0.json': '{}' };
  expect((await build(demoPack(own), { dryRun: true })).included).toEqual(expect.arrayContaining(Object.keys(own)));
});
