import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { build, verify } from 'packwright';
import { describe, expect, test } from 'vitest';
import { executablePath, launchChromium } from '../review/browser.js';
import { sha256 } from '../support/builds.js';
import { pack } from '../support/cli.js';
import { demoPack, folder, RECIPE } from '../support/trees.js';
import { fillRecipe, privateList, scrubFiles } from './support.js';

const hasPrograms = ['gs', 'sqlite3', 'python3', 'exiftool'].every((name) => !spawnSync(name, ['--version']).error);
const KINDS = {
  'secret/token': 'Use ghp_«a36» now',
  'secret/url-password': 'postgres://app:«a20»@db.example.com/x',
  'secret/literal': 'api_key = «h32»',
  'identity/email': 'Write to lars.«w5»@thornfield.io today',
  'identity/home-path': 'Saved in /home/dbrak«w4»/notes',
  'identity/private-host': 'Open http://«w7».tail«h4».ts.net first',
  'identity/private-term': 'Made for Thornquist',
};
const linesOf = (seed) => Object.values(KINDS).map((recipe) => fillRecipe(recipe, `${seed}`));

/** Runs a program beside these files, and gives the file `out`. */
function written(program, args, files = {}) {
  const cwd = folder(files);
  execFileSync(program, args, { cwd, stdio: 'ignore' });
  return readFileSync(join(cwd, 'out'));
}

const gs = (script, device = 'pdfwrite', ...flags) =>
  written('gs', ['-q', `-sDEVICE=${device}`, ...flags, '-o', 'out', 'a.ps'], { 'a.ps': `${script} showpage` });
const shown = (lines, x = 20) =>
  `/Helvetica 9 selectfont ${lines.map((line, at) => `${x} ${700 - 20 * at} moveto (${line}) show`).join(' ')}`;
const sqlite = (script) => written('sqlite3', ['out', `pragma secure_delete=0; ${script}`]);
const rows = (lines) =>
  `create table t(a, b, c); insert into t values ${['first', ...lines, 'last'].map((line) => `('Dagny', '${line}', 'customer')`)};`;
const bytecode = (source) =>
  written('python3', ['-c', 'import py_compile; py_compile.compile("a.py", "out")'], { 'a.py': source });
const zip = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))));
const runs = (lines, paragraph, run) =>
  lines.map((line) => `<${paragraph}>${line.replace(/.{1,5}/g, `<${run}>$&</${run}>`)}</${paragraph}>`).join('');

const blank = (device) => gs('', device, '-g8x8');
const PICTURES = {
  png: () => blank('pnggray'),
  jpeg: () => blank('jpeg'),
  tiff: () => blank('tiffgray'),
  gif: () => Buffer.from('4749463839610100010080000000000000ffff2c00000000010001000002024401003b', 'hex'),
  webp: () => Buffer.from('524946461a000000574542505650384c0d0000002f00000010071011118888fe0700', 'hex'),
};
const tagged = (kind, ...tags) =>
  written('exiftool', ['-z', '-overwrite_original', ...tags, 'out'], { out: PICTURES[kind]() });

const WRITERS = {
  'on page 2': [(lines) => gs(`showpage ${shown(lines)}`)],
  'on page 1': [(lines) => gs(shown(lines, 560)), (lines) => gs(shown(lines), 'pdfwrite', '-sOwnerPassword=x')],
  'in an annotation on page 1': [(lines) => gs(`[/Rect [0 0 9 9] /Contents (${lines.join('\\n')}) /ANN pdfmark`)],
  'in a form field': [
    (lines) => gs(`[/Subtype /Widget /FT /Tx /T (note) /Rect [0 0 9 9] /V (${lines.join('\\n')}) /ANN pdfmark`),
  ],
  'in the property Notes': [(lines) => gs(`[/Notes (${lines.join('\\n')}) /DOCINFO pdfmark`)],
  'in a.txt at line': [
    (lines) =>
      gs(`[/_objdef {f} /type /stream /OBJ pdfmark [{f} (${lines.join('\\n')}) /PUT pdfmark [{f} /CLOSE pdfmark
        [/Name (a.txt) /FS << /Type /Filespec /F (a.txt) /EF << /F {f} >> >> /EMBED pdfmark`),
  ],
  'on page 1, in a.pdf': [(lines) => gzipSync(zip({ 'a.pdf': gs(shown(lines)) }))],
  'in table t, row': [
    (lines) => sqlite(rows(lines)),
    (lines) => sqlite(`pragma encoding='UTF-16be'; ${rows(lines)}`),
    (lines) => sqlite(`pragma page_size=512; ${rows(lines.map((line) => `${'word '.repeat(197)}${line}`))}`),
  ],
  'in a deleted row': [
    (lines) => sqlite(`${rows(lines)} delete from t where rowid between 2 and 8`),
    (lines) => sqlite(`${rows(lines)} drop table t`),
  ],
  'in the code of f': [(lines) => bytecode(`def f():\n  return ${JSON.stringify(lines)}`)],
  'in its text': [
    (lines) => zip({ 'word/document.xml': runs(lines, 'w:p', 'w:t') }),
    (lines) => zip({ 'content.xml': runs(lines, 'text:p', 'text:span') }),
  ],
  'in a comment': [(lines) => zip({ 'word/comments.xml': runs(lines, 'w:p', 'w:t') })],
  'on slide 3': [(lines) => zip({ 'ppt/slides/slide3.xml': runs(lines, 'a:p', 'a:t') })],
  'in sheet Costs, row': [
    (lines) =>
      zip({
        'xl/workbook.xml': '<sheet name="Costs" r:id="r1"/>',
        'xl/_rels/workbook.xml.rels': '<Relationship Id="r1" Target="worksheets/a.xml"/>',
        'xl/sharedStrings.xml': runs(['Note', ...lines], 'si', 't'),
        'xl/worksheets/a.xml': ['', ...lines]
          .map((_, at) => `<row r="${at + 1}"><c r="A${at + 1}" t="s"><v>${at}</v></c></row>`)
          .join(''),
      }),
  ],
  'in the text chunk': [(lines) => tagged('png', `-Comment=${lines.join('\n')}${'\nand so on'.repeat(30)}`)],
  'in its comment': ['jpeg', 'gif'].map((kind) => (lines) => tagged(kind, `-Comment=${lines.join('\n')}`)),
  'in the Exif field': ['jpeg', 'tiff', 'webp'].map(
    (kind) => (lines) => tagged(kind, `-XPComment=${lines.join('\n')}`),
  ),
  'in its XMP data': [(lines) => tagged('gif', `-xmp:Description=${lines.join('\n')}`)],
  'at line': ['png', 'jpeg'].map((kind) => (lines) => Buffer.concat([PICTURES[kind](), Buffer.from(lines.join('\n'))])),
};

async function missed(bytes, place) {
  const { findings } = await scrubFiles({ a: bytes }, privateList('terms: [Thornquist]'));
  const placed = findings.filter(({ message }) => message.includes(place)).map(({ code }) => code);
  return Object.keys(KINDS).filter((code) => !placed.includes(code));
}

const messages = async (files) => (await scrubFiles(files)).findings.map(({ path, message }) => `${path}: ${message}`);

test.skipIf(!executablePath)('every kind of leak is found in a page that Chromium printed', async () => {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.setContent(
    linesOf(1)
      .map((line) => `<p>${line}`)
      .join(''),
  );
  const pdf = await page.pdf().finally(() => browser.close());
  expect(await missed(pdf, 'on page 1')).toEqual([]);
});

describe.skipIf(!hasPrograms)('documents that real programs wrote', () => {
  const cases = Object.entries(WRITERS).flatMap(([place, writers]) => writers.map((write, at) => [place, at, write]));

  const samples = new Map();

  test.each(cases)('every kind of leak is found %s (%i)', async (place, _, write) => {
    const property = fc.asyncProperty(fc.nat(), async (seed) => {
      samples.set(write, write(linesOf(seed)));
      expect(await missed(samples.get(write), place)).toEqual([]);
    });
    await fc.assert(property, {
      seed: place.length,
      numRuns: Number(process.env.DOCUMENT_RUNS ?? 1),
      endOnFailure: true,
    });
  });

  test('a position blocks in each kind of picture, and a camera without a GPS signal does not', async () => {
    const files = Object.fromEntries(
      Object.keys(PICTURES).map((kind) => [kind, tagged(kind, '-GPSLatitude=41.2', '-GPSLongitude=8.1')]),
    );
    const { findings } = await scrubFiles({ ...files, none: tagged('jpeg', '-GPSLatitude=0', '-GPSLongitude=0') });
    expect(findings.map(({ path, code }) => `${path} ${code}`)).toEqual(
      Object.keys(files)
        .sort()
        .map((kind) => `${kind} identity/position`),
    );
  });

  test('an author is reported once, unless listed or a default', async () => {
    const by = (name) => zip({ 'docProps/core.xml': `<dc:creator>${name}</dc:creator>` });
    const root = demoPack({
      'pack.yaml': `${RECIPE.replace(/^authors:.*\n/m, '')}authors: [Ilse Värnak]\n`,
      'skills/meals/a.docx': by('V&#228;rnak, I.'),
      'skills/meals/b.docx': by('Microsoft Office User'),
      'skills/meals/c.docx': by('Ilse Brakhage'),
      'skills/meals/d.pdf': gs('[/Author (Dagny Brakhage) /DOCINFO pdfmark'),
    });
    const { findings } = await build(root, { dryRun: true });
    const authored = findings.filter(({ code }) => code === 'identity/document-author');
    expect(authored.map(({ path }) => path.slice(-5))).toEqual(['.docx', 'd.pdf']);
    expect(authored[0].path).toContain('c.docx');
  });

  test('each deleted address that is still in a database of many pages is found', async () => {
    const bytes = sqlite(`create table t(id integer primary key, a, b, c);
      insert into t select value, 'Dagny', iif(value % 3, 'none', 'lars' || value || 'x@thornfield.io'), 'customer'
      from generate_series(1, 300); delete from t where b != 'none'`);
    const left = bytes.toString('latin1').match(/Dagnylars\d+x@thornfield\.iocustomer/g);
    expect((await messages({ a: bytes })).length).toBeGreaterThanOrEqual(new Set(left).size);
  });

  test('a compressed value in a deleted row is opened', async () => {
    const blob = gzipSync(fillRecipe(KINDS['secret/token'])).toString('hex');
    const bytes = sqlite(`create table t(a, b); insert into t values ('first', 1), ('backup', x'${blob}'), ('last', 1);
      drop table t`);
    expect(await messages({ a: bytes })).toContainEqual(expect.stringMatching(/token.*in a deleted row/));
  });

  test('a name or a neighbouring cell says that a value is a secret', async () => {
    const value = fillRecipe('«h32»');
    const { findings } = await scrubFiles({
      a: sqlite(`create table t(name, value); insert into t values ('api_key', '${value}')`),
      b: bytecode(`API_KEY = "${value}"`),
    });
    expect(findings).toMatchObject([{ code: 'secret/literal' }, { code: 'secret/literal' }]);
  });

  test('a damaged, encrypted or oversized document blocks', async () => {
    const bomb = deflateSync(Buffer.alloc(40_000_000, 32));
    const reasons = await messages({
      a: gs(shown(['Hi']), 'pdfwrite', '-sOwnerPassword=x', '-sUserPassword=y'),
      b: gs(shown(['Hi'])).subarray(0, 300),
      c: Buffer.concat([
        Buffer.from('%PDF-1.4\n1 0 obj <</Filter/FlateDecode>>\nstream\n'),
        bomb,
        Buffer.from('\nendstream'),
      ]),
      d: sqlite(rows(['Hi'])).subarray(0, 5000),
      e: bytecode('a = 1').subarray(0, 50),
      f: zip({ 'META-INF/manifest.xml': '<manifest:encryption-data/>' }),
    });
    const expected = ['encrypted', 'damaged', 'too much', 'damaged', 'damaged', 'encrypted'];
    expect(reasons).toEqual(expected.map((reason) => expect.stringContaining(reason)));
  });

  test('a waiver of a value with its neighbours attached, as strings show it, still matches', async () => {
    const address = fillRecipe('lars@«»thornfield.io');
    const digest = sha256(`Dagny${address}`).slice(0, 32);
    const root = demoPack({
      'pack.yaml': `${RECIPE}waivers:\n  - {rule: identity/email, path: skills/meals/a.db, digest: "${digest}", reason: Published}\n`,
      'skills/meals/a.db': sqlite(
        `create table t(a, b, c, d); insert into t values ('to Dagny', '${address}', ' x', 1)`,
      ),
    });
    expect((await build(root, { dryRun: true })).ok).toBe(true);
  });

  test('what stays unread is named by build and verify', async () => {
    const scan = gs('600 600 scale 1 1 8 [1 0 0 1 0 0] {<80>} image', 'pdfwrite', '-dMaxInlineImageSize=0');
    const [root, out] = [demoPack({ 'skills/meals/a.pdf': scan }), folder()];
    expect(pack(['build', root, '--out', out]).stdout).toMatch(/not read +pixels in 1 file, scanned pages in 1 file/);
    const { unread } = await verify(join(out, 'demo-1.0.0.tgz'));
    expect(unread).toEqual([{ path: 'skills/meals/a.pdf', parts: ['pixels', 'scanned pages'] }]);
  });

  test('no change to a document crashes its reader', async () => {
    const originals = cases.map(([, , write]) => samples.get(write) ?? write(linesOf(0)));
    const edit = fc.tuple(fc.nat(), fc.constantFrom(0, 1, 127, 128, 255), fc.nat(255));
    const change = fc.tuple(fc.constantFrom(...originals), fc.array(edit, { minLength: 1, maxLength: 6 }), fc.nat(9));
    const numRuns = Number(process.env.FUZZ_RUNS ?? 300);
    const files = fc.sample(change, { seed: 3, numRuns, unbiased: true }).map(([original, edits, cut], index) => {
      const bytes = Buffer.from(original);
      // Most of a database is zeros, where a change tests nothing.
      const used = [...bytes.keys()].filter((at) => bytes[at] !== 0 || bytes[at + 1]);
      for (const [at, edge, any] of edits) bytes[used[at % used.length]] = any % 2 ? edge : any;
      return [index, cut === 0 ? bytes.subarray(0, edits[0][0] % bytes.length) : bytes];
    });
    const result = await scrubFiles(Object.fromEntries(files));
    expect(result.files).toBe(numRuns);
    expect(JSON.stringify(result)).not.toMatch(/ghp_\w{36}/);
  });
});

test('a compound file is read to its end, at an odd offset too, and blocks if it is encrypted', async () => {
  const compound = (stream) => {
    const bytes = Buffer.alloc(4096);
    bytes.write('d0cf11e0a1b11ae1', 'hex');
    bytes.write(`Root Entry ${stream}`, 512, 'utf16le');
    return bytes;
  };
  // A stored member lies right after its name, so one of each pair starts at an odd offset.
  const stored = (name, stream) => Buffer.from(zipSync({ [name]: compound(stream) }, { level: 0 }));
  const { findings } = await scrubFiles({
    'a.zip': stored('a.doc', 'EncryptionInfo'),
    'b.zip': stored('ab.doc', 'EncryptionInfo'),
    'c.zip': stored('a.doc', 'EncryptedPackage'),
    'd.zip': stored('ab.doc', 'EncryptedPackage'),
  });
  expect(findings.map(({ path, code }) => `${path} ${code}`)).toEqual([
    'c.zip secret/unopened-container',
    'd.zip secret/unopened-container',
  ]);
});

test.skipIf(!hasPrograms)('a PDF is read in a folder that is large enough for threads', async () => {
  const line = fillRecipe(KINDS['secret/token']);
  const prose = 'Plain words.\n'.repeat(200_000);
  const { findings } = await scrubFiles({ 'a.pdf': gs(shown([line])), 'b.md': `${prose}${line}\n` });
  expect(findings.map(({ code, path }) => `${code} ${path}`)).toEqual(['secret/token a.pdf', 'secret/token b.md']);
});
