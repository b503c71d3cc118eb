// The compiler is experimental, so whatever the executable says is held against what Node says.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { expand, readCases } from '../../scripts/evaluate-scrub/recipes.js';
import { longRunRule } from '../../src/scrub/long-runs.js';
import { commonRules } from '../../src/scrub/rules.js';
import { LISTED } from '../license/texts.js';
import { EXECUTABLE, ON_NODE, pack, REPOSITORY } from '../support/cli.js';
import { fakeToken, seededBytes, seededText } from '../support/random.js';
import { demoPack, folder, skill } from '../support/trees.js';

/** The command's JSON, once both programs have printed the same and exited alike. */
function agreed(...args) {
  const [compiled, reference] = [[EXECUTABLE], ON_NODE].map((program) =>
    pack([...args, '--format', 'json'], { program, cwd: folder() }),
  );
  expect(compiled).toEqual(reference);
  return JSON.parse(reference.stdout);
}

function examples(kind) {
  const all = [...commonRules(), longRunRule].flatMap((rule) => rule[kind]);
  const files = all.map((example) => (typeof example === 'string' ? ['a.md', example] : example));
  return Object.fromEntries(files.map(([path, recipe], at) => [`${at}/${path}`, `${expand(recipe, 'test')}\n`]));
}

test("every rule's hits are found, and none of its near misses", () => {
  const hits = examples('hits');
  const { findings } = agreed('scrub', folder(hits));
  expect(new Set(findings.map(({ path }) => Number.parseInt(path, 10))).size).toBe(Object.keys(hits).length);
  expect(agreed('scrub', folder(examples('misses'))).findings).toEqual([]);
});

const LINES = ['seen', 'held-out'].flatMap((name) => readCases(name, 'agreement').map(({ text }) => text));
const TERMS = readFileSync(join(REPOSITORY, 'test/license/added-phrases.tsv'), 'utf8')
  .split('\n')
  .map((row) => `${row.split('\t')[2]}\n`);
const SPELLINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(JSON.stringify(text)),
  (text) => Buffer.from(encodeURI(text.toWellFormed())),
  (text) => Buffer.from(Buffer.from(text).toString('base64')),
  (text) => gzipSync(text),
  (text) => zipSync({ 'inner.txt': Buffer.from(text) }),
];

const pieces = fc.oneof(fc.constantFrom(...LINES), fc.constantFrom(...TERMS), fc.string({ unit: 'binary' }), fc.json());
const texts = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(''));
const skills = fc.record({
  body: texts,
  field: fc.string(),
  license: fc.constantFrom(...Object.keys(LISTED)),
  added: fc.constantFrom('', ...TERMS),
  name: fc.constantFrom('a.md', 'scripts/a.py', 'scripts/a.sh', 'a.json', 'a.yaml', 'a.html', 'tests/a.js', 'a.bin'),
  content: fc.tuple(texts, fc.constantFrom(...SPELLINGS)).map(([text, spell]) => spell(text)),
});

test.each([1, 2, 3])('random packs get the same findings (seed %i)', (seed) => {
  const files = fc
    .sample(skills, { seed, numRuns: 150 })
    .flatMap(({ body, field, license, added, name, content }, at) => [
      [
        `skills/s${at}/SKILL.md`,
        skill(`s${at}`, body).replace('---\n\n', `license: ${license}\nmetadata: ${field}\n---\n\n`),
      ],
      [`skills/s${at}/LICENSE`, `${LISTED[license].licenseText}\n${added}`],
      [`skills/s${at}/${name}`, content],
    ]);
  const root = demoPack(Object.fromEntries(files));
  for (const command of ['scrub', 'check', 'licenses', 'build'])
    expect(agreed(command, root).findings.length).toBeGreaterThan(20);
});

// An engine that gave up on a long match, and reported none, would hide a leak.
test.each(['a', 'a.', 'a-', 'a@', '/a', 'a=', ' ', '\\n', '%41', '0.', '"', 'key '])(
  'a token is found beside and after 300,000 times %j',
  (unit) => {
    const run = unit.repeat(300_000);
    const root = folder({
      'a.md': `${run} ${fakeToken('a')}\n`,
      'b.py': `password = "${run}"; b = "${fakeToken('b')}"`,
    });
    const found = agreed('scrub', root).findings.filter(({ code }) => code === 'secret/token');
    expect(found.map(({ path }) => path)).toEqual(['a.md', 'b.py']);
  },
);

test('a pack that is large enough for threads has the same bytes, and a leak in it is found', () => {
  const words = (at) => seededText(at, 100_000, 'etaoin shrdlu  \n');
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`skills/meals/${at}.txt`, words(at)]));
  const out = folder();
  const { archive } = agreed('build', demoPack({ ...files, 'skills/meals/a.bin': seededBytes(1, 1e6) }), '--out', out);
  expect(agreed('verify', archive.path).ok).toBe(true);
  const leaking = demoPack({ ...files, 'skills/meals/77.txt': `${words(77)} ${fakeToken()}\n` });
  expect(agreed('scrub', leaking).findings).toMatchObject([{ code: 'secret/token', path: 'skills/meals/77.txt' }]);
});

test.each(['sitebase', 'repo-steward'])('the sample %s has the same bytes', (name) => {
  const [compiled, reference] = [[EXECUTABLE], ON_NODE].map((program) => {
    const cwd = folder();
    const { archive } = JSON.parse(pack(['build', name, '--format', 'json'], { program, cwd }).stdout);
    return readFileSync(join(cwd, archive.path));
  });
  expect(compiled.equals(reference)).toBe(true);
});
