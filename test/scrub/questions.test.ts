import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillRecipe, scrubFiles } from './support.js';

async function asked(files) {
  const texts = Object.entries(files).map(([path, recipe]) => [path, `${fillRecipe(recipe)}\n`]);
  return scrubFiles(Object.fromEntries(texts));
}

const summary = ({ questions }) => questions.map(({ text, places }) => [text, places.length]);

test('values with one answer are one question, which names no value', async () => {
  const result = await asked({
    'a.md': 'noor@«»tidewell.co, ilse@«»tidewell.co and nvarnak@«»gmail.com',
    'b.md': 'noor@«»tidewell.co on 1«»0.57.113.29 and 1«»0.57.114.31',
    'c.md': 'cd /home/l«»jansen, or ssh ljansen@«»wren',
    'd.md': 'Fixes P«»AY-2817. Fixes P«»AY-2818.',
  });
  expect(summary(result)).toEqual([
    ['May these 2 addresses at t***.co be published, because they are public or made up?', 3],
    ['May this address at gmail.com be published, because it is public or made up?', 1],
    ['May these 2 private hosts be published, because they are public or made up?', 2],
    [
      'May these 2 user names (from home folders or shell prompts) be published, because they are public or made up?',
      2,
    ],
    ['May these 2 tickets be published, because they are public or made up?', 2],
  ]);
  expect(JSON.stringify(result)).not.toMatch(/tidewell|varnak|jansen|PAY-|10\.57/);
  expect(result.findings.every(({ severity, question }) => severity === 'error' && question)).toBe(true);
});

test('many questions about tests and manuals become one, apart from logins and what is also in use', async () => {
  const result = await asked({
    'SKILL.md': 'Mail noor@«»tidewell.co.',
    'references/a.md': 'noor@«»tidewell.co, ilse@«»varnak.no, /home/l«»jansen',
    'tests/a.py': '# lars@«»thornfield.io on 1«»0.57.113.29',
  });
  expect(summary(result)).toEqual([
    ['May this address at t***.co be published, because it is public or made up?', 2],
    [
      'May these 3 names, addresses and ids in tests, examples and manuals be published, because they are public or made up?',
      3,
    ],
    ['May this user name (from a home folder or shell prompt) be published, because it is public or made up?', 1],
  ]);
});

test('values that are seldom made up do not share a question with those that often are', async () => {
  const madeUp = 'noor@«»tidewell.co, ilse@«»varnak.no, lars@«»thornfield.io';
  const issued = 'nvarnak@«»gmail.com, 1«»00.93.217.64, wren.tail7c«»2e9.ts.net';
  expect(summary(await asked({ 'references/a.md': `${madeUp}, ${issued}` }))).toEqual([
    [
      'May these 3 names, addresses and ids in tests, examples and manuals be published, because they are public or made up?',
      3,
    ],
    ['May this address at gmail.com be published, because it is public or made up?', 1],
    ['May these 2 private hosts be published, because they are public or made up?', 2],
  ]);
});

test('an encoded value joins the question of the plain one', async () => {
  const result = await asked({ 'a.md': 'cd /home/l«»jansen/a', 'b.md': '‹the file is /home/l«»jansen/b.txt›' });
  expect(result.questions).toHaveLength(1);
});

test('a question keeps its id after an edit above it, and gets a new id when its values change', async () => {
  const idOf = async (text) => (await asked({ 'a.md': text })).questions[0].id;
  const id = await idOf('noor@«»tidewell.co');
  expect(await idOf('Hello.⏎⏎noor@«»tidewell.co')).toBe(id);
  expect(await idOf('ilse@«»varnak.no')).not.toBe(id);
  expect(await idOf('noor@«»tidewell.co ilse@«»tidewell.co')).not.toBe(id);
});

test('an id cannot confirm a guess, since many values have the same one', async () => {
  const ids = new Set();
  for (let index = 0; index < 60; index++)
    ids.add((await asked({ 'a.md': `/home/l«»jansen${index}` })).questions[0].id);
  expect(ids.size).toBeLessThan(60);
});

test('what is proven stays an error when a question overlaps it', async () => {
  const hook = 'https://hooks.slack.com/services/T0«L8»/B0«L8»/«a24»';
  const result = await asked({
    'a.md': 'password: "ghp_«a36»"',
    'b.md': `‹eyJ«a33».eyJ«a60».«u43» noor@«»tidewell.co ${hook}›`,
  });
  expect([result.findings.length, result.questions]).toEqual([2, []]);
});

test('every finding is in exactly one question, and so is every value', async () => {
  const values = ['a', 'b', 'c', 'd', 'e'].flatMap((end) => [`noor@«»tidewell${end}.co`, `/home/l«»jansen${end}`]);
  const placed = fc.tuple(fc.constantFrom('a.md', 'b.md', 'tests/a.py', 'docs/a.md'), fc.constantFrom(...values));
  for (const lines of fc.sample(fc.array(placed, { minLength: 1, maxLength: 14, size: 'max' }), {
    seed: 1,
    numRuns: 30,
  })) {
    const files = {};
    for (const [path, value] of lines) files[path] = [...(files[path] ?? []), value];
    const { findings, questions } = await asked(
      Object.fromEntries(Object.entries(files).map(([path, own]) => [path, own.join('⏎')])),
    );
    expect(findings).toHaveLength(lines.length);
    expect(
      questions.flatMap(({ id, places }) => places.map(({ path, line }) => `${id} ${path} ${line}`)).sort(),
    ).toEqual(findings.map(({ question, path, line }) => `${question} ${path} ${line}`).sort());
    expect(new Set(questions.map(({ id }) => id)).size).toBe(questions.length);
    const pairs = new Set(findings.map(({ question, path, line }) => `${files[path][line - 1]} ${question}`));
    expect(pairs.size).toBe(new Set(lines.map(([, value]) => value)).size);
  }
});

test('encoded data with several values is not asked about as its first value', async () => {
  const result = await asked({
    'a.md': 'Ask noor@«»tidewell.co.',
    'b.md': '‹Ask ilse@«»tidewell.co, who works in /home/l«»jansen/b›',
  });
  expect(summary(result)).toEqual([
    ['May this address at t***.co be published, because it is public or made up?', 1],
    ['May this block of encoded data in b.md be published, because it is public or made up?', 1],
  ]);
});

test.each([
  'https://«»tidewell.atlassian.net/wiki/spaces/AB/pages/81723?pass«»word=Heron4821x',
  '‹mail ilse@tidewell.co with pass«»word: Heron4821x›',
])('a password that overlaps an identity is asked about as a secret: %s', async (text) => {
  expect(summary(await asked({ 'a.md': text }))).toEqual([
    ['May this password be published, because it is public or made up?', 1],
  ]);
});

test("a question about a provider's token names the provider, even under a secret's name", async () => {
  const { findings } = await asked({ 'a.md': 'STRIPE_SECRET_KEY=sk_test_«a24»' });
  expect(findings).toMatchObject([{ code: 'secret/unknown-token', message: 'possibly a Stripe test key' }]);
});
