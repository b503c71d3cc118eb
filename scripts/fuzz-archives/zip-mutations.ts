import { crc32, deflateRawSync } from 'node:zlib';
import { Dice } from './dice.js';
import { BYTE_MUTATIONS, NAMES, withByte } from './mutations.js';
import { utf8 } from './tar-builder.js';
import { extraField, numbers, unicodePath, type ZipEntry, type ZipFields, zipBytes } from './zip-builder.js';

const FILES: readonly ZipEntry[] = [
  { name: 'demo/', method: 0 },
  { name: 'demo/SKILL.md', content: 'Plan meals for the week.\n'.repeat(4) },
  { name: 'demo/scripts/run.sh', content: '#!/bin/sh\n', mode: 0o100755 },
  { name: utf8('demo/caf\u00e9.md'), content: 'stored', method: 0 },
  { name: 'demo/empty' },
];

/** Each style imitates how some real program writes zips. */
const STYLES: readonly ((entry: ZipEntry) => ZipEntry)[] = [
  (entry) => entry,
  (entry) => ({ ...entry, name: entry.name.replace(/^demo\/(?=.)/, '') }),
  (entry) => ({ ...entry, descriptor: 'signed' }),
  (entry) => ({ ...entry, zip64: true }),
  (entry) => ({ ...entry, zip64: true, descriptor: 'signed' }),
  (entry) => ({ ...entry, flags: 0, extra: extraField(0x5455, '\x01', numbers(4, 1e9)) }),
  (entry) => ({ ...entry, system: 0, mode: 0, dosAttributes: entry.name.endsWith('/') ? 0x10 : 0x20 }),
];

const MODES = [0, 0o600, 0o755, 0o100000, 0o100645, 0o104755, 0o40755, 0o120777, 0o10644, 0o20644, 0o140644];
const FIELD_IDS = [0, 1, 0x0a, 0x0d, 0x5455, 0x5855, 0x6375, 0x6c78, 0x7075, 0x756e, 0x7855, 0x7875, 0x9901, 0xcafe];

function anyName(dice: Dice): string {
  return dice.pick([
    dice.pick(NAMES),
    dice.pick(['demo/a;1', 'demo/SKILL.md', 'SKILL.md', './', 'b/', utf8('\u8a9e')]),
  ]);
}

function anyExtra({ name }: ZipEntry, dice: Dice): Buffer {
  const filler = Buffer.alloc(dice.pick([0, 1, 4, 5, 8, 11, 16, 24, 32]), dice.pick([0, 1, 3, 0x61, 0xff]));
  const asLink = extraField(0x6c78, '\x05', numbers(2, 0x31e, 0, 0o120777));
  const other = extraField(dice.pick(FIELD_IDS), filler);
  return dice.pick([unicodePath(name, name), unicodePath(name, anyName(dice)), asLink, filler, other, other, other]);
}

function anyField(entry: ZipEntry, dice: Dice): Partial<ZipFields> {
  const size = dice.pick([0, 1, 2, 6, 10, 100, 2 ** 31, 2 ** 32 - 1]);
  return dice.pick<Partial<ZipFields>>([
    { name: anyName(dice) },
    { version: dice.pick([0, 10, 45, 46, 63, 64, 0x214, 0x314]) },
    { flags: dice.pick([0, 0x800]) | (1 << dice.below(16)) },
    { method: dice.pick([0, 8, 9, 12, 99]) },
    dice.pick([{ crc: size }, { size }, { compressedSize: size }]),
    { extra: anyExtra(entry, dice) },
    { extra: Buffer.concat([anyExtra(entry, dice), anyExtra(entry, dice)]) },
  ]);
}

/** Content that a streaming tool could take for the end of one entry and the start of another. */
function decoy(dice: Dice): Buffer {
  const sums = numbers(4, dice.pick([crc32('ab'), 7]), dice.pick([2, 7]), 2);
  return Buffer.concat([Buffer.from('abPK\x07\x08'), sums, zipBytes([{ name: 'demo/extra.md', content: 'x' }])]);
}

const ENTRY_MUTATIONS: readonly ((entry: ZipEntry, dice: Dice) => ZipEntry[])[] = [
  (entry, dice) => [{ ...entry, ...anyField(entry, dice) }],
  (entry, dice) => [{ ...entry, local: anyField(entry, dice) }],
  (entry, dice) => [{ ...entry, mode: dice.pick(MODES), system: dice.pick([3, 3, 0, 0, 10, 19, dice.below(21)]) }],
  (entry, dice) => [{ ...entry, dosAttributes: 1 << dice.below(16) }],
  (entry, dice) => [{ ...entry, descriptor: dice.pick(['signed', 'unsigned', undefined]), zip64: dice.below(2) > 0 }],
  (entry, dice) => [{ ...entry, content: decoy(dice), method: dice.pick([0, 0, 8]) }],
  (entry, dice) => [{ ...entry, data: dice.pick(BYTE_MUTATIONS)(deflateRawSync(entry.content ?? ''), dice) }],
  (entry, dice) => [entry, { name: anyName(dice), only: dice.pick([undefined, undefined, 'local', 'central']) }],
  (entry, dice) => dice.pick([[], [entry, entry], [{ ...entry, gap: 'x' }], [{ ...entry, offset: 0 }]]),
  (entry, dice) => [{ ...entry, comment: dice.pick(['a note', 'PK\x05\x06', 'PK\x06\x07'.padEnd(20, '\0')]) }],
];

const ZIP_MUTATIONS: typeof BYTE_MUTATIONS = [
  ...BYTE_MUTATIONS,
  ...Array<typeof withByte>(5).fill((bytes, dice) => {
    const at = dice.below(bytes.length);
    return Buffer.concat([bytes.subarray(0, at), withByte(bytes.subarray(at), dice)]);
  }),
  (bytes, dice) => Buffer.concat([dice.pick([Buffer.from('#!/bin/sh\n'), zipBytes([]), decoy(dice)]), bytes]),
];

/** Makes case number `index` for a seed: a valid zip with up to three changes to its entries or its bytes. */
export function mutatedZip(seed: string, index: number): Buffer {
  const dice = new Dice(`zip ${seed} ${index}`);
  const changesBytes = Array.from({ length: dice.pick([1, 1, 2, 3]) }, () => dice.below(3) === 0);
  const entries = FILES.map(dice.pick(STYLES));
  for (const _ of changesBytes.filter((isBytes) => !isBytes)) {
    const at = dice.below(entries.length);
    entries.splice(at, 1, ...dice.pick(ENTRY_MUTATIONS)(entries[at] as ZipEntry, dice));
  }
  const comment = dice.pick([...Array<string>(12).fill(''), 'a note', 'a note', zipBytes([]).toString('latin1')]);
  const bytes = zipBytes(entries, { comment, zip64: dice.below(4) === 0 });
  return changesBytes.filter(Boolean).reduce((now) => dice.pick(ZIP_MUTATIONS)(now, dice), bytes);
}
