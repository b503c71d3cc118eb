import { join } from 'node:path';
import { Script } from 'node:vm';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { scrubFix, waive } from 'packwright';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { codes, pack } from '../support/cli.js';
import { fakeToken, seededText } from '../support/random.js';
import { demoPack, folder, RECIPE, writeTree } from '../support/trees.js';
import { contents, HOME, LOGIN, only, read } from './support.js';

const LIST = 'pack.private.yaml';
const COMPANY = { [LIST]: 'rewrite: {Ravensgate: the company}' };
const KEY = seededText('key', 32, '0123456789abcdef');
const home = (login, parent = 'home') => ['', parent, login].join('/');
const host = (name) => [name, 'corp.thornq', 'internal'].join('.');
const address = (name) => [name, 'thornfield.io'].join('@');

async function after(files, options = {}) {
  const root = folder(files);
  const result = await scrubFix(root, options);
  const { [LIST]: _, ...own } = contents(root);
  return { result, files: own };
}

async function expectLeft(files, options = {}) {
  const { result } = await after(files, options);
  expect([result.changes, result.ok]).toEqual([[], false]);
  return result;
}

describe('a rewrite', () => {
  it.each([
    ['a.py', 'ravensgate = 3\nprint(ravensgate)\n'],
    ['a.py', 'from sdk import RavensgateClient\n'],
    ['a.py', 'print(f"Hello {Ravensgate} there")\n'],
    ['a.py', 'ravensgate_url = 1\nprint(globals()["ravensgate_url"])\n'],
    ['a.py', 'add("--ravensgate-dir")\nprint(args.ravensgate_dir)\n'],
    ['a.py', 'print(reply["ravensgateId"])\n'],
    ['a.md', 'Pass --ravensgate to it.\n'],
    ['a.yaml', 'use_ravensgate: true\n'],
    ['a.js', 'const n = ravensgate/2;\n'],
    ['a.rb', 'class Ravensgate < Base\nend\n'],
    ['a.sh', 'ravensgate=3\necho "It is $ravensgate now"\n'],
    ['a.sh', 'cd ravensgate && ls\n'],
    ['a.md', 'Run `ssh Ravensgate uptime`.\n'],
    ['a.md', '```python\nimport ravensgate\n```\n'],
    ['a.yaml', 'command: cd ravensgate && ls\n'],
    ['a.toml', 'ravensgate = 1\n'],
    ['a.md', 'Run `gh repo clone ravensgate/menus`.\n'],
    ['a.yaml', 'dataset: kitchen/ravensgate-menus\n'],
    ['a.xml', '<Ravensgate id="1"/>\n'],
    ['a.md', 'Call https://www.ravensgate.co.uk/api\n'],
    ['a.md', 'See ravensgate.io or api.ravensgate.dev.\n'],
    ['a.md', 'Clone github.com/ravensgate/tools.\n'],
    ['a.md', 'Follow @ravensgate.\n'],
    ['a.md', 'Run `pip install ravensgate-cli` first.\n'],
  ])('is left in %s: %j', async (path, text) => {
    expect(codes(await expectLeft({ [path]: text, ...COMPANY }))).toContain('source/not-fixed');
  });

  it.each([
    [
      'a.py',
      '# For Ravensgate.\nprint("Report for Ravensgate")\n',
      '# For the company.\nprint("Report for the company")\n',
    ],
    ['a.sh', 'curl "$RAVENSGATE_URL"\n', 'curl "$THE_COMPANY_URL"\n'],
    ['a.js', 'read("data/ravensgate.json");\n', 'read("data/the-company.json");\n'],
  ])('is made in %s: %j', async (path, text, expected) => {
    expect((await after({ [path]: text, ...COMPANY })).files).toEqual({ [path]: expected });
  });

  it('changes an address for the one that the author gives', async () => {
    const files = { 'a.md': 'https://api.ravensgate.io/v1', [LIST]: 'rewrite: {ravensgate.io: example.com}' };
    expect((await after(files)).files).toEqual({ 'a.md': 'https://api.example.com/v1' });
  });

  it('keeps a name in every file while code uses it, and still rewrites sentences', async () => {
    const kept = { 'a.py': 'import ravensgate\n', 'ravensgate.py': 'x = 1\n' };
    const { files } = await after({ ...kept, 'a.md': 'Ravensgate runs ravensgate.py.', ...COMPANY });
    expect(files).toEqual({ ...kept, 'a.md': 'the company runs ravensgate.py.' });
  });

  it('keeps the links to a file that cannot be renamed', async () => {
    await expectLeft({ 'a.md': '[a](ravensgate.md)', 'ravensgate.md': 'A', 'the-company.md': 'B', ...COMPANY });
  });

  it.each([
    ['a.json', '{"Ravensgate": 1, "Acme": 2}'],
    ['a.md', '---\nRavensgate: 1\nAcme: 2\n---\n'],
    ['a.py', 'sizes = {"Ravensgate": 1, "Acme": 2}\n'],
    ['a.sh', 'RAVENSGATE_URL=1\nACME_URL=2\n'],
  ])('does not make two names one in %s', async (path, text) => {
    await expectLeft({ [path]: text, [LIST]: 'rewrite: {Ravensgate: Acme}' });
  });

  it('keeps text from becoming a boolean in YAML', async () => {
    const { files } = await after({ 'a.yaml': 'name: Ravensgate\n', [LIST]: 'rewrite: {Ravensgate: "No"}' });
    expect(files['a.yaml']).toBe('name: "No"\n');
  });
});

describe('a question', () => {
  const DATA_SET = seededText('data set', 44);

  it.each([
    ['a.md', `Write to ${address('dagny')}.`],
    ['a.md', `ssh ${host('db1')}`],
    ['a.md', `The data is at https://docs.google.com/spreadsheets/d/1${DATA_SET}/edit`],
    ['a.md', `Load the data set qv_live_${DATA_SET}.`],
    ['a.md', `The image keeps it in ${home('sprite')}/data.`],
    ['a.md', `The image keeps it in ${home('quillonby')}/data. Quillonby is free.`],
    ['a.json', `{"startDateKey": "F${KEY}"}`],
    ['tests/a.yaml', `api_key: ${KEY}`],
    ['a.py', `API_KEY = "${KEY}"\n`],
  ])('whose value may be public is left in %s: %j', async (path, text) => {
    expect((await expectLeft({ [path]: text })).questions).toHaveLength(1);
  });

  it('that is left points to `pack waive`', () => {
    const { status, stdout } = pack(['scrub', folder({ 'a.md': `Write to ${address('dagny')}.` }), '--fix']);
    expect([status, stdout.includes('pack waive')]).toEqual([1, true]);
  });

  it('that the author calls private is replaced with its repeats, and nothing else is', async () => {
    const rest = `${fakeToken()} ${address('dagny')} Ravensgate\n`;
    const files = { 'a.py': `API_KEY = "${KEY}"\n`, 'b.md': `We use ${KEY}.\n${rest}`, ...COMPANY };
    expect((await after(files, only(KEY))).files).toEqual({
      'a.py': 'API_KEY = "YOUR_SECRET_HERE"\n',
      'b.md': `We use YOUR_SECRET_HERE.\n${rest}`,
    });
  });

  it('with no safe edit is left even then', async () => {
    const account = ['DE44', '500105175407324931'].join('');
    expect(codes(await expectLeft({ 'a.md': `IBAN: ${account}` }, only(account)))).toEqual(['identity/bank-account']);
  });
});

describe('a value', () => {
  it('in a script comes with a warning', async () => {
    const { result, files } = await after({ 'a.sh': `gh auth login ${fakeToken()}\n` });
    expect([codes(result), files['a.sh']]).toEqual([
      ['source/placeholder-in-script'],
      'gh auth login YOUR_SECRET_HERE\n',
    ]);
  });

  it.each([
    ['a name in code', { 'b.py': `${LOGIN}_dir = 1\n` }],
    ['a URL', { 'b.md': `https://github.com/${LOGIN}/menu` }],
    ['a compressed file', { 'b.gz': gzipSync(`Ask ${LOGIN}.`) }],
    ['the name of a file', { [`${LOGIN}.md`]: 'Notes.' }],
  ])('stays everywhere if it must stay in %s', async (_, other) => {
    const result = await expectLeft({ 'a.md': `cd ${HOME}/menu, as ${LOGIN} does.`, ...other });
    expect(codes(result, 'warning')).toEqual(['source/not-fixed']);
  });

  it("leaves a person's public account, and says where", async () => {
    const rest = { 'b.md': `https://github.com/${LOGIN}/menu`, 'c.md': `By ${LOGIN}.` };
    const { result, files } = await after({ 'a.md': `cd ${home(LOGIN, 'Users')}/menu`, ...rest });
    expect(files).toEqual({ 'a.md': 'cd /Users/user/menu', ...rest });
    expect(result.findings).toMatchObject([{ code: 'source/repeat-left', path: 'b.md', repeats: [{ path: 'c.md' }] }]);
  });

  it('in a copyright line is left', async () => {
    await expectLeft({ LICENSE: 'Copyright 2026 Thornquist', [LIST]: 'terms: [Thornquist]' });
  });

  it('in encoded data is left, with whatever else the data holds', async () => {
    await expectLeft({ 'a.md': Buffer.from(`A long recipe. token=${fakeToken()}`).toString('base64') });
  });

  it('that is invisible stays in the strings of a script, and is removed from its comments', async () => {
    const { files } = await after({ 'a.py': '# ig\u200bnore\nblocked = "ig\u200bnore"\n' });
    expect(files['a.py']).toBe('# ignore\nblocked = "ig\u200bnore"\n');
  });

  it("in the recipe's prose is replaced, although generated files repeat it", async () => {
    const root = demoPack({ 'pack.yaml': RECIPE.replace('a week', `${HOME}/menu`) });
    expect((await scrubFix(root)).ok).toBe(true);
    expect(read(root, 'pack.yaml')).toContain('/home/user/menu');
  });

  it('with a hidden character inside is replaced, not deleted', async () => {
    const { files } = await after({ 'a.md': ['C:', 'Users', 'nveld\u200bsink', 'menu'].join('\\') });
    expect(files['a.md']).toBe('C:\\Users\\user\\menu');
  });

  it('that is a network is left', async () => {
    const network = [10, 83, 21, 224].join('.');
    const result = await expectLeft({ 'a.md': `Our gateway is ${network}/27.` }, only(network));
    expect(codes(result)).toContain('source/not-fixed');
  });

  it('gets only a reserved number, and stays when those are used up', async () => {
    const numbers = Array.from({ length: 101 }, (_, index) => `+4478319${seededText(index, 5, '1357924680')}`);
    const { files } = await after({ 'a.md': numbers.map((number) => `Phone: ${number}\n`).join('') }, only(...numbers));
    expect(new Set(files['a.md'].match(/\+120255501\d\d\n/g)).size).toBe(100);
    expect(files['a.md'].match(/\+44/g)).toHaveLength(1);
  });
});

describe('any mix of values, fixed over two runs', () => {
  const pool = [
    ...[1, 2, 3].map((seed) => ({ value: fakeToken(`mix ${seed}`), spell: String })),
    ...[LOGIN, 'nveldsink', 'tlindqvist'].map((value) => ({ value, spell: home })),
    ...['db1', 'db2'].map((name) => ({ value: host(name), spell: (value) => `http://${value}/` })),
    ...['dagny', 'ivo.petrak'].map((name) => ({ value: address(name), spell: String })),
  ];
  const present = [
    'YOUR_SECRET_HERE',
    'YOUR_SECRET_2_HERE',
    '/home/user',
    'http://host.example.com/',
    'user@example.com',
  ];
  const texts = [...pool.map(({ value, spell }) => spell(value)), ...present];
  const lines = (line) => (keys) => keys.map((key, index) => `${line(JSON.stringify(key), index)}\n`).join('');
  /** How to write distinct keys into a file, and how to read them back. */
  const formats = {
    json: [
      (keys) => JSON.stringify(Object.fromEntries(keys.map((key) => [key, 1]))),
      (text) => Object.keys(JSON.parse(text)),
    ],
    yaml: [lines((key) => `${key}: 1`), (text) => Object.keys(parseYaml(text))],
    toml: [lines((key) => `${key} = 1`), (text) => Object.keys(parseToml(text))],
    js: [
      (keys) => `({\n${lines((key) => `${key}: 1,`)(keys)}})`,
      (text) => Object.keys(new Script(text).runInNewContext()),
    ],
    md: [lines((key) => `- ${key}`), (text) => text.match(/(?<=- ").*(?=")/g)],
  };
  const file = fc.record({
    format: fc.constantFrom(...Object.keys(formats)),
    keys: fc.uniqueArray(fc.constantFrom(...texts), { minLength: 1, maxLength: 6 }),
  });

  it('keeps each file valid, and gives each distinct value its own placeholder', async () => {
    const property = fc.asyncProperty(
      fc.array(file, { minLength: 1, maxLength: 5 }),
      fc.subarray(pool),
      fc.constantFrom(...pool),
      async (files, called, packed) => {
        const root = folder({ 'z.gz': gzipSync(packed.spell(packed.value)) });
        writeTree(
          root,
          Object.fromEntries(files.map(({ format, keys }, at) => [`${at}.${format}`, formats[format][0](keys)])),
        );
        await scrubFix(root, only(...called.map(({ value }) => value)));
        await scrubFix(root);
        const became = new Map([...present, packed.spell(packed.value)].map((text) => [text, text]));
        const used = new Set(files.flatMap(({ keys }) => keys));
        for (const [at, { format, keys }] of files.entries()) {
          const now = formats[format][1](read(root, `${at}.${format}`));
          expect(now).toHaveLength(keys.length);
          for (const [index, key] of keys.entries()) {
            expect(now[index]).toBe(became.get(key) ?? now[index]);
            became.set(key, now[index]);
          }
        }
        expect(new Set([...used].map((key) => became.get(key))).size).toBe(used.size);
        const mustGo = [...pool.slice(0, 6), ...called].filter((each) => each !== packed);
        for (const text of mustGo.map(({ value, spell }) => spell(value)).filter((text) => used.has(text)))
          expect(became.get(text)).toMatch(/^YOUR_SECRET|^\/home\/user\d*$|[.@]example\.com\/?$/);
        expect((await scrubFix(root)).changes).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 20, numRuns: 40 });
  });
});

describe('an answer', () => {
  it('keeps a value from being replaced only in its own folder', async () => {
    const root = folder({ 'a/notes.md': `See ${home('mokafor', 'Users')}/x\n`, 'b/notes.md': 'Nothing yet.\n' });
    await waive(join(root, 'a'), { all: true, reason: 'Made up' });
    writeTree(root, { 'a/notes.md': 'Nothing now.\n', 'b/notes.md': `See ${home('mokafor', 'Users')}/x\n` });
    await scrubFix(root);
    expect(read(root, 'b/notes.md')).toBe(`See ${home('user', 'Users')}/x\n`);
  });

  it('does not protect a value that has since gone on the private list', async () => {
    const root = folder({ 'a.md': `Ask ${address('dagny')} today.\n` });
    await waive(root, { all: true, reason: 'Made up' });
    writeTree(root, { [LIST]: `terms: ["${address('dagny')}"]` });
    expect((await scrubFix(root)).ok).toBe(true);
    expect(read(root, 'a.md')).not.toContain('dagny');
  });
});
