import { decodeName } from '../../archive/entry.js';
import { Refusal } from '../../archive/refusal.js';
import { FLAG, findDirectory, likelySize, METHOD, SIGNATURE, zipRecords } from '../../archive/zip-records.js';
import { type Allowance, DAMAGED, ENCRYPTED, type Member, unreadable } from './member.js';

interface Entry {
  name: string;
  flags: number;
  method: number;
  start: number;
  end: number;
  expected: number;
}

/** The entries of the central directory up to the first damaged one, sorted by the offset of their data. */
function entriesOf(bytes: Buffer): { entries: Entry[]; isWhole: boolean } {
  const entries: Entry[] = [];
  let isWhole = true;
  try {
    for (const { central, start, end } of zipRecords(bytes, findDirectory(bytes, bytes.length))) {
      const { name, flags, method } = central;
      entries.push({ name: decodeName(name), flags, method, start, end, expected: likelySize(central) });
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    isWhole = false;
  }
  return { entries: entries.sort((a, b) => a.start - b.start), isWhole };
}

function unpack({ name, flags, method, expected }: Entry, data: Buffer, allowance: Allowance): Member[] {
  if (flags & FLAG.encrypted) return [ENCRYPTED];
  if (method === METHOD.stored || data.length === 0) return [{ kind: 'file', name, bytes: data }];
  if (method !== METHOD.deflated) return [unreadable('sealed', 'its compression is not deflate')];
  const inflated = allowance.inflate(data, { expected });
  if ('kind' in inflated) return [inflated];
  return [
    { kind: 'file', name, bytes: inflated.bytes },
    { kind: 'framing', bytes: data.subarray(inflated.used) },
  ];
}

/** Unpacks each file of a zip, and also yields the bytes between them. It reads as much of a damaged zip as it can. */
export function* zipMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const { entries, isWhole } = entriesOf(bytes);
  let at = 0;
  if (!isWhole) yield DAMAGED;
  for (const entry of entries) {
    const framing = bytes.subarray(at, entry.start);
    // Overlapping entries could unpack the same data many times, and an entry that is not in the directory would go
    // unread.
    const isUnlisted = framing.indexOf(SIGNATURE.local) !== framing.lastIndexOf(SIGNATURE.local);
    if (entry.start < at || entry.end > bytes.length || isUnlisted) yield DAMAGED;
    if (entry.start < at) break;
    yield { kind: 'framing', bytes: framing };
    yield* unpack(entry, bytes.subarray(entry.start, entry.end), allowance);
    at = entry.end;
  }
  if (bytes.includes(SIGNATURE.local, at)) yield DAMAGED;
  yield { kind: 'framing', bytes: bytes.subarray(at) };
}
