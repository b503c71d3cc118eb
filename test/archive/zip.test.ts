import { createHash } from 'node:crypto';
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { verify } from 'packwright';
import { describe, expect, test } from 'vitest';
import { tarBytes, utf8 } from '../../scripts/fuzz-archives/tar-builder.js';
import { extraField, numbers, unicodePath, zipBytes } from '../../scripts/fuzz-archives/zip-builder.js';
import { archiveFormat, readArchive } from '../../src/archive/read.ts';
import { zipFiles } from '../../src/archive/write-zip.ts';
import { FileTree } from '../../src/core/tree.ts';
import { fakeToken } from '../support/random.js';
import { saved } from './support.js';

const MIB = 2 ** 20;
const SKILL = { name: 'demo/SKILL.md', content: 'Plain words.\n' };
const file = (more) => ({ name: 'demo/a.md', content: 'More words.\n', ...more });
const plus = (...more) => zipBytes([SKILL, ...more.map(file)]);
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const attributes = (text) => ({ name: '__MACOSX/demo/._SKILL.md', content: `\0\x05\x16\x07\0\x02\0\0${text}` });
const CAFE = utf8('demo/caf\u00e9.md');

async function summary(bytes) {
  const { format, top, tree, findings } = await readArchive(bytes);
  return { format, top, paths: tree.files.map(({ path }) => path), codes: findings.map(({ code }) => code) };
}

/** A zip whose first 512 bytes also have a tar header's checksum. */
function alsoTar() {
  const make = (sum) => {
    const extra = extraField(0xcafe, ' '.repeat(101), sum, ' '.repeat(400));
    return zipBytes([{ ...SKILL, extra }]);
  };
  const sum = make(' '.repeat(8))
    .subarray(0, 512)
    .reduce((total, byte) => total + byte, 0);
  return make(`${sum.toString(8).padStart(6, '0')}\0 `);
}

const FAULTS = {
  'archive/not-an-archive': { 'a program in front': joined('#!/bin/sh\n', plus()) },
  'archive/empty': { 'no entries': zipBytes([]), 'only folders': zipBytes([{ name: 'demo/' }]) },
  'archive/truncated': {
    'no end record': plus().subarray(0, -5),
    'a cut comment': zipBytes([SKILL], { comment: 'note' }).subarray(0, -1),
  },
  'archive/data-after-end': { text: joined(plus(), 'x') },
  'archive/hidden-data': {
    'an unlisted first entry': zipBytes([file({ only: 'local' }), SKILL]),
    'an unlisted last entry': plus({ only: 'local' }),
    'a gap': plus({ gap: 'x' }),
    'bytes after the deflate stream': plus({ data: joined(deflateRawSync('More words.\n'), 'x') }),
  },
  'archive/conflicting-headers': {
    'two names': plus({ local: { name: 'demo/b.md' } }),
    'two sizes': plus({ local: { size: 1 } }),
    'two zip64 sizes': plus({ zip64: true, local: { size: 1 } }),
    'two checksums': plus({ local: { crc: 1 } }),
    'two methods': plus({ local: { method: 0 } }),
    'two zip64 fields': plus({ zip64: true, extra: extraField(1, numbers(8, 1, 1)) }),
    'a Unicode path': plus({ extra: unicodePath('demo/a.md', 'demo/b.md') }),
    'a local Unicode path': plus({ local: { extra: unicodePath('demo/a.md', 'demo/b.md') } }),
    'shared data': plus({ ...SKILL, only: 'central', offset: 0 }),
    'a wrong descriptor': plus({ descriptor: 'signed', crc: 1 }),
    'a descriptor in stored content': plus({
      method: 0,
      descriptor: 'signed',
      content: joined('aPK\x07\x08', numbers(4, crc32('a'), 1, 1)),
    }),
    'a wrong count': zipBytes([SKILL, file()], { count: 1 }),
    'two zips in a row': joined(plus(), plus({})),
    'a tar header as well': alsoTar(),
  },
  'archive/corrupt': {
    'a wrong checksum': plus({ crc: 1 }),
    'more content than declared': plus({ content: Buffer.alloc(MIB), size: 10 }),
    'less content than declared': plus({ size: 100 }),
    'bad deflate data': plus({ data: Buffer.of(0xff) }),
  },
  'archive/unsupported-entry': {
    encryption: plus({ flags: 1 }),
    bzip2: plus({ method: 12 }),
    "libarchive's attributes field": plus({ local: { extra: extraField(0x6c78, '\x05') } }),
    'an AES field': plus({ extra: extraField(0x9901) }),
    'a volume label': plus({ dosAttributes: 8 }),
    'a VMS version': plus({ name: 'demo/SKILL.md;1' }),
  },
  'archive/bad-header': {
    'a folder with content': plus({ name: 'demo/a/' }),
    'a file marked as a folder': plus({ dosAttributes: 0x10 }),
    'an empty time field': plus({ extra: extraField(0x5455) }),
    'a cut extra field': plus({ extra: numbers(2, 0xcafe, 9) }),
    'a mode that only unzip applies': plus({ system: 0, mode: 0o100645 }),
  },
  'archive/link': {
    symbolic: plus({ mode: 0o120777 }),
    "among Finder's data": plus({ ...attributes(''), mode: 0o120777 }),
  },
  'archive/device': { 'a pipe': plus({ mode: 0o10644 }) },
  'archive/setuid': { setuid: plus({ mode: 0o104755 }) },
  'archive/duplicate': { twice: plus({}, {}), 'at the root': plus({ name: 'a' }, { name: './a' }) },
  'archive/case-twin': { 'top folders': plus({ name: 'Demo/a.md' }) },
  'archive/parent-path': {
    parent: plus({ name: '../a.md' }),
    "among Finder's data": plus({ ...attributes(''), name: '__MACOSX/../._a' }),
  },
  'archive/absolute-path': { root: plus({ name: '/a.md' }) },
  'archive/backslash': { separator: plus({ name: 'demo\\a.md' }) },
  'archive/name-encoding': { 'code page 437': plus({ name: 'demo/caf\x82.md', flags: 0 }) },
  'archive/unmarked-names': { 'beside marked ones': plus({ name: CAFE }, { name: `${CAFE}2`, flags: 0 }) },
};

describe.each(Object.entries(FAULTS))('%s', (code, cases) => {
  test.each(Object.entries(cases))('%s', async (_, bytes) => {
    const { findings } = await readArchive(bytes);
    expect(findings.map((found) => [found.code, found.severity])).toEqual([[code, 'error']]);
  });
});

const many = (count, entry) =>
  zipBytes(Array.from({ length: count }, (_, index) => ({ name: `demo/${index}`, method: 0, ...entry })));

// The data is not there, so a reader that went on to the content would say "corrupt".
test.each([
  ['over 128.0 MiB', () => many(1, { zip64: true, size: 2 ** 40, descriptor: 'signed' })],
  ['total over 512.0 MiB', () => many(5, { size: 128 * MIB })],
  ['50,000 files', () => many(50_001)],
])('refuses from the headers alone: %s', async (reason, make) => {
  const { findings } = await readArchive(make());
  expect(findings).toMatchObject([{ code: 'archive/limit', message: expect.stringContaining(reason) }]);
});

test.each([
  ['Windows Explorer', { system: 0, mode: 0, dosAttributes: 0x20, flags: 0 }],
  ['Python on Windows', { system: 0, mode: 0o100666 }],
  ['a descriptor without its signature', { descriptor: 'unsigned' }],
  ['a Unicode path that repeats the name', { extra: unicodePath('demo/a.md', 'demo/a.md') }],
  ['a stored zip before a descriptor', { method: 0, descriptor: 'signed', content: plus({ descriptor: 'signed' }) }],
])('accepts %s', async (_, style) => {
  expect(await summary(plus(style))).toEqual({ format: 'zip', top: 'demo', paths: ['SKILL.md', 'a.md'], codes: [] });
});

test("leaves Finder's data out of the files, and nothing else in its folder", async () => {
  const style = { flags: 0, descriptor: 'signed', extra: extraField(0x5855, numbers(4, 1e9, 1e9)) };
  const finder = plus({ ...style, name: CAFE }, { name: '__MACOSX/', content: '' }, { ...style, ...attributes('') });
  expect(await summary(finder)).toMatchObject({ top: 'demo', paths: ['SKILL.md', 'caf\u00e9.md'] });
  expect((await readArchive(finder)).findings.map(({ severity }) => severity)).toEqual(['warning', 'note']);
  for (const other of [{ name: '__MACOSX/demo/._a' }, attributes('com.apple.decmpfs')])
    expect((await summary(plus(other))).paths).toContain(other.name);
});

test('a zip needs no top folder', async () => {
  const rootless = zipBytes([{ name: './' }, { name: './scripts/a.sh' }, { name: 'SKILL.md' }]);
  expect(await summary(rootless)).toEqual({ format: 'zip', paths: ['SKILL.md', 'scripts/a.sh'], codes: [] });
});

test('tells formats apart by their bytes', () => {
  const tar = tarBytes([SKILL]);
  const samples = [gzipSync(tar), tar, plus(), Buffer.from('PK is a name'), Buffer.alloc(0)];
  expect(samples.map(archiveFormat)).toEqual(['tgz', 'tar', 'zip', undefined, undefined]);
});

test.each([
  ["the zip's comment", (text) => zipBytes([SKILL], { comment: text })],
  ["an entry's comment", (text) => plus({ comment: text })],
  ['an extra field', (text) => plus({ extra: extraField(0xcafe, text), local: { extra: Buffer.alloc(0) } })],
  ['a local extra field', (text) => plus({ local: { extra: extraField(0xcafe, Buffer.from(text, 'utf16le')) } })],
  ['a time field', (text) => plus({ extra: extraField(0x5455, text) })],
  ['a Unicode comment', (text) => plus({ extra: extraField(0x6375, '\x01abcd', text) })],
  ["Finder's data", (text) => plus(attributes(text))],
])('finds a secret in %s', async (_, hide) => {
  const result = await verify(saved(hide(fakeToken()), 'case.zip'), { foreign: true });
  expect(result.findings).toContainEqual(
    expect.objectContaining({ code: expect.stringMatching(/^secret\//), path: '(archive headers)', severity: 'error' }),
  );
  expect(JSON.stringify(result)).not.toContain(fakeToken());
});

test.each([
  ['zip64', (text) => zipBytes([file({ content: text, zip64: true })], { zip64: true })],
  ['a program in front', (text) => joined('PK\x03\x04 stub', plus({ content: text }))],
  ['headers that disagree', (text) => plus({ content: text, local: { name: 'other' }, crc: 1 })],
  ['a damaged later entry', (text) => plus({ content: text }, { offset: 1 })],
  ['bytes after a deflate stream', (text) => plus({ data: joined(deflateRawSync('a'), '\0', text) })],
])('the scrub finds a secret in an inner zip with %s', async (_, hide) => {
  const { findings } = await verify(saved(plus({ name: 'demo/a.zip', content: hide(fakeToken()) })), { foreign: true });
  const leaks = findings.filter(({ code }) => code.startsWith('secret/') && code !== 'secret/unopened-container');
  expect(leaks).toMatchObject([{ path: 'a.zip' }]);
});

test('the zips that we write read back whole', async () => {
  const anyFile = fc.record({ bytes: fc.uint8Array().map((bytes) => Buffer.from(bytes)), executable: fc.boolean() });
  const property = fc.asyncProperty(fc.array(anyFile, { minLength: 1 }), async (files) => {
    const tree = new FileTree(files.map((item, index) => ({ path: `\u8a9e/${index}`, ...item })));
    const read = await readArchive(Buffer.from(zipFiles('demo', tree.files)));
    expect([read.top, read.findings, read.tree.files]).toEqual(['demo', [], tree.files]);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a zip that we write holds files of several chunks, whether or not they compress', async () => {
  const noise = createHash('shake256', { outputLength: MIB + 1 }).digest();
  const contents = [Buffer.alloc(0), Buffer.alloc(MIB, 'Plain words. '), noise, noise.subarray(0, 20_000)];
  const tree = new FileTree(contents.map((bytes, index) => ({ path: `${index}`, bytes, executable: false })));
  const zip = Buffer.from(zipFiles('demo', tree.files));
  const read = await readArchive(zip);
  expect(read.findings).toEqual([]);
  expect(read.tree.files.map(({ bytes }, index) => bytes.equals(contents[index]))).toEqual([true, true, true, true]);
  expect(zip.length).toBeLessThan(1.1 * MIB);
});
