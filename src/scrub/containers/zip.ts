import { textOf } from '../../core/text.js';
import { type Allowance, DAMAGED, type Member } from './member.js';

const [LOCAL, CENTRAL, END] = ['PK\x03\x04', 'PK\x01\x02', 'PK\x05\x06'];
const [STORED, DEFLATED] = [0, 8];

interface Entry {
  name: string;
  encrypted: boolean;
  method: number;
  start: number;
  end: number;
}

function hasRecord(bytes: Buffer, at: number, signature: string, length: number): boolean {
  return at >= 0 && at + length <= bytes.length && bytes.toString('latin1', at, at + 4) === signature;
}

function entryAt(bytes: Buffer, at: number, shift: number): Entry | undefined {
  const local = bytes.readUInt32LE(at + 42) + shift;
  if (!hasRecord(bytes, local, LOCAL, 30)) return undefined;
  const start = local + 30 + bytes.readUInt16LE(local + 26) + bytes.readUInt16LE(local + 28);
  return {
    name: textOf(bytes.subarray(at + 46, at + 46 + bytes.readUInt16LE(at + 28))),
    encrypted: (bytes.readUInt16LE(at + 8) & 1) === 1,
    method: bytes.readUInt16LE(at + 10),
    start,
    end: start + bytes.readUInt32LE(at + 20),
  };
}

/** The central directory, in the order of the data; undefined if it does not hold together. */
function entriesOf(bytes: Buffer): Entry[] | undefined {
  const end = bytes.lastIndexOf(END, undefined, 'latin1');
  if (!hasRecord(bytes, end, END, 22)) return undefined;
  let at = end - bytes.readUInt32LE(end + 12);
  // Offsets do not count a program that stands before the archive.
  const shift = at - bytes.readUInt32LE(end + 16);
  const entries: Entry[] = [];
  while (at < end) {
    const entry = hasRecord(bytes, at, CENTRAL, 46) ? entryAt(bytes, at, shift) : undefined;
    if (!entry) return undefined;
    entries.push(entry);
    at += 46 + bytes.readUInt16LE(at + 28) + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
  }
  return entries.sort((a, b) => a.start - b.start);
}

function unpack({ name, encrypted, method }: Entry, data: Buffer, allowance: Allowance): Member {
  if (encrypted) return { kind: 'unreadable', reason: 'it is encrypted' };
  if (method === STORED || data.length === 0) return { kind: 'file', name, bytes: data };
  if (method !== DEFLATED) return { kind: 'unreadable', reason: 'its compression is not deflate' };
  const inflated = allowance.inflate(data);
  return 'kind' in inflated ? inflated : { kind: 'file', name, bytes: inflated.bytes };
}

export function* zipMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const entries = entriesOf(bytes);
  let at = 0;
  if (!entries) yield DAMAGED;
  for (const entry of entries ?? []) {
    const framing = bytes.subarray(at, entry.start);
    // Entries that share data multiply it, and one that the directory leaves out would go unread.
    const isUnlisted = framing.indexOf(LOCAL, 0, 'latin1') !== framing.lastIndexOf(LOCAL, undefined, 'latin1');
    if (entry.start < at || entry.end > bytes.length || isUnlisted) yield DAMAGED;
    if (entry.start < at) break;
    yield { kind: 'framing', bytes: framing };
    yield unpack(entry, bytes.subarray(entry.start, entry.end), allowance);
    at = entry.end;
  }
  if (entries && bytes.includes(LOCAL, at, 'latin1')) yield DAMAGED;
  yield { kind: 'framing', bytes: bytes.subarray(at) };
}
