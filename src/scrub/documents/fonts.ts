import type { Member } from '../containers/member.js';

/** The large tables of OpenType that hold only outlines, widths and glyph numbers. */
const GLYPH_TABLES = ['glyf', 'loca', 'gvar', 'hmtx', 'vmtx', 'HVAR', 'GPOS', 'GSUB', 'GDEF', 'kern', 'cmap'];
const DIRECTORY = 12;
const ENTRY = 16;

function checksum(font: DataView, start: number, end: number): number {
  let sum = 0;
  for (let at = start; at < end; at += 4) sum = (sum + font.getInt32(at)) | 0;
  return sum;
}

/**
 * Yields the parts of a font that the scrub searches for strings, which is all but its glyph tables. A glyph table with
 * a wrong checksum was not written by a font program, so it is searched too.
 */
export function* fontMembers(bytes: Buffer): Generator<Member> {
  yield { kind: 'unread', part: 'font data' };
  const font = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isOpenType = bytes.length >= DIRECTORY && /^(?:OTTO|\0\x01\0\0)/.test(bytes.toString('latin1', 0, 4));
  const directoryEnd = isOpenType ? Math.min(DIRECTORY + ENTRY * font.getUint16(4), bytes.length) : 0;
  const tables = new Map<string, { start: number; end: number; sum: number }>();
  for (let at = DIRECTORY; at + ENTRY <= directoryEnd; at += ENTRY) {
    const [tag, start] = [bytes.toString('latin1', at, at + 4), font.getUint32(at + 8)];
    const end = start + 4 * Math.ceil(font.getUint32(at + 12) / 4);
    if (GLYPH_TABLES.includes(tag) && end <= bytes.length) tables.set(tag, { start, end, sum: font.getInt32(at + 4) });
  }
  let searched = 0;
  for (const { start, end, sum } of [...tables.values()].sort((a, b) => a.start - b.start)) {
    if (start < searched || checksum(font, start, end) !== sum) continue;
    yield { kind: 'framing', bytes: bytes.subarray(searched, start) };
    searched = end;
  }
  yield { kind: 'framing', bytes: bytes.subarray(searched) };
}
