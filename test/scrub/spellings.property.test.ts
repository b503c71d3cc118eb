import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { decodeHTML } from 'entities';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { scrub, scrubFix } from 'packwright';
import { create } from 'tar';
import { expect, test } from 'vitest';
import { fakeToken } from '../support/random.js';
import { folder } from '../support/trees.js';
import { fillRecipe, findingsOfEach, KINDS_LIST, leakKinds, privateList } from './support.js';

const hex = (unit, width) => unit.charCodeAt(0).toString(16).padStart(width, '0');
const each = (pattern, spell) => (text) => text.replace(pattern, spell);
const without = (pattern) => each(pattern, '');

/** How a program writes a text, and how another reads it back. Reading fails on what is no longer valid. */
const SPELLINGS = {
  JSON: [JSON.stringify, JSON.parse],
  'JSON with escaped slashes': [(text) => JSON.stringify(text).replaceAll('/', '\\/'), JSON.parse],
  'JSON after a line break': [(text) => JSON.stringify(`One.\n${text}\nTwo.`), JSON.parse],
  'JSON in ASCII codes': [(text) => `"${text.replace(/./gs, (unit) => `\\u${hex(unit, 4)}`)}"`, JSON.parse],
  percent: [encodeURIComponent, decodeURIComponent],
  HTML: [each(/[^\w\s]/g, (unit) => `&#x${hex(unit, 2)};`), decodeHTML],
  'HTML names': [
    each(/["&@/:]/g, (unit) => `&${{ '"': 'quot', '&': 'amp', '@': 'commat', '/': 'sol', ':': 'colon' }[unit]};`),
    decodeHTML,
  ],
};
/** Ways to split a value that a reader does not see. They are applied to the text itself, before any encoding. */
const DISGUISES = {
  plain: [String, String],
  colours: [each(/\w{4,}/g, '\x1b[0;32m$&\x1b[0m'), without(/\x1b\[[\d;]+m/g)],
  'zero-width spaces': [each(/\w{5}(?=\w)/g, '$&\u200b'), without(/\u200b/g)],
  highlighting: [each(/\S+/g, '<span class="k">$&</span>'), without(/<\/?span[^>]*>/g)],
  'inline tags': [each(/(\w{3})(\w{2})(?=\w)/g, '$1<b>$2</b>'), without(/<\/?b>/g)],
};
const tar = (bytes) => create({ cwd: folder({ a: bytes }), sync: true, portable: true }, ['a']).read();
const CONTAINERS = {
  text: [(bytes) => bytes, String],
  'UTF-16': [(bytes) => Buffer.from(`\ufeff${bytes}`, 'utf16le'), (bytes) => bytes.toString('utf16le', 2)],
  base64: [(bytes) => Buffer.from(`Some words first.\n${bytes}`).toString('base64'), undefined],
  hex: [(bytes) => Buffer.from(`Some words first.\n${bytes}`).toString('hex'), undefined],
  gzip: [gzipSync, (bytes) => String(gunzipSync(bytes))],
  zip: [(bytes) => Buffer.from(zipSync({ a: bytes })), (bytes) => String(Buffer.from(unzipSync(bytes).a))],
  tar: [tar, undefined],
};

function written({ text }, { disguise = 'plain', spellings = [], container = 'text' }) {
  const spelled = spellings.reduce((inner, name) => SPELLINGS[name][0](inner), DISGUISES[disguise][0](text));
  return CONTAINERS[container][0](Buffer.from(spelled));
}

function readBack(bytes, { disguise = 'plain', spellings = [], container = 'text' }) {
  if (container === 'base64' || container === 'hex') return String(bytes);
  const text = CONTAINERS[container][1](bytes);
  return DISGUISES[disguise][1](spellings.reduceRight((outer, name) => SPELLINGS[name][1](outer), text));
}

const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const nested = fc.record({
  disguise: oneOf(DISGUISES),
  spellings: fc.array(oneOf(SPELLINGS), { maxLength: 3 }),
  container: oneOf(CONTAINERS),
});
/** A fix leaves these to the author. */
const MAY_BE_PUBLIC = /unknown-token|email|phone|private-host|shell-prompt|chat-id|private-link|task-reference/;

const WAYS = [
  ...Object.keys(DISGUISES).map((disguise) => ({ disguise })),
  ...Object.keys(SPELLINGS).map((name) => ({ spellings: [name] })),
  ...Object.keys(CONTAINERS).map((container) => ({ container })),
  ...fc.sample(nested, { seed: 1, numRuns: 12 }),
];

test.each(WAYS.map((way) => [JSON.stringify(way), way]))(
  'every kind is found, and after a fix is gone or still blocks: %s',
  async (seed, way) => {
    const kinds = leakKinds(seed);
    const files = Object.fromEntries(kinds.map((kind, index) => [`${index}.txt`, written(kind, way)]));
    const [root, options] = [folder(files), privateList(KINDS_LIST)];
    const errorsIn = ({ findings }, index) =>
      findings.filter(({ path, severity }) => path === `${index}.txt` && severity === 'error').map(({ code }) => code);

    const before = await scrub(root, options);
    const isEncoded = way.container === 'base64' || way.container === 'hex';
    const missed = kinds.filter(({ code }, index) => {
      const errors = errorsIn(before, index);
      // Matches that overlap are reported as one.
      return !errors.includes(code) && !(isEncoded && errors.length > 0);
    });
    expect(missed).toEqual([]);

    const after = await scrubFix(root, options);
    const printed = JSON.stringify([before, after]);
    for (const [index, { code, value }] of kinds.entries()) {
      expect(printed).not.toContain(value.slice(-8));
      const blocks = errorsIn(after, index).length > 0;
      if ((way.container ?? 'text') === 'text' && !MAY_BE_PUBLIC.test(code)) expect(blocks).toBe(false);
      if (blocks) continue;
      const bytes = readFileSync(`${root}/${index}.txt`);
      expect(String(bytes)).not.toBe(String(files[`${index}.txt`]));
      for (const piece of [value.slice(0, 8), value.slice(-8)]) expect(readBack(bytes, way)).not.toContain(piece);
    }
  },
);

test('a token is found wherever a line break cuts it, and a fix takes both halves', async () => {
  const token = fakeToken();
  const breaks = ['\n', '\r\n', '\\\n  ', '\n> ', '\n# ', '  \n', '=\r\n', '\\n",\n  "', '\\n'];
  const texts = Array.from({ length: 39 }, (_, at) => {
    return `It printed ${token.slice(0, at + 1)}${breaks[at % breaks.length]}${token.slice(at + 1)} and ended.\n`;
  });
  const root = folder(Object.fromEntries(texts.map((text, index) => [`${index}.md`, text])));
  const found = await findingsOfEach(texts);
  expect(texts.filter((_, index) => !found[index].some(({ code }) => code === 'secret/token'))).toEqual([]);
  await scrubFix(root);
  const fixed = texts.map((_, index) => readFileSync(`${root}/${index}.md`, 'utf8'));
  expect(new Set(fixed)).toEqual(new Set(['It printed YOUR_SECRET_HERE and ended.\n']));
});

test('a token is found with any tag, terminal code or invisible character inside it', async () => {
  const token = fakeToken();
  const tags = 'wbr span b i u em strong mark font small ins tspan'.split(' ');
  const colours = ['0', '1', '3', '4', '00', '01', '31', '42', '97', '1;32', '38;5;208'];
  const marks = [
    ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag}/>`, `<${tag} class="k">`]),
    ...colours.flatMap((colour) => [`\x1b[${colour}m`, `^[[${colour}m`, `[${colour}m`]),
    ...['<!---->', '<!-- -->', '\x1b[2K', '\x1b(B', '<br>\n', '<br />\r\n'],
    ...'\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2063\u2064\ufeff\u00ad\u034f\u180e\u3164',
  ];
  const found = await findingsOfEach(marks.map((mark) => `Use ${token.slice(0, 18)}${mark}${token.slice(18)} here.\n`));
  expect(marks.filter((_, index) => !found[index].some(({ code }) => code === 'secret/token'))).toEqual([]);
});

test('a token that is only a question is found when it is wrapped, too', async () => {
  const token = fillRecipe('sk_test_«a24»');
  const found = await findingsOfEach([`It printed ${token.slice(0, 14)}\n${token.slice(14)} and ended.\n`]);
  expect(found.flat()).toMatchObject([{ code: 'secret/unknown-token', column: 12 }]);
});

test('what only looks like an escape or a wrapped token changes nothing', async () => {
  const texts = [
    fillRecipe('«h40»\n«h40»\n«h40»\n'),
    JSON.stringify('x = 1\n@app.route("/")\n@pytest.mark.io'),
    JSON.stringify(fillRecipe('Write to\nuser@example.com or\n«h40»')),
    'print("\\u200b", "a\\u202eb", "a&zwnj;b")',
    'Keys start with sk-proj-abc123\nThen paste yours.',
  ];
  expect((await findingsOfEach(texts)).flat()).toEqual([]);
});

const NOISE = [
  '\\',
  '\\\\',
  '\\u',
  '\\ud83d',
  '\\u{fffff}',
  '\\x',
  '\\n',
  '\\3',
  '%',
  '%25',
  '%e2',
  '%u',
  '&',
  '&amp;',
  '&#',
  '&#x110000;',
  '\x1b',
  '\x1b[',
  '\x1b$B',
  '[0m',
  '<b>',
  '<',
  '**',
  '\u200b',
  'é',
  '\u0301',
  '漢',
  '-\n',
  '\n',
  '\r\n',
  'a',
  '7',
  'Q',
  ' ',
];

test('among any broken escapes a token is found at its own line and column, and a fix takes just it', async () => {
  const noise = fc.array(fc.constantFrom(...NOISE), { maxLength: 60, size: 'max' }).map((parts) => parts.join(''));
  const token = fakeToken();
  const spelled = `%67${token.slice(1, 9)}\\u${hex(token[9], 4)}${token.slice(10, -1)}&#${token.charCodeAt(39)};`;
  const samples = fc.sample(fc.tuple(noise, noise), { seed: 1, numRuns: 300 });
  const texts = samples.map(([before, after]) => `${before} ( ${spelled} ) ${after}`);
  const found = await findingsOfEach(texts, privateList('terms: [Quillonby]\n'));
  samples.forEach(([before], index) => {
    const lines = `${before} ( `.split('\n');
    const tokens = found[index].filter(({ code }) => code === 'secret/token');
    expect(tokens).toMatchObject([{ line: lines.length, column: lines.at(-1).length + 1 }]);
  });
  const root = folder(Object.fromEntries(texts.map((text, index) => [`${index}.txt`, text])));
  await scrubFix(root);
  const visible = without(/\u200b/g);
  samples.forEach(([before, after], index) => {
    expect(visible(readFileSync(`${root}/${index}.txt`, 'utf8'))).toBe(
      visible(`${before} ( YOUR_SECRET_HERE ) ${after}`),
    );
  });
});

test('text made of nothing but one escape is scanned to its end', async () => {
  const texts = [...NOISE, 'a1B2c3D4\n'].map((unit) => `${unit.repeat(30_000 / unit.length)}\n<p>${fakeToken()}\n`);
  const notUtf8 = Buffer.concat([Buffer.alloc(30_000, '\xe9 ', 'latin1'), Buffer.from(`\n<p>${fakeToken()}\n`)]);
  const found = await findingsOfEach([...texts, notUtf8], privateList('terms: [Quillonby]\n'));
  expect(found.map((own) => own.some(({ code }) => code === 'secret/token'))).not.toContain(false);
});
