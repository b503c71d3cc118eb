/** Writes tar entries field by field, so that tests can make invalid ones. Text is raw bytes, held as Latin-1. */

/** The offset and length of each field in a tar header. */
export const FIELDS = {
  name: [0, 100],
  mode: [100, 8],
  uid: [108, 8],
  gid: [116, 8],
  size: [124, 12],
  mtime: [136, 12],
  checksum: [148, 8],
  type: [156, 1],
  link: [157, 100],
  magic: [257, 8],
  owner: [265, 32],
  group: [297, 32],
  major: [329, 8],
  minor: [337, 8],
  prefix: [345, 155],
  unused: [500, 12],
} as const;

export type Field = keyof typeof FIELDS;
export type Entry = Partial<Record<Field, string>> & { content?: Buffer | string; padding?: string };

export const GNU_MAGIC = 'ustar  \0';
export const END_MARKER: Buffer = Buffer.alloc(1024);

export function octal(value: number, width: number): string {
  return value.toString(8).padStart(width - 1, '0');
}

/** Encodes text as UTF-8, and returns the bytes as the Latin-1 string that a field takes. */
export function utf8(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function entryBytes({ content = '', padding = '', ...given }: Entry): Buffer {
  const body = typeof content === 'string' ? Buffer.from(content, 'latin1') : content;
  const zero = octal(0, 8);
  const usual = { mode: octal(0o644, 8), uid: zero, gid: zero, mtime: octal(1e9, 12), type: '0', magic: 'ustar\x0000' };
  const fill = Buffer.alloc(-body.length & 511);
  fill.write(padding, 'latin1');
  return Buffer.concat([header({ ...usual, size: octal(body.length, 12), ...given }), body, fill]);
}

function header(fields: Partial<Record<Field, string>>): Buffer {
  const block = Buffer.alloc(512);
  const write = (field: Field, text: string) => block.write(text, FIELDS[field][0], FIELDS[field][1], 'latin1');
  for (const [field, text] of Object.entries(fields)) write(field as Field, text);
  write('checksum', ' '.repeat(8));
  const sum = block.reduce((total, byte) => total + byte, 0);
  write('checksum', fields.checksum ?? `${octal(sum, 7)}\0`);
  return block;
}

export function tarBytes(entries: readonly Entry[], end: Buffer = END_MARKER): Buffer {
  return Buffer.concat([...entries.map(entryBytes), end]);
}

export function folderEntry(name: string): Entry {
  return { name, type: '5', mode: octal(0o755, 8) };
}

export function paxRecord(key: string, value: string): string {
  const rest = ` ${key}=${value}\n`;
  return `${rest.length + String(rest.length + String(rest.length).length).length}${rest}`;
}

export function paxEntry(records: Record<string, string>, type = 'x'): Entry {
  const content = Object.entries(records).map(([key, value]) => paxRecord(key, value));
  return { name: 'PaxHeader', type, content: content.join('') };
}

export function longNameEntry(name: string, type = 'L'): Entry {
  return { name: '././@LongLink', type, magic: GNU_MAGIC, content: `${name}\0` };
}
