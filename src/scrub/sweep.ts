import { pairBits } from './randomness.js';

// The first stage of the prefilter, and the only loop of the scrub that looks at every byte. It finds the few places
// where a trigger may be, or where a run of token characters becomes long.
//
// Each byte is mapped to one of 64 symbols. A "gram" is four symbols in a row, packed into 24 bits with the last one
// lowest.

/**
 * Symbol 0 is any ASCII character that is not listed, "2" represents the digits 2 to 9, and the bytes beyond ASCII
 * share the remaining symbols.
 */
const ALPHABET = '\0abcdefghijklmnopqrstuvwxyz012-_/+ .\\:@%~"(!=$\t';
const LAST_IN_RUN = ALPHABET.indexOf('+');
const SPACE = ALPHABET.indexOf(' ');
const DOT = ALPHABET.indexOf('.');
const SLASH = ALPHABET.indexOf('/');
const RARE_ENOUGH = 18;
const THREE_SYMBOLS = (1 << 18) - 1;
const FOUR_SYMBOLS = (1 << 24) - 1;
/** The shortest run of token characters that counts as long. */
export const LONG_RUN = 16;
/** The most bytes that one sweep takes. */
export const WINDOW_BYTES = 8192;

/** Each byte, with ASCII capitals made small. */
export const FOLDED: Uint8Array = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 65 && byte <= 90 ? byte + 32 : byte,
);
const SYMBOLS = FOLDED.map((byte) => {
  if (byte > 127) return ALPHABET.length + (byte % (64 - ALPHABET.length));
  return Math.max(0, ALPHABET.indexOf(byte > 50 && byte <= 57 ? '2' : String.fromCharCode(byte)));
});

function symbolOf(code: number): number {
  return SYMBOLS[code] ?? 0;
}

/** For each two bytes: their symbols in the low 12 bits, and above those a bit for each that is a token character. */
const PAIRS = pairTable();

function pairTable(): Uint16Array {
  const pairs = new Uint16Array(1 << 16);
  const asLast = Uint16Array.from(SYMBOLS, (symbol) => symbol | (symbol > 0 && symbol <= LAST_IN_RUN ? 1 << 12 : 0));
  const asFirst = asLast.map((entry) => ((entry & 63) << 6) | ((entry >> 12) << 13));
  for (let bytes = 0; bytes < pairs.length; bytes++)
    pairs[bytes] = (asFirst[bytes & 255] as number) | (asLast[bytes >> 8] as number);
  return pairs;
}

/**
 * How surprising one symbol is after another, in bits. What follows a word is hard to foresee, so a gram that spans two
 * words is rarer than one inside a word.
 */
function surprise(first: number, second: number): number {
  if (first === second) return 2;
  const [a, b] = [first > 26 ? 0 : first, second > 26 ? 0 : second];
  if (b > 0) return pairBits(a, b) + (a === 0 ? 2 : 0);
  return second === SPACE ? 3 : second === DOT || second === SLASH ? 5 : 8;
}

/**
 * The offset of the last three of a trigger's rarest four consecutive bytes. A rare gram causes few false hits.
 */
function rarestPart(literal: string): number {
  let best = 0;
  let bestBits = 0;
  let [earlier, previous] = [0, 0];
  for (let at = 1; at < literal.length && bestBits < RARE_ENOUGH; at++) {
    const bits = surprise(symbolOf(literal.charCodeAt(at - 1)), symbolOf(literal.charCodeAt(at)));
    if (at > 2 && earlier + previous + bits > bestBits) {
      best = at - 2;
      bestBits = earlier + previous + bits;
    }
    earlier = previous;
    previous = bits;
  }
  return best;
}

/**
 * For each three symbols, whether a trigger's gram starts with them (the high four bits) or ends with them (the low
 * four). Each gram uses one of the four bits, the same in both halves, so that the start of one gram and the end of
 * another seldom make a hit. All prefilters share this table, because a constant table is faster to read.
 */
const KNOWN = new Uint8Array(THREE_SYMBOLS + 1);

/** Sets a bit of `KNOWN` for these three symbols, with every value of those that `mask` leaves open. */
function markKnown(symbols: number, mask: number, bit: number): void {
  const open = ~mask & THREE_SYMBOLS;
  const fixed = symbols & THREE_SYMBOLS;
  // This counts down through the numbers that have only bits of `open`.
  for (let rest = open; ; rest = (rest - 1) & open) {
    KNOWN[fixed | rest] = (KNOWN[fixed | rest] as number) | bit;
    if (rest === 0) return;
  }
}

/** The gram by which the sweep recognises a trigger. */
export interface Anchor {
  gram: number;
  /** The bits of the gram that count. A short trigger leaves its first symbol open, and may leave its last ones. */
  mask: number;
  /** How many bytes before the gram's last one the trigger starts. */
  back: number;
}

/** Makes every later sweep look for this trigger. */
export function lookFor(literal: string): Anchor {
  const second = rarestPart(literal);
  let gram = 0;
  let mask = 0;
  for (let at = second - 1; at < second + 3; at++) {
    const isInside = at >= 0 && at < literal.length;
    gram = (gram << 6) | (isInside ? symbolOf(literal.charCodeAt(at)) : 0);
    mask = (mask << 6) | (isInside ? 63 : 0);
  }
  // Triggers of under four bytes mark many entries, so they share a separate bit.
  const bit = second === 0 ? 8 : 1 << ((gram & 63) % 3);
  markKnown(gram >> 6, mask >> 6, bit << 4);
  markKnown(gram, mask, bit);
  return { gram, mask, back: second + 2 };
}

/** The bytes are copied here and padded with zeros, so that the loop can always take four at a time. */
const window = Buffer.alloc(WINDOW_BYTES + 8);
const words = new DataView(window.buffer, window.byteOffset);

/** The places at which a sweep noticed something, in order. */
export class Hits {
  count = 0;
  readonly offsets: Int32Array = new Int32Array(2 * window.length);
  /** The known gram that ends at each offset, or `RUN_BECOMES_LONG`. */
  readonly grams: Int32Array = new Int32Array(2 * window.length);
}

export const RUN_BECOMES_LONG = -1;

/**
 * Fills `hits` for at most `WINDOW_BYTES` bytes, with offsets that count from the first. The last hits may lie in the
 * padding. The loop calls nothing, because neither runtime can be relied on to inline a call here.
 */
export function sweep(bytes: Buffer, from: number, to: number, hits: Hits): void {
  const length = bytes.copy(window, 0, from, to) | 0;
  words.setFloat64(length, 0);
  const [pairs, known] = [PAIRS, KNOWN];
  const { offsets, grams } = hits;
  let gram = 0;
  // A bit for each of the last 32 bytes, which is set for a token character. The last is lowest.
  let runs = 0;
  // The entries of `KNOWN` for the last four bytes. The last is lowest.
  let entries = 0;
  let count = 0;
  for (let at = 0; at < length + 2; at = (at + 4) | 0) {
    const word = words.getInt32(at, true);
    const first = pairs[word & 0xffff] as number;
    const second = pairs[(word >> 16) & 0xffff] as number;
    const halfway = (gram << 12) | (first & 0xfff);
    gram = (halfway << 12) | (second & 0xfff);
    runs = (runs << 4) | ((first >> 12) << 2) | (second >> 12);
    const lastStart = entries << 20;
    entries =
      ((known[(halfway >> 6) & THREE_SYMBOLS] as number) << 24) |
      ((known[halfway & THREE_SYMBOLS] as number) << 16) |
      ((known[(gram >> 6) & THREE_SYMBOLS] as number) << 8) |
      (known[gram & THREE_SYMBOLS] as number);
    // A known gram ends at a byte if the entry before marks its start, and this byte's entry marks its end. The
    // shifts by 20 and 12 move each entry's high four bits onto the low four of the next.
    const found = entries & (lastStart | (entries >>> 12)) & 0x0f0f0f0f;
    // A run can become long here only if it has 13 characters at the first byte, and had fewer than 16 before that.
    if (found === 0 && ((runs & 0xfff8) !== 0xfff8 || (runs & 0xf0000) === 0xf0000)) continue;
    // The lowest bit of each byte says whether that byte of `found` is set.
    const flags = (found + 0x0f0f0f0f) >> 4;
    // Each byte is written down, and the next one overwrites it unless it is a hit. A branch would be mispredicted.
    offsets[count] = at;
    grams[count] = (halfway >> 6) & FOUR_SYMBOLS;
    count = (count + ((flags >> 24) & 1)) | 0;
    offsets[count] = at + 1;
    grams[count] = halfway & FOUR_SYMBOLS;
    count = (count + ((flags >> 16) & 1)) | 0;
    offsets[count] = at + 2;
    grams[count] = (gram >> 6) & FOUR_SYMBOLS;
    count = (count + ((flags >> 8) & 1)) | 0;
    offsets[count] = at + 3;
    grams[count] = gram & FOUR_SYMBOLS;
    count = (count + (flags & 1)) | 0;
    let long = runs & (runs >> 1);
    long &= long >> 2;
    long &= long >> 4;
    long &= long >> 8;
    const becomesLong = long & ~(long >> 1) & 15;
    offsets[count] = at + Math.clz32(becomesLong) - 28;
    grams[count] = RUN_BECOMES_LONG;
    count = (count + ((becomesLong + 15) >> 4)) | 0;
  }
  hits.count = count;
}
