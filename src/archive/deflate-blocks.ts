// An archive is compressed in chunks, which must then be joined into one deflate stream. libdeflate always marks its
// last block as final, and has no way to flush instead. So this file walks the blocks of a stream (RFC 1951, section
// 3.2) to find the "final" bit and the last bit in use, as zlib's examples/gzjoin.c does.

const STORED = 0;
const FIXED = 1;
const END_OF_BLOCK = 256;
const CODE_LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const EMPTY_STORED_LENGTHS = [0, 0, 0xff, 0xff];
// These spare bytes leave room for the empty block that is appended, and for a 32-bit read at the last byte.
const SPARE_BYTES = 8;
/** Room for the tables of the longest codes. It is reused, because fresh memory for every block would be slow. */
const TABLE_SPACE = { literals: new Uint16Array(1 << 15), distances: new Uint16Array(1 << 15) };

/** Rewrites a deflate stream so that another can follow it: no block is final, and it ends on a byte boundary. */
export function withoutFinalBlock(stream: Uint8Array): Uint8Array {
  const open = new Uint8Array(stream.length + SPARE_BYTES);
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
  // An empty stored block reaches the byte boundary. It is three zero bits, padding, and then its two length fields.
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
  const lengthBits = (symbol: number): number => (symbol < 265 || symbol === 285 ? 0 : (symbol - 261) >> 2);
  const literalTable = decodingTable(TABLE_SPACE.literals, literals, lengthBits);
  const distanceTable = decodingTable(TABLE_SPACE.distances, distances, (symbol) => Math.max(0, (symbol >> 1) - 1));
  bits.position = skipSymbols(bits.view, bits.position, literalTable, distanceTable);
}

/** Returns the bit position just after the block's end-of-block symbol. */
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

/** The code lengths of the fixed Huffman codes, for literals and for distances (RFC 1951, section 3.2.6). */
function fixedLengths(): [Uint8Array, Uint8Array] {
  return [new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280), new Uint8Array(32).fill(5)];
}

/** Reads the code lengths that a dynamic block declares, for literals and for distances (RFC 1951, section 3.2.7). */
function dynamicLengths(bits: BitReader): [Uint8Array, Uint8Array] {
  const literalCount = bits.read(5) + 257;
  const lengths = new Uint8Array(literalCount + bits.read(5) + 1);
  const codeLengths = new Uint8Array(CODE_LENGTH_ORDER.length);
  for (const symbol of CODE_LENGTH_ORDER.slice(0, bits.read(4) + 4)) codeLengths[symbol] = bits.read(3);
  const table = decodingTable(TABLE_SPACE.literals, codeLengths, () => 0);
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

/**
 * Builds a lookup table for a Huffman code, indexed by the next bits of the stream. The low 5 bits of an entry say how
 * many bits the symbol takes up, including its extra bits. The higher bits are the symbol.
 */
function decodingTable(space: Uint16Array, lengths: Uint8Array, extraBits: (symbol: number) => number): Uint16Array {
  const longest = Math.max(...lengths);
  const table = space.subarray(0, 1 << longest);
  // Codes are incremented with their bits reversed, which is the order in which they are read. The table for each code
  // length can therefore start as two copies of the table for the length before.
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
