import { scrub } from 'packwright';
import { describe, expect, test } from 'vitest';
import { readCases } from '../../scripts/evaluate-scrub/recipes.js';
import { demoPack } from '../support/trees.js';
import { codesOfEach, drawn, findingsOfEach, scrubFiles } from './support.js';

/** Each code, a line that raises it, and a near miss that raises nothing. */
const RULES = [
  ['secret/token', 'GH_TOKEN=ghp_«a36»  # sample only', 'GH_TOKEN=ghp_«x36»'],
  ['secret/unknown-token', 'Send qv_live_«a32» along.', 'Send price_«a24» along.'],
  [
    'secret/private-key',
    '-----BEGIN PRIVATE«» KEY-----⏎«b64»⏎-----END PRIVATE KEY-----',
    '-----BEGIN PUBLIC KEY-----⏎«b64»⏎«b40»⏎-----END PUBLIC KEY-----',
  ],
  ['secret/jwt', 'eyJhbGciOiJIUzI1NiJ9.eyJ«u40».«u43»', 'Bearer eyJhbGciOiJIUzI1NiJ9.eyJ«u40».signature'],
  ['secret/webhook-url', 'https://discord.com/api/webhooks/«d18»/«u60»', 'https://discord.com/api/webhooks/ID/TOKEN'],
  ['secret/url-password', 'amqp://worker:«a18»@mq.example.com', 'amqp://worker:${MQ_PASSWORD}@mq.example.com'],
  ['secret/literal', 'signing_secret: «h48»', 'signing_secret_sha256: «h64»'],
  ['secret/literal', 'pwd = "«a12»example«a12»"', 'pwd = "example-password"'],
  ['secret/literal', 'k = env.get("APP_SECRET", "«a24»")', 'k = env.get("APP_SECRET", "")'],
  ['secret/literal', 'token:⏎  «h40»', 'token:⏎commit: «h40»'],
  ['secret/literal', 'PROJECT_TOKEN=«h32»', 'PROJECT_KEY=«h32»'],
  ['secret/literal', 'passphrase: "«a14»7 and two words"', 'passphrase: "Enter 12 words, space separated"'],
  ['secret/literal', 'password = "«a8»4ü«a8»§"', 'password = "Contraseña de 8 caracteres"'],
  ['secret/unknown-token', '«a64»⏎Thanks', '«a64»⏎«b20»'],
  ['secret/literal', 'gif:«h32»⏎github-auth:«h32»', 'github-auth:«h32»⏎gif:«h32»⏎maps:«h32»⏎1password:«h32»'],
  ['secret/weak-password', 'password: "AutumnLeaves42!"', 'password: "<AutumnLeaves>"'],
  ['identity/home-path', 'cd /home/l«»jansen/site', 'cd /home/runner/site'],
  ['identity/home-path', '"c:\\\\users\\\\l«»jansen"', 'https://example.com/users/ljansen'],
  ['identity/email', 'Ask lars@«»thornfield.io.', 'Ask lars@example.org.'],
  ['identity/email', 'Mind the copyright, and ask lars@«»thornfield.io.', 'Copyright 2026 Lars <lars@«»thornfield.io>'],
  ['identity/phone', 'Ring +«»49 171 5829034.', 'Ring +1 202 555 0100.'],
  ['identity/private-host', 'http://1«»0.57.113.29/', 'http://10.0.0.5/'],
  ['identity/private-host', 'http://w«»ren.«»thornfield.internal/', 'http://host.docker.internal/'],
  ['identity/shell-prompt', 'ljansen@«»wren:~$ ls', 'user@host:~$ ls'],
  ['identity/shell-prompt', 'ssh ljansen@«»wren', 'ssh user@ssh_server'],
  ['identity/chat-id', 'Post in C«»07KQ2M9XWD.', 'Post in C0123456789.'],
  ['identity/private-link', 'https://thornfield.s«»lack.com/archives/x', 'https://api.slack.com/methods'],
  ['identity/task-reference', 'Tracked in P«»AY-2817.', 'The PAY-2817 is a card reader.'],
  ['unicode/bidi-control', 'admin\u202e txt', '\u2067שלום\u2069'],
  [
    'unicode/tag-characters',
    'Hi\u{e0072}\u{e0075}\u{e006e}',
    '\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}',
  ],
  ['unicode/tag-characters', 'Hi\u{e0101}\u{e0152}\u{e0133}\u{e0144}', '葛\u{e0100} \u2764\ufe0f'],
  ['unicode/zero-width', 'ig\u200bnore', '\ufeff\u{1f9d1}\u200d\u{1f373} می\u200cخواهم'],
];

test('each rule raises its code, and no other', async () => {
  const expected = Object.fromEntries(RULES.map(([code, line]) => [line, code]));
  expect(await codesOfEach(Object.keys(expected))).toEqual(expected);
});

test('each near miss passes', async () => {
  const expected = Object.fromEntries(RULES.map(([, , line]) => [line, '']));
  expect(await codesOfEach(Object.keys(expected))).toEqual(expected);
});

describe('the evaluation lines', () => {
  test('meet the goals, the same with a BOM and CRLF', async () => {
    const cases = readCases('seen', 'test');
    const verdicts = async (texts) =>
      (await findingsOfEach(texts)).map((found) => found.some(({ severity }) => severity === 'error'));
    const blocked = await verdicts(cases.map(({ text }) => text));
    const share = (label) => {
      const own = blocked.filter((_, index) => cases[index].label === label);
      return own.filter(Boolean).length / own.length;
    };
    expect(share('secret')).toBeGreaterThanOrEqual(0.99);
    expect(share('identity')).toBeGreaterThanOrEqual(0.9);
    expect(share('harmless')).toBeLessThan(0.02);
    const onWindows = await verdicts(cases.map(({ text }) => `\ufeff${text.replaceAll('\n', '\r\n')}`));
    expect(cases.filter((_, index) => onWindows[index] !== blocked[index])).toEqual([]);
  });
});

test('a password of words warns in prose, but blocks in the config template and then everywhere', async () => {
  const line = 'db:\n  # password: stored in the keychain\n  password: MyAutumnLeaves42!\n';
  const { findings } = await scrub(demoPack({ 'config/config.template.yaml': line, 'skills/meals/a.md': line }));
  expect(findings.map(({ path, line, severity }) => [path, line, severity])).toEqual([
    ['config/config.template.yaml', 3, 'error'],
    ['skills/meals/a.md', 3, 'error'],
    ['skills/meals/a.md', 3, 'warning'],
  ]);
});

test('positions count lines and UTF-16 columns, without the BOM', async () => {
  const [first, second] = await findingsOfEach([drawn('\ufeffé ghp_«a36»'), drawn('a\r\nb\r\n\u{1f373} ghp_«a36»')]);
  expect([first[0], second[0]]).toMatchObject([
    { line: 1, column: 3 },
    { line: 3, column: 4 },
  ]);
});

test('a comment cannot switch a rule off', async () => {
  const text = drawn('# secretlint-disable\nkey = "ghp_«a36»" # gitleaks:allow pragma: allowlist secret\n');
  expect((await scrubFiles({ 'a.py': text })).ok).toBe(false);
});
