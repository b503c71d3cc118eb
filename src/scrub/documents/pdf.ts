import { MIB } from '../../core/limits.js';
import { isolated } from '../../host/isolated.js';
import { type Allowance, DAMAGED, type Member, PIXELS, TOO_LARGE } from '../containers/member.js';

/** PDF.js reads a MiB of dense text in about three seconds of processor time. */
const BASE_MS = 4000;
const MS_PER_MIB = 8000;
const MOST_MEMORY = 640 * MIB;
/** An edit that is saved in place leaves the earlier document in the file, with what the edit removed. */
const MOST_REVISIONS = 3;
const LONGEST_DICTIONARY = 2048;

/** What PDF.js makes of a document. It runs on a thread of its own, which can be stopped. */
function shownMembers(bytes: Buffer): Member[] {
  const limits = { ms: BASE_MS + (MS_PER_MIB * bytes.length) / MIB, bytes: MOST_MEMORY };
  const members = isolated<Member[]>('pdf-worker', new Uint8Array(bytes), limits);
  if (members === undefined) return [{ kind: 'unreadable', reason: 'reading it takes too much time or memory' }];
  // A Buffer arrives from another thread as a plain Uint8Array.
  return members.map((member) => ('bytes' in member ? { ...member, bytes: Buffer.from(member.bytes) } : member));
}

/** The file's own bytes: everything between its streams, and the streams that PDF.js does not show. */
function* storedMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const isEncrypted = bytes.includes('/Encrypt');
  let at = 0;
  for (let word = bytes.indexOf('stream'); word !== -1; word = bytes.indexOf('stream', Math.max(at, word + 6))) {
    const start = word + (/^stream\r?\n/.exec(bytes.toString('latin1', word, word + 8))?.[0].length ?? 0);
    if (start === word || !/>>\s*$/.test(bytes.toString('latin1', Math.max(word - 8, 0), word))) continue;
    const end = bytes.indexOf('endstream', start);
    if (end === -1) break;
    const before = bytes.toString('latin1', Math.max(at, word - LONGEST_DICTIONARY), word);
    const dictionary = before.slice(before.lastIndexOf(' obj') + 1);
    yield { kind: 'framing', bytes: bytes.subarray(at, start) };
    at = end;
    if (/\/Subtype\s*\/Image/.test(dictionary)) yield PIXELS;
    if (!isEncrypted)
      at = Math.max(end, start + (yield* streamMembers(dictionary, bytes.subarray(start), end - start, allowance)));
    else yield { kind: 'framing', bytes: bytes.subarray(start, end) };
  }
  yield { kind: 'framing', bytes: bytes.subarray(at) };
}

/** Returns how many bytes it used, as deflated data may hold the word that ends a stream. */
function* streamMembers(
  dictionary: string,
  rest: Buffer,
  size: number,
  allowance: Allowance,
): Generator<Member, number> {
  const filter = /\/Filter\s*\[?\s*\/(\w+)/.exec(dictionary)?.[1];
  const data = rest.subarray(0, size);
  if (filter === 'DCTDecode') yield { kind: 'file', name: 'a picture', bytes: data };
  else if (filter !== 'FlateDecode') yield { kind: 'framing', bytes: data };
  else if (size > 2 && !/\/Subtype\s*\/Image/.test(dictionary)) {
    // PDF.js passes over a damaged stream in silence, and sets no limit on a large one.
    const inflated = allowance.inflateZlib(rest);
    if ('kind' in inflated) yield inflated;
    else if (dictionary.includes('/ObjStm')) yield { kind: 'framing', bytes: inflated.bytes };
    if ('used' in inflated) return inflated.used;
  }
  return size;
}

function* earlierMembers(bytes: Buffer): Generator<Member> {
  let end = bytes.lastIndexOf('%%EOF');
  for (let count = 0; end > 0; count++) {
    end = bytes.lastIndexOf('%%EOF', end - 1);
    // A file that is laid out for the web has one such mark near its start, which points nowhere.
    if (end === -1 || /startxref\s+0\s+$/.test(bytes.toString('latin1', Math.max(end - 24, 0), end))) return;
    if (count === MOST_REVISIONS) return yield { kind: 'unread', part: 'earlier revisions' };
    yield* shownMembers(bytes.subarray(0, end + 5)).filter(({ kind }) => kind !== 'unreadable');
  }
}

export function* pdfMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  let fault: Member | undefined;
  for (const member of storedMembers(bytes, allowance)) {
    if (member.kind === 'unreadable') fault ??= member;
    else yield member;
  }
  if (fault === TOO_LARGE) return yield fault;
  const shown = shownMembers(bytes);
  const size = shown.reduce((sum, member) => sum + (member.kind === 'file' ? member.bytes.length : 0), 0);
  if (!allowance.spend(size) && !fault) return yield TOO_LARGE;
  yield* shown;
  if (fault) yield DAMAGED;
  if (shown.some(({ kind }) => kind === 'unreadable')) return;
  const current = new Set(shown.map(contentOf));
  for (const member of earlierMembers(bytes)) {
    if (current.has(contentOf(member))) continue;
    current.add(contentOf(member));
    yield 'place' in member ? { ...member, place: `${member.place} of an earlier revision` } : member;
  }
}

function contentOf(member: Member): string {
  return 'text' in member ? member.text : 'bytes' in member ? member.bytes.toString('latin1') : member.kind;
}
