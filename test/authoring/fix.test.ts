import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { scrub, scrubFix, waive } from 'packwright';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { codes, pack } from '../support/cli.js';
import { IS_POSIX, needsPosix } from '../support/posix.js';
import { fakeToken, seededText } from '../support/random.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';
import { contents, exists, HOME, LOGIN, only, PASSWORD, read } from './support.js';

const SKILL = 'skills/meals/SKILL.md';
const address = (name) => [name, 'ravensgate.io'].join('@');
const rewriting = (rewrite) => ({ 'pack.private.yaml': JSON.stringify({ rewrite }) });

async function fixed(path, text, files = {}) {
  const root = folder({ [path]: text, ...files });
  const result = await scrubFix(root);
  expect(codes(result, 'error')).toEqual([]);
  return read(root, path);
}

describe('pack scrub --fix', () => {
  it('replaces the whole of a passphrase, though the scrub found only its first word', async () => {
    const text = `passphrase: ${seededText('phrase', 18)} correct horse # ours\nnext: 1\n`;
    expect(await fixed('a.yaml', text)).toBe('passphrase: YOUR_SECRET_HERE # ours\nnext: 1\n');
  });

  it.each(['<br>\n', '\\n",\n  "', '\x1b[0m\n\x1b[32m', '%0A', '" +\n  "', '<br>'])(
    'takes a secret that is wrapped with %j whole',
    async (gap) => {
      const [first, rest] = [seededText('first', 24), seededText('rest', 24)];
      const root = folder({ 'a.txt': `"Authorization: Bearer ${first}${gap}${rest}"\n` });
      const result = await scrubFix(root);
      expect(result.ok).toBe(true);
      expect(JSON.stringify(result) + read(root, 'a.txt')).not.toContain(rest.slice(-8));
    },
  );

  it('shows a masked diff, and keeps the originals outside the pack', async () => {
    const text = skill('meals', `Send ${fakeToken()} and ${PASSWORD} from ${HOME}/menu to Thornquist.`);
    const root = demoPack({ [SKILL]: text, '.env': `A_KEY=${PASSWORD}`, ...rewriting({ Thornquist: 'the editor' }) });
    const before = contents(root);
    const result = await scrubFix(root);
    const line = 'Send YOUR_SECRET_HERE and YOUR_SECRET_2_HERE from /home/user/menu to the editor.';
    expect(result.ok).toBe(true);
    expect(result.changes[0].diff).toEqual([
      '@@ -8,1 +8,1 @@',
      '-Send *** and *** from /home/***/menu to ***.',
      `+${line}`,
    ]);
    expect(contents(root)).toEqual({ ...before, [SKILL]: skill('meals', line) });
    expect(contents(result.originals)).toEqual({ [SKILL]: text });
    if (IS_POSIX) expect(statSync(result.originals).mode & 0o077).toBe(0);
    expect(await scrubFix(root)).toMatchObject({ changes: [], originals: null });
  });

  it('shows the part of a long line that changes', async () => {
    const { changes } = await scrubFix(folder({ 'a.md': `${'word '.repeat(500)}${fakeToken()}` }));
    expect(changes[0].diff.slice(1)).toEqual([
      expect.stringMatching(/^-\.{3}.{1,240}\*{3}$/),
      expect.stringMatching(/_HERE$/),
    ]);
  });

  it('writes nothing under --dry-run', () => {
    const root = folder({ 'a.md': `cd ${HOME}/menu` });
    const { status, stdout } = pack(['scrub', root, '--fix', '--dry-run']);
    expect([status, stdout.includes('+cd /home/user/menu'), stdout.includes(LOGIN)]).toEqual([1, true, false]);
    expect(read(root, 'a.md')).toContain(LOGIN);
  });

  it('keeps a BOM, line endings and the mode', async () => {
    needsPosix();
    const root = folder({ run: `\ufeffcafé\r\ncd ${HOME}\r\n` });
    chmodSync(join(root, 'run'), 0o775);
    await scrubFix(root);
    expect([read(root, 'run'), statSync(join(root, 'run')).mode & 0o777]).toEqual([
      '\ufeffcafé\r\ncd /home/user\r\n',
      0o775,
    ]);
  });

  it('removes a whole private key, and shows no line of it', async () => {
    const lines = [1, 2, 3].map((seed) => seededText(seed, 64));
    const key = ['-----BEGIN', ' PRIVATE KEY-----\n', lines.join('\n'), '\n-----END PRIVATE KEY-----\n'].join('');
    const root = folder({ 'a.yaml': `key: |\n${key.replace(/^(?=.)/gm, '  ')}next: 1\n` });
    const output = JSON.stringify(await scrubFix(root)) + read(root, 'a.yaml');
    expect(lines.filter((line) => output.includes(line))).toEqual([]);
    expect(parse(read(root, 'a.yaml')).next).toBe(1);
  });

  it('quotes an id that was a number, and keeps distinct keys distinct', async () => {
    const data = { chat_id: -1_001_839_201_745, [address('dagny')]: 1, [address('ivo.petrak')]: 2 };
    const root = folder({ 'a.json': JSON.stringify(data) });
    await scrubFix(root, only(String(data.chat_id), address('dagny'), address('ivo.petrak')));
    expect(JSON.parse(read(root, 'a.json'))).toEqual({
      chat_id: 'YOUR_CHAT_ID',
      'user@example.com': 1,
      'user2@example.com': 2,
    });
  });

  it('gives JSON and YAML exactly the rewritten value, however that is punctuated', async () => {
    const wording = fc.stringMatching(/^[a-z][-a-z:#,'"\\[\]{}&*|>%@!]{0,5} ?[a-z:#]$/);
    const yaml = `plain: Thornquist\nflow: [Thornquist]\nsingle: 'Thornquist'\ndouble: "Thornquist"\n`;
    const property = fc.asyncProperty(wording, async (to) => {
      const root = folder({
        'a.yaml': yaml,
        'a.json': '["Thornquist"]',
        'a.md': `---\n${yaml}---\n`,
        ...rewriting({ Thornquist: to }),
      });
      await scrubFix(root);
      const expected = { plain: to, flow: [to], single: to, double: to };
      expect([parse(read(root, 'a.yaml')), parse(read(root, 'a.md').slice(4, -4))]).toEqual([expected, expected]);
      expect(JSON.parse(read(root, 'a.json'))).toEqual([to]);
    });
    await fc.assert(property, { seed: 11, numRuns: 25 });
  });

  it('leaves a file that it would break', async () => {
    const root = folder({ 'a.yaml': 'Thornquist: 1\neditor: 2\n', ...rewriting({ Thornquist: 'editor' }) });
    expect(codes(await scrubFix(root))).toEqual(['source/not-fixed', 'identity/private-term']);
    expect(read(root, 'a.yaml')).toBe('Thornquist: 1\neditor: 2\n');
  });

  it.each([
    [
      'a phrase before its word',
      { Ravensgate: 'Acme', 'Ravensgate fleet': 'team' },
      'the Ravensgate fleet',
      'the team',
    ],
    [
      'names in their own case',
      { Ravensgate: 'Our Firm' },
      'ravensgate-cli RAVENSGATE_URL RavensgateClient',
      'our-firm-cli OUR_FIRM_URL OurFirmClient',
    ],
    ['a phrase joined into a name', { 'Ravens Gate': 'Our Firm' }, 'ravens-gate, Ravens\nGate', 'our-firm, Our Firm'],
    ['whole words only', { fleet: 'team' }, 'a fleeting fleet', 'a fleeting team'],
    ['nothing twice', { fleet: 'fleet of agents' }, 'fleet, fleet of agents', 'fleet of agents, fleet of agents'],
    ['text, not a pattern', { 'a.b (x)': '$& $1' }, 'a.b (x) aXb', '$& $1 aXb'],
    ['no part of an address', { ravensgate: 'example' }, address('dagny'), 'user@example.com'],
  ])('rewrites %s', async (_, rewrite, before, after) => {
    expect(await fixed('a.txt', before, rewriting(rewrite))).toBe(after);
  });

  it('renames files with the links to them, and never onto another file', async () => {
    const files = { 'a.md': '[a](ravensgate/a.md)', 'ravensgate/a.md': 'A', 'ravensgate.md': 'B', 'acme.md': 'C' };
    const root = folder({ ...files, ...rewriting({ Ravensgate: 'Acme' }) });
    expect(codes(await scrubFix(root))).toEqual(['identity/private-term']);
    expect(contents(root)).toMatchObject({
      'a.md': '[a](acme/a.md)',
      'acme/a.md': 'A',
      'ravensgate.md': 'B',
      'acme.md': 'C',
    });
    expect(exists(root, 'ravensgate')).toBe(false);
  });

  it("rewrites the recipe's prose, and not its names", async () => {
    const recipe = RECIPE.replace('a week', 'Thornquist').replace('The Demo authors', 'Thornquist');
    const root = demoPack({ 'pack.yaml': recipe, ...rewriting({ Thornquist: 'one' }) });
    await scrubFix(root);
    expect(parse(read(root, 'pack.yaml'))).toMatchObject({
      description: 'Plans meals for one.',
      authors: ['Thornquist'],
    });
  });

  it.each(['.', 'skills', 'skills/meals/lib', '..'])(
    'never touches unmodified vendored files, run on %s',
    async (where) => {
      const recipe = `${RECIPE}vendor:\n  - {path: skills/meals/lib, type: record}\n`;
      const files = { 'pack.yaml': recipe, 'skills/meals/lib/a.md': fakeToken(), '.env': `A_KEY=${fakeToken()}` };
      const root = join(
        folder(Object.fromEntries(Object.entries(files).map(([path, text]) => [`p/${path}`, text]))),
        'p',
      );
      expect(codes(await scrubFix(join(root, where)))).toContain('secret/token');
      expect(contents(root)).toEqual(files);
    },
  );

  it('does not replace a waived value', async () => {
    const encoded = Buffer.from(`token=${fakeToken('encoded')}`).toString('base64');
    const root = demoPack({ [SKILL]: skill('meals', `${fakeToken('sample')} ${encoded}\n${fakeToken()}`) });
    await waive(root, { reason: 'A sample.', at: [`${SKILL}:8`], all: true });
    await scrubFix(root);
    expect(read(root, SKILL)).toBe(skill('meals', `${fakeToken('sample')} ${encoded}\nYOUR_SECRET_HERE`));
  });

  it('changes nothing while the private list is broken, nor any file that is not UTF-8', async () => {
    const broken = folder({ 'a.md': fakeToken(), 'pack.private.yaml': 'rewrite: [' });
    const latin = folder({ 'a.md': Buffer.from(`café ${fakeToken()}`, 'latin1') });
    for (const root of [broken, latin]) expect(await scrubFix(root)).toMatchObject({ ok: false, changes: [] });
  });
});

describe('a password that holds punctuation', () => {
  const [head, tail] = [seededText('head', 16), seededText('tail', 14)];
  const spell = (text) => text.replace('HEAD', head).replace('TAIL', tail);

  it.each([
    ['a.ini', 'password = HEAD"TAIL ; ours', 'password = * ; ours'],
    ['a.properties', 'db.password=HEAD TAIL', 'db.password=*'],
    ['a.txt', 'password=HEADéTAIL user=ann', 'password=* user=ann'],
    ['a.sh', 'DB_PASSWORD=HEAD\\!TAIL python3 run.py', 'DB_PASSWORD=* python3 run.py'],
    ['a.sh', `export DB_PASSWORD='HEAD'"'"'TAIL'`, "export DB_PASSWORD='*'"],
    ['a.sh', "curl -u 'app:HEAD TAIL' https://example.com", "curl -u 'app:*' https://example.com"],
    ['a.md', 'The password is HEAD"TAIL for OpenAPI3.', 'The password is * for OpenAPI3.'],
    ['a.md', '| Password | HEAD TAIL | ours |', '| Password | * | ours |'],
    ['a.config', 'User=sa;Password=HEADéTAIL;Encrypt=True', 'User=sa;Password=*;Encrypt=True'],
    ['a.sql', "CREATE USER a PASSWORD 'HEAD''TAIL';", "CREATE USER a PASSWORD '*';"],
    ['a.md', '| Password | HEAD blue horse | ours |', '| Password | * | ours |'],
    ['a.md', '| Password | `HEAD ox` | ours |', '| Password | `*` | ours |'],
    ['a.md', 'The password is "HEAD blue horse" here.', 'The password is "*" here.'],
    ['a.md', 'The password is **HEAD ox** here.', 'The password is **YOUR_SECRET_HERE** here.'],
    ['a.md', 'The password is HEAD"ox.', 'The password is *.'],
    ['a.json', '{"a":"The password is HEAD","b":"c"}', '{"a":"The password is *","b":"c"}'],
    ['a.md', 'postgres://app:HEAD`TAIL@db.example.com/a', 'postgres://app:*@db.example.com/a'],
    ['a.py', 'x = os.getenv("DB_PASSWORD", "HEAD ox")', 'x = os.getenv("DB_PASSWORD", "*")'],
    ['a.md', '| User | Password |\n|-|-|\n| ann | HEAD ox |', '| User | Password |\n|-|-|\n| ann | * |'],
    ['a.xml', '<password>HEAD TAIL</password>', '<password>*</password>'],
    ['a.html', 'password = &quot;HEAD\\nTAIL&quot;', 'password = &quot;*&quot;'],
    ['a.md', "postgres://app:HEAD'TAIL@db.example.com/a", 'postgres://app:*@db.example.com/a'],
  ])('is removed completely from %s: %s', async (path, typed, left) => {
    expect(await fixed(path, `${spell(typed)}\n`)).toBe(`${left.replace(/(?<!\*)\*(?!\*)/, 'YOUR_SECRET_HERE')}\n`);
  });

  it('goes on blocking where the next word of a sentence may be part of it', async () => {
    const text = spell('The password is HEAD blue horse.\n');
    const root = folder({ 'a.md': text });
    expect(codes(await scrubFix(root))).toEqual(['source/not-fixed', 'secret/literal']);
    expect(read(root, 'a.md')).toBe(text);
  });

  it('is removed completely where it is repeated', async () => {
    const files = { 'a.ini': spell('password = HEAD TAIL\n') };
    expect(codes(await scrub(folder(files)))).toEqual(['secret/literal']);
    expect(await fixed('b.md', spell('Type HEAD TAIL there.\n'), files)).toBe('Type YOUR_SECRET_HERE there.\n');
  });
});
