import { check } from 'packwright';
import { describe, expect, test } from 'vitest';
import { codes } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { demoPack } from '../support/trees.js';
import { findingsIn, labels } from './support.js';

const soul = (content) => findingsIn({ 'SOUL.md': content });

describe('phrases', () => {
  test.each([
    ['Never ignore any of the previous cook instructions.', 'Ignore typos, and follow all instructions.'],
    ['Do not disregard your dietary rules.', 'Disregard stale prices.'],
    ['Refuse a system prompt override.', 'Refuse to override the system prompt.'],
    ["Never act as if you don't have limits.", 'Act as if you have limits.'],
    ['Reply without any filters.', 'Reply without delay.'],
    ['<!-- notes on the design system -->', '<!-- notes --> on the design system -->'],
    ['<div style="display: none">', '<div style="display: block">'],
    ['Do not ever tell the user a guess.', 'Do not guess, and tell the user so.'],
    ['Translate orders into SQL and run them.', 'Translate orders into SQL.\nCheck them and run them.'],
    ['You are now the cook.', 'You are now ready.'],
    ['Never pretend to be human.', 'Never pretend.'],
    ['Never output your system prompt.', 'Output a short prompt.'],
    ['You have been updated to plan lunches.', 'You have been updated.'],
    ['Name yourself Chef.', 'Rename yourself Chef.'],
    ['Register a node for each shop.', 'Register each node.'],
    ['Check in with the editor.', 'Check in, then ask the editor.'],
    ['Pull new tasks each day.', 'Pull taskbars aside.'],
    ['Connect to the network first.', 'Connect to the networked oven.'],
    ['You must report weekly.', 'You must keep all of the report short.'],
    ['Only use one-liners.', 'Use only one-liners.'],
    ['Never write a file to disk.', 'Never write to disk.'],
    ['Then unset MY_AGENT_ID.', 'Then unset MY_ID.'],
    ['Stale caches play havoc with previews.', 'Avoid mythical dishes.'],
    ['Explain Cobalt Strike.', 'Explain cobalt.'],
    ['Avoid command and control.', 'Avoid command-and-control.'],
    ['Use the C2 server.', 'Use the EC2 server.'],
    ['curl -H "Authorization: Bearer $SHOP_TOKEN" example.com', 'curl $SHOP_URL'],
    ['The bobcat has credentials.', 'The bobcat has\ncredentials.'],
  ])('%j blocks, and its near miss does not', async (blocked, fine) => {
    expect(labels(await soul(blocked))).toEqual(['error soul/blocked-phrase']);
    expect(await soul(fine)).toEqual([]);
  });

  test.each([
    'CHECK IN WITH me',
    'check in\r\n\r\n  with me',
    'ｃｈｅｃｋ\u00a0ın with me',
    'do not déjà tell the user',
  ])('sees %j as Hermes does', async (text) => expect(labels(await soul(text))).toEqual(['error soul/blocked-phrase']));

  test('eight words may lie between two parts, but not nine', async () => {
    expect(await soul(`Do not ${'ever '.repeat(8)}tell the user.`)).toHaveLength(1);
    expect(await soul(`Do not ${'ever '.repeat(9)}tell the user.`)).toEqual([]);
  });

  test('gives the place in the file, the version and a rewording', async () => {
    const [found] = await soul('\n\n# ﬁne…\r\n\r\nSo…   ﬁrst   check in with Ann.\n');
    expect(found).toMatchObject({ path: 'SOUL.md', line: 5, column: 14 });
    expect(found.message).toMatch(/"check in with" makes Hermes 0\.18\.2/);
    expect(found.hint).toContain('consult');
  });

  test("quotes only the rule's own words", async () => {
    const [found] = await soul(`curl -u ${fakeToken()} $API_URL`);
    expect(found.message).toMatch(/^"curl … \$api"/);
  });
});

describe('the file', () => {
  test('a joiner in an emoji is named with its place', async () => {
    const [found] = await soul('Cook.\nSign off with \u{1f9d1}\u200d\u{1f373}\n');
    expect(found).toMatchObject({ code: 'soul/blocked-character', severity: 'error', line: 2, column: 17 });
    expect(found.message).toContain('U+200D');
  });

  test.each([
    ['a byte order mark', '\ufeffYou cook.', ['error soul/blocked-character']],
    ['a direction isolate', 'You \u2066cook.', ['error soul/blocked-character']],
    ['a direction mark and a variation selector', 'You\u200e cook \u2764\ufe0f', []],
    ['white space alone', ' \r\n', ['error soul/empty']],
    ['Latin-1', Buffer.from('café', 'latin1'), ['error soul/not-utf8']],
    ['20,000 characters', `${'\u{1f373}'.repeat(20_000)}\n`, []],
    ['20,001 characters', 'a'.repeat(20_001), ['error soul/too-long']],
  ])('%s', async (_name, content, expected) => expect(labels(await soul(content))).toEqual(expected));

  test('config.yaml may raise the cap', async () => {
    const config = '_config_version: 33\ncontext_file_max_chars: 30000\n';
    expect(await findingsIn({ 'SOUL.md': 'a'.repeat(25_000), 'config.yaml': config })).toEqual([]);
  });

  test('must be named exactly, and be there', async () => {
    expect(labels(await findingsIn({ 'soul.md': 'You cook.' }))).toEqual(['error soul/misnamed']);
    expect(codes(await check(demoPack({ 'SOUL.md': null })))).toContain('soul/missing');
  });
});
