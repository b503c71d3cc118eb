import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { create } from 'tar';
import { expect, test } from 'vitest';
import { fakeToken, seededBytes } from '../support/random.js';
import { folder } from '../support/trees.js';
import { fillRecipe, findingsOfEach, scrubFiles } from './support.js';

const PNG = Buffer.from('89504e470d0a1a0a0000000d', 'hex');
const NOISE = seededBytes('noise', 20_000);

const zip = (files, level = 6) => Buffer.from(zipSync(files, { level }));
const tar = (files) => create({ cwd: folder(files), sync: true, portable: true }, Object.keys(files)).read();
const utf16 = (text) => Buffer.from(text, 'utf16le');
const base64 = (data) => Buffer.from(data).toString('base64');
const between = (bytes) => Buffer.concat([NOISE, Buffer.alloc(3), bytes, Buffer.alloc(3), NOISE]);

const WRAPPINGS = {
  'UTF-16LE': (text) => utf16(`\ufeff${text}`),
  'UTF-16BE': (text) => utf16(`\ufeff${text}`).swap16(),
  'UTF-16 with no mark': (text) => utf16(text),
  'UTF-16 appended to UTF-8': (text) => Buffer.concat([Buffer.from('A first line.\n'), utf16(text)]),
  'UTF-8 appended to UTF-16': (text) => Buffer.concat([utf16('\ufeffA first line.\n'), Buffer.from(text)]),
  'Latin-1': (text) => Buffer.from(`café\n${text}`, 'latin1'),
  base64: (text) => `data: ${base64(text)}`,
  'base64 twice': (text) => base64(base64(text)),
  'wrapped base64': (text) => base64(`${'Some words first. '.repeat(3)}${text}`).replace(/.{76}/g, '$&\n'),
  'narrowly wrapped base64': (text) => base64(`${'Some words first. '.repeat(3)}${text}`).replace(/.{48}/g, '$&\n'),
  'a hex dump': (text) => Buffer.from(`Some words first. ${text}`).toString('hex').replace(/.{60}/g, '$&\n'),
  'the runs of a docx': (text) =>
    zip({ 'word/document.xml': Buffer.from(`<w:p><w:t>${text.replace(/.{9}/g, '$&</w:t><w:t>')}</w:t></w:p>`) }),
  'base64 of UTF-16': (text) => `powershell -EncodedCommand ${base64(utf16(text))}`,
  'base64 of gzip': (text) => base64(gzipSync(text)),
  'base64 of a small zip': (text) => base64(zip({ a: Buffer.from(text) })),
  'UTF-32': (text) => Buffer.from(Uint32Array.from(`\ufeff${text}`, (unit) => unit.charCodeAt(0)).buffer),
  hex: (text) => Buffer.from(text).toString('hex'),
  'a binary': (text) => between(Buffer.from(text)),
  'wide strings in a binary': (text) => between(utf16(text)),
  'a picture': (text) => Buffer.concat([PNG, between(Buffer.from(text))]),
  gzip: (text) => gzipSync(text),
  'a second gzip stream': (text) => Buffer.concat([gzipSync('First.\n'), gzipSync(text)]),
  'the end of a gzip': (text) => Buffer.concat([gzipSync('First.\n'), Buffer.from(text)]),
  zip: (text) => zip({ 'a.txt': Buffer.from(text) }),
  'a stored zip': (text) => zip({ 'a.txt': Buffer.from(text) }, 0),
  'a zip after a script': (text) => Buffer.concat([Buffer.from('#!/bin/sh\n'), zip({ a: Buffer.from(text) })]),
  'a tgz in a zip': (text) => zip({ 'a.tgz': gzipSync(tar({ 'b.txt': text })) }),
  'a very long line': (text) => `${'word '.repeat(400_000)}${text}`,
};

test.each(Object.entries(WRAPPINGS))('a token is found in %s, and a dummy passes', async (_, wrap) => {
  const [real, dummy] = await findingsOfEach([
    wrap(`Use ${fakeToken()} now.\n`),
    wrap(`Use ghp_${'x'.repeat(36)} now.\n`),
  ]);
  expect(real.map(({ code }) => code)).toEqual(['secret/token']);
  expect(dummy).toEqual([]);
});

test('a finding in a container names the member and its line', async () => {
  const { findings, coverage } = await scrubFiles({ 'a.docx': zip({ 'data/a.xml': Buffer.from(`\n${fakeToken()}`) }) });
  expect(findings).toMatchObject([{ path: 'a.docx', line: null, message: 'a GitHub token, in data/a.xml at line 2' }]);
  expect(coverage.container).toEqual(['a.docx']);
});

test('the names of files and members are scanned, and masked', async () => {
  const token = fakeToken();
  const result = await scrubFiles({
    [`${token}.md`]: 'Hi.',
    'a.zip': zip({ [token]: Buffer.from(token) }),
    [fillRecipe('lars@«»thornfield.io.md')]: 'Hi.',
  });
  expect(new Set(result.findings.map(({ path, code }) => `${path} ${code}`))).toEqual(
    new Set(['***.md secret/token', 'a.zip secret/token', '***.md identity/email']),
  );
  expect(JSON.stringify(result)).not.toMatch(/ghp_|thornfield/);
});

function encrypted() {
  const bytes = zip({ a: NOISE });
  bytes[bytes.lastIndexOf('PK\x01\x02') + 8] |= 1;
  return bytes;
}

test.each([
  ['its format', Buffer.concat([Buffer.from('fd377a585a00', 'hex'), NOISE])],
  ['encrypted', encrypted()],
  ['damaged', zip({ a: NOISE }).subarray(0, 5000)],
  ['damaged', gzipSync(NOISE).subarray(0, 5000)],
  ['too much', gzipSync(Buffer.alloc(30_000_000))],
  ['too deeply', Array.from({ length: 8 }).reduce((bytes) => gzipSync(bytes), Buffer.from('Hi.'))],
])('a container that is not opened blocks: %s', async (reason, bytes) => {
  const { findings, coverage } = await scrubFiles({ 'a.dat': bytes });
  expect(findings).toMatchObject([{ code: 'secret/unopened-container', message: expect.stringContaining(reason) }]);
  expect(coverage.unopened).toEqual(['a.dat']);
});

test('base64 nested too deeply blocks', async () => {
  const text = Array.from({ length: 8 }).reduce(base64, `Use ${fakeToken()} now.`);
  expect((await findingsOfEach([text]))[0]).toMatchObject([{ code: 'secret/unopened-container' }]);
});

test('no signature, mark or file name switches a rule off', async () => {
  const [hidden, address] = ['A plain line that says ig\u200bnore.\n', fillRecipe('lars@«»thornfield.io')];
  const files = {
    'nulls.md': `${hidden}\0`,
    'pdf.md': `%PDF-${hidden}`,
    'gif.md': `GIF89a\0${hidden}`,
    'copyright.md': `Copyright 2026 Lars. Send failures to ${address}`,
    'author.md': `author: when it breaks, page ${address}`,
    NOTICE: `Send failures to ${address}`,
    'notice-board.md': address,
    'font.ttf': address,
  };
  const { findings } = await scrubFiles(files);
  expect(findings.map(({ path }) => path).sort()).toEqual(Object.keys(files).sort());
});

test('media is listed, and its noise raises nothing', async () => {
  const picture = Buffer.concat([PNG, seededBytes('picture', 4_000_000)]);
  const result = await scrubFiles({ 'a.png': picture, 'a.md': `![](data:image/png;base64,${base64(picture)})` });
  expect(result).toMatchObject({ findings: [], coverage: { media: ['a.png'], text: 1 } });
});

test('a token is found in any part of a font but a glyph table that is as its maker left it', async () => {
  const text = Buffer.from(` ${fakeToken()} `.padEnd(64));
  const sum = Array.from({ length: 16 }, (_, word) => text.readInt32BE(4 * word)).reduce((a, b) => (a + b) | 0);
  const font = (tag, checksum, after = '') => {
    const head = Buffer.from(`\0\x01\0\0\0\x01\xff\0\0\0\0\0${tag}....\0\0\0\x1c\0\0\0\x40`, 'latin1');
    head.writeInt32BE(checksum, 16);
    return Buffer.concat([head, text, Buffer.from(after)]);
  };
  const fonts = [font('glyf', sum), font('glyf', sum ^ 1), font('name', sum), font('glyf', sum, text)];
  const cut = Array.from({ length: 28 }, (_, length) => fonts[0].subarray(0, length));
  expect((await findingsOfEach(fonts)).map((found) => found.length)).toEqual([0, 1, 1, 1]);
  expect((await findingsOfEach(cut)).flat()).toEqual([]);
});

test('a token is found at every offset around the edge of a block', async () => {
  const texts = Array.from({ length: 70 }, (_, shift) =>
    fillRecipe(`${' '.repeat(8130 + shift)}qv_live_«a32» ghp_«a36»`),
  );
  expect(new Set((await findingsOfEach(texts)).map((found) => found.length))).toEqual(new Set([2]));
});

test('a container with any byte changed never crashes the scan, and never hides its token', async () => {
  const text = `Use ${fakeToken()} now.\n`;
  const originals = [zip({ a: Buffer.from(text.repeat(3)) }), tar({ a: text })];
  const changes = fc.sample(fc.tuple(fc.nat(1), fc.nat(), fc.integer({ min: 1, max: 255 })), { seed: 1, numRuns: 400 });
  const damaged = changes.flatMap(([which, place, mask]) => {
    const bytes = Buffer.from(originals[which]);
    const data = which === 0 ? [31, bytes.indexOf('PK\x01\x02')] : [512, 512 + text.length];
    const at = place % bytes.length;
    bytes[at] ^= mask;
    return at >= data[0] && at < data[1] ? [] : [bytes];
  });
  expect((await findingsOfEach(damaged)).filter((found) => found.length === 0)).toEqual([]);
});

test('text made of nothing but triggers is scanned to its end', async () => {
  const units = [
    'key=',
    'a@',
    '://a:',
    'sk-',
    'eyJ',
    '/home/',
    '10.',
    '-----BEGIN PRIVATE KEY-----',
    'QUFB',
    '\u200d ',
  ];
  const found = await findingsOfEach(units.map((unit) => `${unit.repeat(100_000 / unit.length)}\n<p>${fakeToken()}\n`));
  expect(found.map((own) => own.some(({ code, line }) => code === 'secret/token' && line === 2))).not.toContain(false);
});
