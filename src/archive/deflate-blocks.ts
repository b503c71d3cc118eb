// libdeflate always ends its stream, and has no flush. To join its streams we walk their blocks (RFC 1951), as zlib's
// gzjoin does, to find the "final" bit and the last bit in use.

const STORED = 0;
const FIXED = 1;
const END_OF_BLOCK = 256;
const CODE_LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const EMPTY_STORED_LENGTHS = [0, 0, 0xff, 0xff];
// Room for the empty block, and for a 32-bit read at the last byte.
const SLACK = 8;

/** The same data as non-final blocks that end on a byte boundary, so that another stream can follow. */
export function leftOpen(stream: Uint8Array): Uint8Array {
  const open = new Uint8Array(stream.length + SLACK);
  open.set(stream);
  const bits = new BitReader(open);
  let start: number;
  let final: number;
  do {
    start = bits.position;
    final = bits.read(1);
    skipBlock(bits);
  } while (!final);
  open[start >> 3] = (open[start >> 3] as number) & ~(1 << (start & 7));
  // An empty stored block: three zero bits, padding, then its lengths.
  const end = (bits.position + 3 + 7) >> 3;
  open.set(EMPTY_STORED_LENGTHS, end);
  return open.subarray(0, end + EMPTY_STORED_LENGTHS.length);
}

class BitReader {
  position = 0;
  readonly view: DataView;

  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer);
  }

  peek(): number {
    return this.view.getInt32(this.position >> 3, true) >> (this.position & 7);
  }

  read(count: number): number {
    const value = this.peek() & ((1 << count) - 1);
    this.position += count;
    return value;
  }
}

function skipBlock(bits: BitReader): void {
  const type = bits.read(2);
  if (type === STORED) {
    bits.position = (bits.position + 7) & ~7;
    const length = bits.read(16);
    bits.position += 16 + 8 * length;
    return;
  }
  const [literals, distances] = type === FIXED ? fixedLengths() : dynamicLengths(bits);
  const literalTable = decodingTable(literals, (symbol) => (symbol < 265 || symbol === 285 ? 0 : (symbol - 261) >> 2));
  const distanceTable = decodingTable(distances, (symbol) => Math.max(0, (symbol >> 1) - 1));
  bits.position = skipSymbols(bits.view, bits.position, literalTable, distanceTable);
}

function skipSymbols(view: DataView, start: number, literals: Uint16Array, distances: Uint16Array): number {
  const literalMask = literals.length - 1;
  const distanceMask = distances.length - 1;
  let at = start;
  for (;;) {
    const entry = literals[(view.getInt32(at >> 3, true) >> (at & 7)) & literalMask] as number;
    at += entry & 31;
    if (entry >> 5 < END_OF_BLOCK) continue;
    if (entry >> 5 === END_OF_BLOCK) return at;
    at += (distances[(view.getInt32(at >> 3, true) >> (at & 7)) & distanceMask] as number) & 31;
  }
}

function fixedLengths(): [Uint8Array, Uint8Array] {
  return [new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280), new Uint8Array(32).fill(5)];
}

function dynamicLengths(bits: BitReader): [Uint8Array, Uint8Array] {
  const literalCount = bits.read(5) + 257;
  const lengths = new Uint8Array(literalCount + bits.read(5) + 1);
  const codeLengths = new Uint8Array(CODE_LENGTH_ORDER.length);
  for (const symbol of CODE_LENGTH_ORDER.slice(0, bits.read(4) + 4)) codeLengths[symbol] = bits.read(3);
  const table = decodingTable(codeLengths, () => 0);
  for (let filled = 0; filled < lengths.length; ) {
    const entry = table[bits.peek() & (table.length - 1)] as number;
    const symbol = entry >> 5;
    bits.position += entry & 31;
    if (symbol < 16) lengths[filled++] = symbol;
    else if (symbol === 17) filled += 3 + bits.read(3);
    else if (symbol === 18) filled += 11 + bits.read(7);
    else for (let left = 3 + bits.read(2); left > 0; left--, filled++) lengths[filled] = lengths[filled - 1] as number;
  }
  return [lengths.subarray(0, literalCount), lengths.subarray(literalCount)];
}

/** Maps the next bits to a symbol (above bit 5) and the number of bits that it takes up, extra bits included. */
function decodingTable(lengths: Uint8Array, extraBits: (symbol: number) => number): Uint16Array {
  const longest = Math.max(...lengths);
  const table = new Uint16Array(1 << longest);
  // Codes are counted in the order that their bits are read, so each shorter table is half of the next.
  let code = 0;
  for (let length = 1; length <= longest; length++) {
    table.copyWithin(1 << (length - 1), 0, 1 << (length - 1));
    for (let symbol = lengths.indexOf(length); symbol !== -1; symbol = lengths.indexOf(length, symbol + 1)) {
      table[code] = (symbol << 5) | (length + extraBits(symbol));
      let bit = 1 << (length - 1);
      for (; code & bit; bit >>= 1) code ^= bit;
      code |= bit;
    }
  }
  return table;
}
