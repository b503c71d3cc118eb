import { conflict, Refusal } from './refusal.js';
import type { TarHeader } from './tar-header.js';

/**
 * The values in a pax or GNU extension header, keyed by pax keyword. Such a header comes before a tar entry, and holds
 * what does not fit in the entry's own header, such as a long path. Values are raw bytes, held as Latin-1.
 */
export type Extension = ReadonlyMap<string, string>;

/** The type flags of a pax header, a global pax header, a GNU long name and a GNU long link target. */
export const EXTENSION_TYPES: ReadonlySet<string> = new Set(['x', 'g', 'L', 'K']);

const TIME = /^-?\d{1,12}(?:\.\d{1,20})?$/;
const ID = /^\d{1,10}$/;
const COUNT = /^\d{1,20}$/;
const TEXT = /^[^\0]*$/;

/**
 * The pax keywords that we accept, with the form of their values. Other keywords are refused, apart from attributes,
 * because they may change what some extractor writes. The keywords for sparse files are an example.
 */
const VALUE_FORMS: ReadonlyMap<string, RegExp> = new Map([
  ...['atime', 'ctime', 'mtime', 'LIBARCHIVE.creationtime'].map((key) => [key, TIME] as const),
  ...['uid', 'gid'].map((key) => [key, ID] as const),
  ...['size', 'SCHILY.dev', 'SCHILY.ino', 'SCHILY.nlink'].map((key) => [key, COUNT] as const),
  ...['path', 'linkpath', 'uname', 'gname', 'comment', 'LIBARCHIVE.symlinktype'].map((key) => [key, TEXT] as const),
  ['hdrcharset', /^(?:BINARY|ISO-IR 10646 2000 UTF-8)$/],
]);
const ATTRIBUTE = /^(?:(?:SCHILY|LIBARCHIVE)\.xattr\.[^\0]+|SCHILY\.acl\.\w+|SCHILY\.fflags|RHT\.security\.selinux)$/;

export function isAttribute(key: string): boolean {
  return ATTRIBUTE.test(key);
}

export function isNumeric(key: string): boolean {
  return [TIME, ID, COUNT].includes(VALUE_FORMS.get(key) as RegExp);
}

/** Parses the body of an extension header. It refuses anything that extractors could read differently. */
export function parseExtension(type: string, body: string): Extension {
  if (type === 'L' || type === 'K') return new Map([[type === 'L' ? 'path' : 'linkpath', longName(body)]]);
  const records = paxRecords(body);
  if (type === 'g' && ['path', 'linkpath', 'size'].some((key) => records.has(key)))
    throw conflict('a global pax header sets a name or a size, which only some tools apply');
  return records;
}

function longName(body: string): string {
  const name = body.endsWith('\0') ? body.slice(0, -1) : body;
  if (name.includes('\0')) throw new Refusal('archive/hidden-data', 'bytes follow the end of a long name');
  return name;
}

/** Each record is "LENGTH KEY=VALUE\n", where the length counts the whole record. */
function paxRecords(body: string): Extension {
  const records = new Map<string, string>();
  const opening = /([1-9]\d{0,6}) ([^=\n]{1,300})=/y;
  while (opening.lastIndex < body.length) {
    const start = opening.lastIndex;
    const [, length, key] = opening.exec(body) ?? [];
    const end = start + Number(length);
    if (key === undefined || end <= opening.lastIndex || body[end - 1] !== '\n') throw malformedRecord();
    if (records.has(key)) throw conflict('a pax header gives one keyword twice');
    records.set(key, checkedValue(key, body.slice(opening.lastIndex, end - 1)));
    opening.lastIndex = end;
  }
  return records;
}

function malformedRecord(): Refusal {
  return new Refusal('archive/bad-header', 'a pax header holds a malformed record');
}

function checkedValue(key: string, value: string): string {
  if (isAttribute(key)) return value;
  const form = VALUE_FORMS.get(key);
  if (form === undefined) {
    const feature = key.startsWith('GNU.sparse.') ? 'a sparse file' : 'something that tools read differently';
    throw new Refusal('archive/unsupported-entry', `a pax header describes ${feature}`);
  }
  if (!form.test(value) || (form === ID && Number(value) >= 2 ** 32)) throw malformedRecord();
  return value;
}

const FITS_A_HEADER = /^[ -~]{0,99}$/;

/**
 * Checks that an extension header does not contradict the entry's own header. Tools differ on which of the two they
 * believe, so an extension may only add what the header has no room for.
 */
export function checkAgreement(header: TarHeader, extension: Extension): void {
  const size = extension.get('size');
  if (size !== undefined && Number(size) !== header.size)
    throw conflict('a pax header and its entry give different sizes');
  const path = extension.get('path');
  if (path === undefined) return;
  if (path === '' || (FITS_A_HEADER.test(path) && path.replace(/\/$/, '') !== header.name.replace(/\/$/, '')))
    throw conflict('an extension header and its entry give different names');
}
