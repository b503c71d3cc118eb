import { gzipSync } from 'node:zlib';
import { Dice } from './dice.js';
import {
  type Entry,
  entryBytes,
  FIELDS,
  type Field,
  folderEntry,
  GNU_MAGIC,
  longNameEntry,
  octal,
  paxEntry,
  tarBytes,
  utf8,
} from './tar-builder.js';

const LONG = `demo/${'deep/'.repeat(22)}notes.md`;
const ACCENTED = utf8('demo/caf\u00e9.md');

const COMMON: readonly Entry[] = [
  folderEntry('demo/'),
  { name: 'demo/SOUL.md', content: 'You plan meals.\n' },
  { name: 'demo/empty' },
  { name: 'demo/run.sh', mode: octal(0o755, 8), content: '#!/bin/sh\n' },
  // This file's content is itself a tar entry, so a reader that misjudges its size would find an extra file.
  { name: 'demo/inner.tar', content: entryBytes({ name: 'demo/smuggled', content: 'x' }) },
];

/** The valid archives from which each case starts, in the ustar, GNU and pax formats. */
const STARTS: readonly (readonly Entry[])[] = [
  [...COMMON, { prefix: LONG.slice(0, 59), name: LONG.slice(60), content: 'a' }, { name: ACCENTED, content: 'b' }],
  [...COMMON, longNameEntry(LONG), { name: LONG, content: 'a' }].map((entry) => ({ ...entry, magic: GNU_MAGIC })),
  [
    paxEntry({ comment: 'c0ffee' }, 'g'),
    ...COMMON,
    paxEntry({ path: LONG, mtime: '1000000000.5' }),
    { name: LONG, content: 'a' },
    paxEntry({ path: ACCENTED, size: '1' }),
    { name: 'demo/caf?.md', content: 'b' },
  ],
];

export const NAMES: readonly string[] = [
  ...['', '.', './', '/', 'demo', 'demo/', 'demo/.', 'demo/new', 'demo/new/', 'demo/new/.', 'demo//new', './demo/new'],
  ...['demo/SOUL.md', 'demo/soul.md', 'demo/./SOUL.md', 'demo/SOUL.md/x', 'demo/../x', '/demo/x', 'other/x', 'demo\\x'],
  ...['demo/a b ', 'demo/a"b', 'demo/a\nb', 'demo/a\0b', 'demo/\xff', 'demo/a -> b', '\xef\xbb\xbfdemo/x'],
  ...[utf8('demo/cafe\u0301.md'), utf8('demo/\u65e5\u672c'), ACCENTED, LONG, `${LONG}/`, `${LONG}2`],
];
const NUMBERS = [
  ...['', ' ', '0', '1', '20', '1000', '2000', '755', '4755', '100644', '40755', '120777', '77777777', '777777777777'],
  ...[
    ' 20 ',
    '20\0 ',
    '\x0020',
    ' \0',
    '2 0',
    '+20',
    '-1',
    '0o20',
    '2_0',
    '8',
    '0x10',
    '\t20',
    '20\n',
    '\xff'.repeat(12),
  ],
  ...['\x80\0\0\0\0\0\0\x10', `\x80${'\0'.repeat(10)}\x10`, `\x80${'\xff'.repeat(11)}`],
];
const TEXTS = ['', 'demo', 'demo/sub', 'x\0y', '\xff', `demo${'\0'.repeat(127)}00000000001 00000000001 `];
const VALUES: Partial<Record<Field, readonly string[]>> = {
  name: NAMES,
  type: [...'\x0001234567xXgLKSDMNVAZ'],
  magic: ['', GNU_MAGIC, 'ustar\x0000', 'ustar\0\0\0', 'ustar 00'],
  ...Object.fromEntries(['link', 'owner', 'group', 'prefix', 'unused'].map((field) => [field, TEXTS])),
};
const PAX_KEYS = [
  ...['path', 'path', 'size', 'size', 'linkpath', 'mtime', 'uid', 'uname', 'comment', 'hdrcharset', 'charset', 'PATH'],
  ...['GNU.sparse.name', 'GNU.sparse.size', 'SCHILY.realsize', 'SCHILY.xattr.user.a', 'SCHILY.nlink', 'SCHILY.fflags'],
];
const PAX_VALUES = [
  ...NAMES,
  '0',
  '1',
  '16',
  '016',
  '1024',
  '-1',
  '1.5',
  '9'.repeat(10),
  'BINARY',
  '\n14 path=demo/z\n',
];

function anyExtension(dice: Dice): Entry {
  if (dice.below(4) === 0) return longNameEntry(dice.pick(NAMES), dice.pick(['L', 'L', 'K']));
  const records = Array.from({ length: dice.below(3) }, () => [dice.pick(PAX_KEYS), dice.pick(PAX_VALUES)]);
  return paxEntry(Object.fromEntries(records), dice.pick(['x', 'x', 'g']));
}

function withField(entry: Entry, dice: Dice): Entry {
  const field = dice.pick<Field>([...(Object.keys(FIELDS) as Field[]), 'name', 'name', 'type', 'size']);
  return { ...entry, [field]: dice.pick(VALUES[field] ?? NUMBERS) };
}

/** Changes one byte of a header. The checksum is computed afterwards, so it stays valid. */
function withHeaderByte(entry: Entry, dice: Dice): Entry {
  const field = dice.pick(Object.keys(FIELDS) as Field[]);
  const [start, length] = FIELDS[field];
  return { ...entry, [field]: withByte(entryBytes(entry).subarray(start, start + length), dice).toString('latin1') };
}

export function withByte(bytes: Buffer, dice: Dice): Buffer {
  const copy = Buffer.from(bytes);
  const at = dice.below(dice.pick([copy.length, Math.min(16, copy.length)]));
  copy[at] = dice.pick([0, 0x20, 0x2f, 0x30, 0x31, 0x80, dice.below(256), (copy[at] ?? 0) ^ (1 << dice.below(8))]);
  return copy;
}

/** Each mutation returns the entries that replace one entry. */
const ENTRY_MUTATIONS: readonly ((entry: Entry, dice: Dice) => Entry[])[] = [
  (entry, dice) => [withField(entry, dice)],
  (entry, dice) => [withField(withField(entry, dice), dice)],
  (entry, dice) => [withHeaderByte(entry, dice)],
  (entry, dice) => [{ ...entry, content: withByte(Buffer.from(entry.content ?? ''), dice) }],
  (entry, dice) => [anyExtension(dice), entry],
  (entry, dice) => [entry, { name: dice.pick(NAMES), type: dice.pick(['0', '\0', '5']) }],
  (entry, dice) => dice.pick([[], [entry, entry], [{ ...entry, padding: 'x' }]]),
];

export const BYTE_MUTATIONS: readonly ((bytes: Buffer, dice: Dice) => Buffer)[] = [
  withByte,
  (bytes, dice) => bytes.subarray(0, bytes.length - dice.below(dice.pick([16, 1100, bytes.length]))),
  (bytes, dice) =>
    Buffer.concat([bytes, dice.pick([bytes, Buffer.from('x'), gzipSync(''), Buffer.alloc(dice.below(600))])]),
  (bytes) => Buffer.concat([bytes, Buffer.alloc(10_240 - (bytes.length % 10_240))]),
  (bytes, dice) => {
    const at = dice.below((bytes.length >> 9) + 1) * 512;
    return Buffer.concat([
      bytes.subarray(0, at),
      Buffer.alloc(dice.pick([0, 512])),
      bytes.subarray(at + dice.pick([0, 512])),
    ]);
  },
];

const LAYERS = ['tar', 'gzip', ...Array<string>(6).fill('entries')];

/**
 * Makes case number `index` for a seed: a valid .tgz with up to three changes to its entries, its tar bytes or its gzip
 * bytes.
 */
export function mutatedArchive(seed: string, index: number): Buffer {
  const dice = new Dice(`${seed} ${index}`);
  const layers = Array.from({ length: dice.pick([1, 1, 2, 3]) }, () => dice.pick(LAYERS));
  const changeBytes = (layer: string, bytes: Buffer): Buffer =>
    layers.filter((chosen) => chosen === layer).reduce((now) => dice.pick(BYTE_MUTATIONS)(now, dice), bytes);
  const entries = [...dice.pick(STARTS)];
  for (const _ of layers.filter((layer) => layer === 'entries')) {
    const at = dice.below(entries.length);
    entries.splice(at, 1, ...dice.pick(ENTRY_MUTATIONS)(entries[at] as Entry, dice));
  }
  return changeBytes('gzip', gzipSync(changeBytes('tar', tarBytes(entries)), { level: 1 }));
}
