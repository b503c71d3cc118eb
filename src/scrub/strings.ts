/** Shorter runs of printable bytes mostly arise by chance. */
const SHORTEST = 6;

const PRINTABLE = new Uint8Array(256).fill(1, 0x20, 0x7f).fill(1, 9, 11).fill(1, 13, 14);

/** The length of the UTF-8 sequence of two or more bytes that starts here, or 0. */
function sequenceAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] as number;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (let next = at + 1; next < at + length; next++) if (((bytes[next] ?? 0) & 0xc0) !== 0x80) return 0;
  return length;
}

/** A growing buffer of strings, one on each line. */
class Lines {
  bytes = Buffer.allocUnsafe(4096);
  length = 0;

  add(source: Uint8Array, start: number, end: number, step: number): void {
    const needed = this.length + (end - start) / step + 2;
    if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], Math.ceil(needed * 1.5));
    for (let at = start; at < end; at += step) this.bytes[this.length++] = source[at] as number;
    this.bytes[this.length++] = 10;
  }
}

/**
 * Finds three printable bytes in a row. Testing every fourth offset is enough to land inside any run of `SHORTEST`
 * bytes, and few random bytes pass a test of three.
 */
function nextProbe(bytes: Uint8Array, from: number): number {
  for (let at = from; at < bytes.length - 2; at += SHORTEST - 2) {
    const pair = (PRINTABLE[bytes[at] as number] as number) & (PRINTABLE[bytes[at + 1] as number] as number);
    if (pair & (PRINTABLE[bytes[at + 2] as number] as number)) return at;
  }
  return -1;
}

/** Adds the "narrow" strings, which are stored as ASCII or UTF-8. */
function addNarrow(bytes: Uint8Array, lines: Lines): void {
  for (let probe = nextProbe(bytes, 0); probe !== -1; probe = nextProbe(bytes, probe)) {
    let start = probe;
    while (start > 0 && PRINTABLE[bytes[start - 1] as number] === 1) start--;
    let end = probe + 1;
    while (end < bytes.length) {
      const length = PRINTABLE[bytes[end] as number] || sequenceAt(bytes, end);
      if (length === 0) break;
      end += length;
    }
    if (end - start >= SHORTEST) lines.add(bytes, start, end, 1);
    probe = end;
  }
}

/** Adds ASCII strings that are stored as UTF-16 of either byte order: printable bytes that alternate with NULs. */
function addWide(bytes: Uint8Array, lines: Lines): void {
  // The step is shorter than the shortest string, which spans `2 * SHORTEST - 1` bytes, so a probe lands in each.
  for (let probe = 0; probe < bytes.length - 2; probe += 2 * SHORTEST - 3) {
    if (bytes[probe] !== 0 && bytes[probe + 1] !== 0) continue;
    let start = bytes[probe] === 0 ? probe + 1 : probe;
    if (PRINTABLE[bytes[start] as number] === 0) continue;
    let last = start;
    while (start >= 2 && bytes[start - 1] === 0 && PRINTABLE[bytes[start - 2] as number] === 1) start -= 2;
    while (last + 2 < bytes.length && bytes[last + 1] === 0 && PRINTABLE[bytes[last + 2] as number] === 1) last += 2;
    if (last - start < 2 * (SHORTEST - 1)) continue;
    lines.add(bytes, start, last + 1, 2);
    probe = last;
  }
}

function linesOf(bytes: Uint8Array, ...readers: (typeof addWide)[]): Buffer {
  const lines = new Lines();
  for (const add of readers) add(bytes, lines);
  return lines.bytes.subarray(0, lines.length);
}

/** The readable strings of a binary file, one on each line, much as the `strings` command gives them. */
export const stringsOf = (bytes: Uint8Array): Buffer => linesOf(bytes, addNarrow, addWide);
export const narrowStringsOf = (bytes: Uint8Array): Buffer => linesOf(bytes, addNarrow);
export const wideStringsOf = (bytes: Uint8Array): Buffer => linesOf(bytes, addWide);
