import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build, init, sync } from 'packwright';
import { expect, it } from 'vitest';
import { codes } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { seededText } from '../support/random.js';
import { demoPack, folder, skill, writeTree } from '../support/trees.js';
import { copied, PASSWORD, profile, read } from './support.js';

const SKILL = 'skills/food/meals/SKILL.md';
const OPAQUE = seededText('opaque', 24);
const saying = (text) => ({ '.env': null, [SKILL]: skill('meals', `Use ${text} first.`) });
const json = (data) => JSON.stringify(data, null, 2);

it.each([
  ['hindsight/config.json', json({ mode: 'cloud', apiKey: PASSWORD })],
  ['supermemory.json', json({ hosts: [{ auth: { token: PASSWORD } }] })],
  ['recall.json.bak', `\ufeff{"client_secret": "${PASSWORD}", "cut`],
  ['mcp.json', json({ mcpServers: { shop: { command: 'shop', args: ['--password', PASSWORD] } } })],
  ['plugins/shop/settings.yaml', `shop:\r\n  passphrase: ${PASSWORD}\r\n`],
  ['plugins/test-runner/Config.TOML', `db = { user = "me", password = "${PASSWORD}" }`],
  ['plugins/shop/.env', `SHOP_THING=${PASSWORD}`],
  ['plugins/shop/api_key.txt', `${PASSWORD}\n`],
  ['plugins/shop/shop.xml', `<shop><password>${PASSWORD}</password></shop>`],
  ['plugin-data/shop/db.ini', `[db]\nurl = postgres://shop:${PASSWORD}@db/shop\n`],
  ['plugin-data/shop/wide.json', Buffer.from(`\ufeff${json({ password: PASSWORD })}`, 'utf16le')],
  ['home/.config/shop/config', `token: ${PASSWORD}\n`],
  ['hooks/notify/notify.json', json({ headers: { Authorization: `Bearer ${PASSWORD}` } })],
  ['skills/shop/config.json', json({ password: PASSWORD })],
  ['recall/large.json', JSON.stringify({ notes: Array(300_000).fill('A note.'), password: PASSWORD })],
  ['auth.json', JSON.stringify({ notes: Array(300_000).fill('A note.'), token: PASSWORD })],
  ['plugins/shop/a/b/c/d/e/f/g/config.json', json({ password: PASSWORD })],
  ['recall/recall.yml', `key: ${OPAQUE}`, OPAQUE],
])('init --from takes the credential in %s out of what it copies', async (path, content, value = PASSWORD) => {
  const { root } = await copied({ ...saying(value), [path]: content });
  expect(read(root, SKILL)).toContain('Use YOUR_');
});

it.each([
  ['recall.json', 'claude-sonnet-4-5-20250929', (model) => json({ model })],
  ['recall.json', 'bank_id', (key) => json({ key })],
  ['recall.json', 'oauth2', (auth) => json({ auth })],
  ['recall.json', 'RECALL_API_KEY', (api_key) => json({ api_key })],
  ['recall.json', 'agent:main:chat', (session_key) => json({ session_key })],
  ['recall.json', OPAQUE, (revision) => json({ revision })],
  ['recall.json', OPAQUE, (publicKey) => json({ publicKey })],
  ['recall.json', OPAQUE, (key_id) => json({ key_id })],
  ['recall.json', 'project-alpha-2024-roadmap', (key) => json({ key })],
  ['recall.json', 'Database password', (password) => json({ password })],
  ['recall.json', 'X-Auth-Token', (auth_token) => json({ auth_token })],
  ['recall.yaml', 'sign-in-form', (form) => `steps:\n  - Show the password ${form}\n`],
  ['plugins/shop/locales/de.json', 'Passwort', (password) => json({ password })],
  ['plugins/shop/tests/config.json', PASSWORD, (password) => json({ password })],
  ['plugins/shop/config.example.json', PASSWORD, (password) => json({ password })],
  ['profiles/other/recall.json', PASSWORD, (password) => json({ password })],
  ['sessions/chat.json', PASSWORD, (password) => json({ password })],
])('what %s holds may reappear: case %#', async (path, value, content) => {
  const { root } = await copied({ ...saying(value), [path]: content(value) });
  expect(read(root, SKILL)).toContain(value);
});

it('reads a folder that links to itself once', async () => {
  needsPosix();
  const from = profile({ ...saying(PASSWORD), 'recall/config.json': json({ apiKey: PASSWORD }) });
  for (const name of ['a', 'b', 'c']) symlinkSync('.', join(from, 'recall', name));
  const root = join(folder(), 'chef');
  await init(root, { from });
  expect(read(root, SKILL)).not.toContain(PASSWORD);
});

const RECALL = { 'recall/config.json': json({ apiKey: PASSWORD }) };

it('knows them in an export', async () => {
  const [from, root] = [join(folder(), 'chef.tar.gz'), join(folder(), 'chef')];
  const live = profile({ ...saying(PASSWORD), ...RECALL });
  execFileSync('tar', ['-czf', from, '-C', join(live, '..'), live.split(/[\\/]/).at(-1) ?? '']);
  await init(root, { from });
  expect(read(root, SKILL)).not.toContain(PASSWORD);
});

it('stops a sync that would copy one', async () => {
  const { from, root } = await copied({ '.env': null, ...RECALL });
  expect(codes(await sync(root, { from: writeTree(from, saying(PASSWORD)) }))).toEqual(['secret/known-credential']);
});

it('knows them where the pack is the profile', async () => {
  const root = demoPack({ ...RECALL, 'memories/MEMORY.md': '', 'skills/meals/notes.md': `Use ${PASSWORD}.` });
  expect(codes(await build(root, { dryRun: true }), 'error')).toEqual(['secret/known-credential']);
});
