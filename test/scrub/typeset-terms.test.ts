import { expect, test } from 'vitest';
import { findingsOfEach, privateList } from './support.js';

const TERMS = [
  "O'Donnelly",
  'Saint-Aubrey',
  'Zoë Müllerin',
  'Weißgerber',
  'Renee',
  'Ласточкин',
  '山田商事',
  'ガンマ社',
  '한빛상사',
  'Brill, Hart & Co.',
  'Lanfeng(Wuxi)',
];
const list = () => privateList(`terms: ${JSON.stringify(TERMS)}\nprojects: [WRENX]\n`);

async function missedOf(texts) {
  const found = await findingsOfEach(texts, list());
  return texts.filter((_, index) => !found[index].some(({ code }) => code.startsWith('identity/private-')));
}

test('a term is found however it is typeset', async () => {
  const spellings = [
    ...[
      'O’Donnelly',
      'OʼDonnelly',
      'O`Donnelly',
      'ODonnelly',
      'O&rsquo;Donnelly',
      'O&#39;Donnelly',
      'O\\u2019Donnelly',
    ],
    ...['Saint–Aubrey', 'Saint‑Aubrey', 'Saint\u00a0Aubrey', 'Saint-\n    Aubrey', 'Saint\\nAubrey', 'Saint Au-\nbrey'],
    ...['Zoe Mullerin', 'ZOË MÜLLERIN', 'Zoë Müllerin'.normalize('NFD'), 'Zoë Muellerin', 'Zo&euml;%20M%C3%BCllerin'],
    ...['WEISSGERBER', 'Weiß\u00adgerber', 'Renée', 'Ｒｅｎｅｅ', 'ЛАСТОЧКИН', '山田\n商事', '山田　商事', 'ｶﾞﾝﾏ社'],
    ...['Lanfeng（Wuxi）', 'ガンマ社'.normalize('NFD'), '山\ufe00田商事', 'Ласто\u0301чкин'],
    ...['한빛상사'.normalize('NFD'), 'Brill, Hart &amp; Co', 'Brill Hart & Co.', '<b>Saint</b>-Aubrey', 'WRENX‑58'],
  ];
  expect(await missedOf(spellings.map((spelling) => `We met ${spelling} today.\n`))).toEqual([]);
});

test('a term is found when it needs two readings, on whichever line each is', async () => {
  const spellings = [
    ...['Zoë\nMullerin', 'Zo&euml;\n  Mullerin', 'Saint&nbsp;\nAubrey', 'Saint<br>\nAubrey', 'Saint\x1b[0m\nAubrey'],
    ...['"Zo\\u00eb\\n",\n  "Mullerin"', '"Zo\\xEB\\\n  \\ Mullerin"', '"\\u5C71\\u7530\\\n  \\u5546\\u4E8B"'],
    'Content-Transfer-Encoding: quoted-printable\n\nZo=C3=AB M=C3=\n=BCllerin',
  ];
  expect(await missedOf(spellings)).toEqual([]);
});

test('a term that was pasted with invisible marks is found without them', async () => {
  const found = await findingsOfEach(['Ask Ilse Varnak.'], privateList('terms:\n- \u202aIlse Varnak\u202c\u200b\n'));
  expect(found).toMatchObject([[{ code: 'identity/private-term' }]]);
});

test('a term is found across a break in HTML, and in the escapes of RTF', async () => {
  const rtf = ["Zo\\'eb M\\'fcllerin", "O\\'92Donnelly", 'Zo\\u235? M\\u252?llerin'].map((text) => `{\\rtf1 ${text}}`);
  expect(await missedOf(['| Saint<br>Aubrey |', ...rtf])).toEqual([]);
});

test('other words pass', async () => {
  const texts = ['Sérenee', 'Renées', 'Donnelly', '山田さんの商事', 'Saint, Aubrey', 'カンマ社'];
  expect(await missedOf(texts)).toEqual(texts);
});

test('a term is found in text that is not UTF-8', async () => {
  const encoded = (hex) => Buffer.concat([Buffer.from('We met '), Buffer.from(hex, 'hex'), Buffer.from(' today.\n')]);
  const wide = Buffer.from('山田商事に会った。\n', 'utf16le');
  const texts = [
    Buffer.from('We met O\x92Donnelly today.\n', 'latin1'),
    Buffer.from('We met Zo\xeb&nbsp;M\xfcllerin today.\n', 'latin1'),
    'https://example.com/?q=Wei%DFgerber',
    // Shift-JIS, EUC-JP, ISO-2022-JP, GBK, Big5, EUC-KR, Windows-1251 and KOI8-R.
    ...[
      '8e5293638fa48e96',
      'bbb3c5c4bea6bbf6',
      '1b24423b3345443e263b761b2842',
      'c9bdccefc9cccac2',
      'a473a5d0b0d3a8c6',
      'c7d1bafbbbf3bbe7',
      'cbe0f1f2eef7eae8ed',
      'ecc1d3d4cfdecbc9ce',
    ].map(encoded),
    wide,
    Buffer.from(wide).swap16(),
    Buffer.from(Uint32Array.from('\ufeff山田商事に会った。\n', (unit) => unit.charCodeAt(0)).buffer),
  ];
  expect(await missedOf(texts)).toEqual([]);
});

test('a long text that is not UTF-8 is refused, but only where there are terms to look for', async () => {
  const texts = [Buffer.alloc(600_000, 'caf\xe9\xe9\xe9 \xe8\xe8\xe8\xe8', 'latin1')];
  expect(await findingsOfEach(texts, list())).toMatchObject([[{ code: 'identity/unknown-encoding' }]]);
  expect(await findingsOfEach(texts)).toEqual([[]]);
});
