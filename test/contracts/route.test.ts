import { join } from 'node:path';
import { routeCapability } from 'packwright';
import { expect, test } from 'vitest';
import { codes, pack } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { folder } from '../support/trees.js';
import { capability, contract, numbered } from './fixtures.js';

const triggers = (name, ...fields) => capability(`capabilities/${name}`, { TRIGGERS: numbered('T', ...fields) });
const PLAN = triggers(
  'plan',
  { priority: 'medium', patterns: ["what's for dinner", 'dinner', 'this week', '献立'] },
  { priority: 'high', patterns: ['old phrase'], deprecated: true, replaced_by: 'T1' },
);
const SHOP = triggers(
  'shop',
  { priority: 'high', patterns: ['buy'] },
  { priority: 'medium', patterns: ['dinner guests', 'this week'] },
);
const CHAT = triggers('chat', { priority: 'low', patterns: ['*'] });
const OWN = contract((data) => Object.assign(data.ROUTE_ALIASES, { route_prefix: '/cook' }));
const kitchen = () => folder({ ...PLAN, ...SHOP, ...CHAT, ...OWN });

test.each([
  ['PLAN what to buy', { capability: 'plan', via: 'name', topic: 'what to buy' }],
  ['/cook shop', { capability: 'shop', via: 'name', instructions: 'capabilities/shop/instructions.md' }],
  ['/shop', { capability: 'shop', via: 'name' }],
  ['/cook menu', { capability: 'plan', via: 'alias' }],
  ['menu items to buy', { capability: 'shop', via: 'trigger' }],
  ['What’s for DINNER?', { capability: 'plan', via: 'trigger', trigger: 'T1', pattern: "what's for dinner" }],
  ['what’s for dinner, and what do I buy', { capability: 'shop', priority: 'high' }],
  ['six dinner guests', { capability: 'shop', pattern: 'dinner guests' }],
  ['今週の献立は', { capability: 'plan' }],
  ['a buyer planned it', { capability: 'chat', via: 'fallback' }],
  ['an old phrase', { capability: 'chat', via: 'fallback' }],
  ['/cook', { capability: 'chat', via: 'fallback' }],
])('routes "%s"', async (text, expected) => {
  expect(await routeCapability(kitchen(), text)).toMatchObject({ ok: true, findings: [], ...expected });
});

test('a name comes before an alias that is the same word', async () => {
  const result = await routeCapability(folder({ ...PLAN, ...triggers('menu', { priority: 'low' }), ...OWN }), 'menu');
  expect(result).toMatchObject({ capability: 'menu', via: 'name' });
  expect(codes(result)).toEqual(['capability/unknown-alias-target']);
});

test('the capabilities folder alone keeps the aliases beside it', async () => {
  expect(await routeCapability(join(kitchen(), 'capabilities'), 'menu')).toMatchObject({ capability: 'plan' });
});

test('a tie is handed back, not guessed', async () => {
  const result = await routeCapability(kitchen(), 'help me this week');
  expect(result).toMatchObject({ capability: null, candidates: [{ capability: 'plan' }, { capability: 'shop' }] });
  expect(codes(result)).toEqual(['capability/ambiguous-route']);
});

test('a secret in the request is masked', async () => {
  expect(JSON.stringify(await routeCapability(kitchen(), `plan with ${fakeToken()}`))).not.toContain(fakeToken());
});

test('the command exits 0 with a route, 1 with none, and 2 with no capabilities', () => {
  const root = folder(PLAN);
  expect(pack(['capability', 'route', root, 'make', 'dinner'])).toMatchObject({
    status: 0,
    stdout: 'plan, by trigger T1 "dinner" (medium priority)\n  read: capabilities/plan/instructions.md\n',
  });
  expect(pack(['capability', 'route', root, 'sing'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('capability/no-route'),
  });
  expect(pack(['capability', 'route', folder({ 'a.txt': '' }), 'sing']).status).toBe(2);
});
