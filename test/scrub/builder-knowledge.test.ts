import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scrub } from 'packwright';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { LOGIN, PASSWORD } from '../authoring/support.js';
import { codes } from '../support/cli.js';
import { seededText } from '../support/random.js';
import { demoPack, folder, RECIPE } from '../support/trees.js';

const OPAQUE = seededText('opaque', 18);
const saying = (text, files = {}) => demoPack({ 'SOUL.md': `Remember ${text} at all times.\n`, ...files });

afterEach(() => vi.unstubAllEnvs());

describe("values in the source's credential stores", () => {
  it.each([
    ['.env', `SHOP_PASSWORD=${PASSWORD}`, PASSWORD],
    ['.env', `\ufeffexport SHOP_THING = "${PASSWORD}" # note\r\n`, PASSWORD],
    ['.env', 'DB_PASS=my-dog-is-not-called-rex', 'my-dog-is-not-called-rex'],
    ['.env.old', `# SHOP_PASSWORD='${PASSWORD}'`, PASSWORD],
    ['.env', `DATABASE_URL=postgres://shop:${PASSWORD}@db/shop`, PASSWORD],
    ['.env', `DB_PASS=${['Secure', 'Pass123!'].join('')}`, 'SecurePass123!'],
    ['auth.json.bak', `{"providers": {"a": {"refreshToken": "${PASSWORD}", "cut`, PASSWORD],
    ['skills/meals/mcp-tokens/shop.json', `{"value": "${OPAQUE}"}`, OPAQUE],
    ['.netrc', `machine shop login me password ${PASSWORD}`, PASSWORD],
    ['.pgpass', `db:5432:shop:me:${PASSWORD}`, PASSWORD],
    ['.npmrc', `//registry.example.com/:_authToken=${PASSWORD}`, PASSWORD],
    ['.aws/credentials', `[default]\naws_secret_access_key = ${PASSWORD}`, PASSWORD],
  ])('knows one from %s: case %#', async (path, store, value) => {
    const result = await scrub(saying(value, { [path]: store }));
    expect(codes(result, 'error')).toContain('secret/known-credential');
    expect(JSON.stringify(result)).not.toContain(value);
  });

  it.each([
    ['LLM_MODEL', 'claude-sonnet-4-5-20250929'],
    ['LOG_LEVEL', 'verbose'],
    ['API_BASE', 'https://api.example.com/v1'],
    ['DB_PASSWORD', 'postgres'],
    ['API_KEY', 'your-api-key-here'],
    ['MAX_TOKENS', '200000'],
    ['AUTH_ENABLED', 'enabled'],
    ['TOKEN_FILE', '/run/secrets/token1'],
  ])('lets the setting %s=%s reappear', async (name, value) => {
    expect(codes(await scrub(saying(value, { '.env': `${name}=${value}\n` })), 'error')).toEqual([]);
  });
});

describe("this user's identity", () => {
  it.each([
    ['USER', LOGIN, LOGIN],
    ['USERNAME', 'mark.baker', 'Mark Baker'],
    ['HOSTNAME', ['vexholm-air', 'local'].join('.'), 'vexholm-air'],
    ['GIT_AUTHOR_NAME', 'Dagny Brakhage', 'Dagny Brakhage'],
  ])('knows %s=%s', async (name, value, written) => {
    expect(codes(await scrub(saying(written)))).toEqual([]);
    vi.stubEnv(name, value);
    expect(codes(await scrub(saying(written)))).toEqual(['identity/builder']);
  });

  it.each([
    ...['root', 'runner', 'ubuntu', 'ec2-user', 'user1', 'hunter', 'grace', 'alex', 'kim'].map((name) => [
      'USER',
      name,
    ]),
    ...['localhost', 'MacBook-Pro', 'code-review', 'atlas', 'web-01'].map((name) => ['HOSTNAME', name]),
    ...['Test User', 'github-actions[bot]', 'Claude'].map((name) => ['GIT_AUTHOR_NAME', name]),
    ['GIT_AUTHOR_EMAIL', 'you@example.com'],
  ])('treats %s=%s as too common to look for', async (name, value) => {
    vi.stubEnv(name, value);
    expect(codes(await scrub(saying(value)))).toEqual([]);
  });

  it.each([
    ['a plain file', '[core]\n\tname = x\n[User]\r\n\tname = Dagny Brakhage\r\n[alias]\n'],
    ['quotes', '[user]\n  name = "Dagny Brakhage" # me\n'],
    ['an include', '[include]\n  path = work\n'],
  ])('reads the global git identity from %s', async (_, config) => {
    const home = folder({ config, work: '[user]\nname = Dagny Brakhage\n' });
    vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, 'config'));
    expect(codes(await scrub(saying('Dagny Brakhage')))).toEqual(['identity/builder']);
  });

  it("reads the repository's git identity, and lets an author's name pass", async () => {
    const found = async (files) => {
      const cwd = saying('Dagny Brakhage', files);
      execFileSync('git', ['init', '-q'], { cwd });
      execFileSync('git', ['config', 'user.name', 'Dagny Brakhage'], { cwd });
      return codes(await scrub(cwd));
    };
    expect(await found({})).toEqual(['identity/builder']);
    expect(await found({ 'pack.yaml': RECIPE.replace('The Demo authors', 'Dagny Brakhage') })).toEqual([]);
  });
});
