import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { build } from 'packwright';
import { describe, expect, test } from 'vitest';
import { pack } from '../support/cli.js';
import { demoPack, folder } from '../support/trees.js';
import { inOwnCodes, pdf, saved, savedOften, shown, stream } from './pdfs.js';
import { fillRecipe, privateList, scrubFiles } from './support.js';

const TOKEN = fillRecipe('ghp_«a36»');
const [HEAD, TAIL] = [TOKEN.slice(0, 20), TOKEN.slice(20)];
const MIB = 1024 * 1024;

const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));
const repeatedly = (times, wrap, value) => (times === 0 ? value : repeatedly(times - 1, wrap, wrap(value)));
const base64 = (value) => Buffer.from(value).toString('base64');
const prose = (length) => 'Plain words. '.repeat(length / 13 + 1).slice(0, length);
const zip = (text) => Buffer.from(zipSync({ 'a.txt': Buffer.from(`${prose(200)} ${text}`) }));
const percentEncoded = (levels) =>
  `Use ${HEAD}%${'25'.repeat(levels - 1)}${Buffer.from(TAIL[0]).toString('hex')}${TAIL.slice(1)}`;
const withToken = pdf(stream(shown(TOKEN)));
const VIDEO = '\0\0\0\x18ftypmp42\0\0\0\0mp42isom\xff';
const xmp = (content) => `<x:xmpmeta>${content}</x:xmpmeta>`;
const creator = (name) => `<dc:creator><rdf:Seq><rdf:li>${name}</rdf:li></rdf:Seq></dc:creator>`;
/** "???" is "Pz8/" in base64, and PHP writes that slash with a backslash. */
const escapedData = (text) => `{"data": "${base64(text).replaceAll('/', '\\/')}"}`;

async function findingsIn(content, options) {
  const { findings } = await scrubFiles({ a: content }, options);
  return findings.filter(({ severity }) => severity === 'error').map(({ code, message }) => `${code}: ${message}`);
}

describe('a reader does not stop early, and reads', () => {
  const TOKENS = {
    'in a PDF that was saved 40 more times': () => savedOften(withToken, 40),
    'in a middle revision of a PDF': () => savedOften(saved(pdf(stream('')), { 4: stream(shown(TOKEN)) }), 6),
    'in a PDF whose last save was cut short': () => savedOften(withToken, 1).subarray(0, -7),
    'in a PDF with a mark that points nowhere': () =>
      saved(savedOften(withToken, 1), { 5: 'null\nendobj\nstartxref\n0\n%%EOF\n6 0 obj null' }),
    'in the data of an XFA form': () => pdf(stream(''), { more: { 5: stream(`\n<xfa:datasets><a>${TOKEN}</a>`) } }),
    'in a stream that no page shows': () => pdf(stream(''), { more: { 5: stream(shown(TOKEN)) } }),
    'in an unused stream whose font is gone': () =>
      pdf(stream(''), { more: { 5: stream(shown(TOKEN).replace('F1', 'F9')) } }),
    'in an attachment that was removed': () => pdf(stream(''), { more: { 5: stream(zip(TOKEN)) } }),
    'in a script that was removed': () => pdf(stream(''), { more: { 5: stream(`send("${TOKEN}")`) } }),
    'in an unused stream whose font has its own codes': () => pdf(stream(''), { more: inOwnCodes(TOKEN) }),
    'on a removed page whose font has its own codes': () =>
      pdf(stream(''), {
        more: { ...inOwnCodes(TOKEN), 9: '<</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources 8 0 R>>' },
      }),
    ...Object.fromEntries(
      [4, 7, 12, 16, 31].map((width) => [
        `in base64 that is wrapped at ${width}`,
        () => `data: ${base64(`${TOKEN} ${prose(30)}`).replace(new RegExp(`.{${width}}`, 'g'), '$&\r\n  ')}`.trimEnd(),
      ]),
    ),
    'in two narrow lines of base64': () => base64(TOKEN).replace(/.{30}/, '$&\n'),
    'in a PDF after 900 other bytes': () => joined('\xff'.repeat(900), withToken),
    'in a zip that follows a program and ends in a comment': () =>
      joined('\x7fELF\0\x01', zip(TOKEN).subarray(0, -2), '\x05\0hello'),
    'in the start of an encoded gzip': () => base64(gzipSync(`${TOKEN} and more words after it`).subarray(0, -14)),
    'through twelve levels of escapes': () => percentEncoded(12),
    'through a long tag': () => `${HEAD}<span style="${'color: red; '.repeat(40)}">${TAIL}</span>`,
    'over a deeply indented line break': () => `${HEAD}\n${' '.repeat(60)}${TAIL}\n`,
    'in base64 that is deeply indented': () =>
      base64(`${prose(39)} ${TOKEN}`).replace(/.{76}/g, `$&\n${' '.repeat(60)}`),
    'in base64 that is wrapped in long lines': () => base64(`${prose(740)} ${TOKEN} too`).replace(/.{1000}/g, '$&\n'),
    'in base64 that starts like hex': () => base64(joined(Buffer.alloc(300), ` ${TOKEN} `)),
    'in base64 long after its last escape': () => escapedData(`${prose(30)}???${prose(9000)} ${TOKEN}`),
    'in base64 between two distant escapes': () =>
      escapedData(`${prose(30)}???${prose(9000)} ${TOKEN} ${prose(9000)}???`),
  };

  test.each(Object.entries(TOKENS))('%s', async (_, write) => {
    expect(await findingsIn(write())).toContainEqual(expect.stringMatching(/^secret\/token/));
  });

  const METADATA = [
    ['a second XMP packet', 'identity/position', xmp('') + xmp('<exif:GPSLatitude>41,12.5N</exif:GPSLatitude>')],
    ['a second list of authors', 'identity/document-author', xmp(creator('Unknown') + creator('Ilse Brakhage'))],
    ['a long list of authors', 'identity/document-author', xmp(creator(`Ilse Brakhage${' '.repeat(5000)}`))],
    ['a position far from its key', 'identity/position', `location.ISO6709${'\0'.repeat(9000)}+41.2012-008.1034/`],
  ];

  test.each(METADATA)('to %s in a video', async (_, code, metadata) => {
    expect(await findingsIn(joined(VIDEO, metadata))).toEqual([expect.stringContaining(code)]);
  });

  test('to the end of a long paragraph in a legacy encoding', async () => {
    // In GBK, these are one Han character many times, and then the term.
    const text = joined('\xb5\xc4'.repeat(2047), '1\xb0\xd7\xba\xd7\xc9\xbd');
    expect(await findingsIn(text, privateList('terms: [白鹤山]'))).toEqual([expect.stringContaining('private-term')]);
  });
});

describe('content that a limit skips blocks the release', () => {
  const SKIPPED = [
    ['seven levels of gzip', 'nested too deeply', () => repeatedly(7, gzipSync, TOKEN)],
    ['seven levels of base64', 'nested too deeply', () => repeatedly(7, base64, `Use ${TOKEN}`)],
    ['a short gzip under six levels of base64', 'nested too deeply', () => repeatedly(6, base64, gzipSync(TOKEN))],
    ['thirteen levels of escapes', 'nested too deeply', () => percentEncoded(13)],
    ['a gzip that grows 1,000 times', 'unpacks to too much', () => gzipSync(prose(4 * MIB))],
    ['encoded data with too many escapes', 'too many escapes', () => escapedData('???'.repeat(500_100))],
    [
      'a large stream in a PDF',
      'unpacks to too much',
      () => pdf(stream(' '.repeat(17 * MIB)), { more: { 5: `(${prose(MIB / 8)})` } }),
    ],
    ['the rest of a page after an error', 'damaged', () => pdf(stream(`${'1 '.repeat(200)} ${shown(TOKEN)}`))],
    [
      'a revision that cannot be opened',
      'earlier revisions',
      () =>
        saved(pdf(stream(shown(TOKEN)), { more: { 1: 'null' } }), {
          1: '<</Type/Catalog/Pages 2 0 R>>',
          4: stream(''),
        }),
    ],
  ];

  test.each(SKIPPED)('%s', async (_, reason, write) => {
    expect(await findingsIn(write())).toContainEqual(expect.stringMatching(`^secret/unopened-container.*${reason}`));
  });

  test('a page that fills the memory, after which the next PDF is still read', () => {
    const root = folder({ 'a.pdf': pdf(stream(Buffer.alloc(200 * MIB, 32), 2), { pages: 9 }), 'b.pdf': withToken });
    const { stdout } = pack(['scrub', root]);
    expect(stdout).toMatch(/a\.pdf.*too much time or memory/);
    expect(stdout).toMatch(/b\.pdf.*token/);
  });

  test('pages that would take minutes', () => {
    const { stdout } = pack(['scrub', folder({ 'a.pdf': pdf(stream('q Q '.repeat(50_000)), { pages: 9000 }) })]);
    expect(stdout).toMatch(/a\.pdf.*too much time or memory/);
  }, 120_000);

  test('a long text in a legacy encoding', async () => {
    const found = await findingsIn(joined('\xe4\xf6 '.repeat(140_000)), privateList('terms: [Värnak]'));
    expect(found).toEqual([expect.stringContaining('identity/unknown-encoding')]);
  });
});

describe('harmless content near a limit passes', () => {
  const HARMLESS = {
    'a PDF that was saved often': () => savedOften(pdf(stream(shown('Plain words'))), 20),
    'a PDF that holds another, uncompressed': () => {
      const inner = pdf(stream('')).toString('latin1');
      return pdf(stream(''), { more: { 5: `<</Length ${inner.length}>>\nstream\n${inner}\nendstream` } });
    },
    'the start of an encoded gzip': () => base64(gzipSync(prose(60)).subarray(0, 24)),
    'a long row of backslashes': () => '\\'.repeat(1000),
    'many pieces of escaped data': () => `${escapedData('???'.repeat(3000))}\n`.repeat(100),
  };

  test.each(Object.entries(HARMLESS))('%s', async (_, write) => {
    expect(await findingsIn(write())).toEqual([]);
  });
});

test("a PDF's text is reused only for the same bytes, and the rules run on it again", async () => {
  const buildWith = (text, options) =>
    build(demoPack({ 'skills/meals/a.pdf': pdf(stream(shown(text))) }), { out: folder(), ...options });
  expect((await buildWith('For Thornquist')).ok).toBe(true);
  expect((await buildWith('For Thornquist', privateList('terms: [Thornquist]'))).ok).toBe(false);
  expect((await buildWith(TOKEN)).ok).toBe(false);
});
