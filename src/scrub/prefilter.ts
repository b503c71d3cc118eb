import { pairBits } from './randomness.js';
import type { Range, Rule, Scan } from './rule.js';

/**
 * Each byte is mapped to one of 64 symbols, so that three bytes in a row (a "gram") form an index into one table.
 * Symbol 0 is any ASCII character that is not listed, "2" represents the digits 2 to 9, and the bytes beyond ASCII
 * share the remaining symbols.
 */
const ALPHABET = '\0abcdefghijklmnopqrstuvwxyz012-_/+ .\\:@%~"(!=$';
const LAST_IN_RUN = ALPHABET.indexOf('+');
const SPACE = ALPHABET.indexOf(' ');
const DOT = ALPHABET.indexOf('.');
const RARE_ENOUGH = 18;
const IN_RUN = 0x40;
const GRAM_MASK = (1 << 18) - 1;
const GRAM_AND_BEFORE = (1 << 21) - 1;
/** The shortest run of token characters that triggers the rule for long runs. */
const LONG_RUN = 16;
const BLOCK = 8192;
/** The number of the rule for long runs, which is not in the list of rules. */
const RUNS = -1;

const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));
const SYMBOLS = FOLDED.map((byte) => {
  if (byte > 127) return ALPHABET.length + (byte % (64 - ALPHABET.length));
  const symbol = Math.max(0, ALPHABET.indexOf(byte > 50 && byte <= 57 ? '2' : String.fromCharCode(byte)));
  return symbol > 0 && symbol <= LAST_IN_RUN ? symbol | IN_RUN : symbol;
});

interface Trigger {
  literal: string;
  /** The offset in the literal of the gram by which it is indexed. */
  anchor: number;
  /** The gram's third symbol, or -1 for a trigger of two bytes. */
  third: number;
  rule: number;
}

function symbolOf(code: number): number {
  return (SYMBOLS[code] ?? 0) & 63;
}

/** How surprising one symbol is after another, in bits. Spaces and dots count as the edge of a word. */
function surprise(first: number, second: number): number {
  const a = first === SPACE || first === DOT ? 0 : first;
  const b = second === SPACE || second === DOT ? 0 : second;
  if (a > 26 || b > 26) return a === 0 || b === 0 ? 3 : 7;
  return a === b ? 2 : pairBits(a, b);
}

/**
 * The offset of the gram by which a trigger is indexed: the last three of its rarest four consecutive bytes. A rare
 * gram causes few false hits.
 */
function rarestGram(literal: string): number {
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
 * For each gram, a bit mask of the symbols that may come before it, modulo 8. Zero means that no trigger has the gram.
 * The mask rules out most words that only share three letters with a trigger. All prefilters share this table, because
 * a constant table is faster to read.
 */
const GRAMS = new Uint8Array(GRAM_MASK + 1);
const ANY_BEFORE = 0xff;

/**
 * The only loop that reads every byte. It writes to `hits` the offset at which each known gram ends, and the bitwise
 * complement of the offset at which a run becomes long. It returns the number of hits. The loop is small and calls
 * nothing, so that the JavaScript engine optimises it early.
 */
function sweep(bytes: Uint8Array, from: number, to: number, hits: Int32Array): number {
  let gram = 0;
  let run = 0;
  let count = 0;
  for (let at = from; at < to; at++) {
    const symbol = SYMBOLS[bytes[at] as number] as number;
    gram = ((gram << 6) | (symbol & 63)) & GRAM_AND_BEFORE;
    run = (run + 1) & -(symbol >> 6);
    const before = GRAMS[gram & GRAM_MASK] as number;
    if (before !== 0 && ((before >> (gram >> 18)) & 1) !== 0) hits[count++] = at;
    if (run === LONG_RUN) hits[count++] = ~at;
  }
  return count;
}

/** A pool of buffers for hits. A rule may start a nested scan of data that it decodes, so each scan needs its own. */
const hitBuffers: Int32Array[] = [];

function matchesAt(bytes: Uint8Array, start: number, literal: string): boolean {
  if (start < 0 || start + literal.length > bytes.length) return false;
  for (let at = 0; at < literal.length; at++) {
    if (FOLDED[bytes[start + at] as number] !== FOLDED[literal.charCodeAt(at)]) return false;
  }
  return true;
}

/**
 * Finds the triggers of all rules in one pass over a text, and calls each rule only where one of its triggers appears.
 * This is much faster than running hundreds of patterns over the whole text.
 */
export class Prefilter {
  /** The triggers, indexed by the first two symbols of their gram. */
  readonly #triggers: (Trigger[] | undefined)[];
  readonly #rules: readonly Rule[];
  readonly #onLongRun: Rule['check'];

  /** Extends `base`, if given, without indexing its rules again. */
  constructor(rules: readonly Rule[], onLongRun: Rule['check'], base?: Prefilter) {
    const inherited = base ? base.#rules : [];
    this.#triggers = base ? base.#triggers.map((list) => list?.slice()) : new Array(1 << 12);
    this.#rules = inherited.concat(rules);
    this.#onLongRun = onLongRun;
    rules.forEach(({ triggers }, rule) => {
      for (const literal of triggers) this.#add(literal, inherited.length + rule);
    });
  }

  /** Calls the rules at each trigger in these ranges, which must be in order. */
  run(bytes: Uint8Array, ranges: readonly Range[], scan: Scan, stopped: () => boolean): void {
    const resume = new Map<number, number>();
    const hits = hitBuffers.pop() ?? new Int32Array(2 * (BLOCK + LONG_RUN));
    for (const { start, end } of ranges) {
      const to = Math.min(bytes.length, end + 2);
      for (let from = start; from < to && !stopped(); from += BLOCK) {
        // Each block overlaps the one before, to catch the grams and runs that cross the boundary.
        const count = sweep(bytes, Math.max(start, from - LONG_RUN), Math.min(to, from + BLOCK), hits);
        this.#dispatch(bytes, hits, count, from, scan, resume);
      }
    }
    hitBuffers.push(hits);
    // A two-byte trigger at the very end of the text has no third byte to complete its gram.
    if (ranges.at(-1)?.end === bytes.length) this.#callRules(bytes, bytes.length - 2, scan, resume);
  }

  #dispatch(
    bytes: Uint8Array,
    hits: Int32Array,
    count: number,
    from: number,
    scan: Scan,
    resume: Map<number, number>,
  ): void {
    for (let index = 0; index < count; index++) {
      const hit = hits[index] as number;
      if (hit >= from) this.#callRules(bytes, hit - 2, scan, resume);
      else if (~hit >= from && ~hit >= (resume.get(RUNS) ?? 0)) {
        resume.set(RUNS, this.#onLongRun(scan, ~hit + 1 - LONG_RUN, '') ?? 0);
      }
    }
  }

  #add(literal: string, rule: number): void {
    const anchor = rarestGram(literal);
    const known = Math.min(3, literal.length);
    const trigger = { literal, anchor, third: known === 3 ? symbolOf(literal.charCodeAt(anchor + 2)) : -1, rule };
    let first = 0;
    for (let at = 0; at < known; at++) first |= symbolOf(literal.charCodeAt(anchor + at)) << (12 - 6 * at);
    const end = first + (1 << (18 - 6 * known));
    const before = anchor > 0 ? 1 << (symbolOf(literal.charCodeAt(anchor - 1)) & 7) : ANY_BEFORE;
    if (known === 3) GRAMS[first] = (GRAMS[first] as number) | before;
    else GRAMS.fill(ANY_BEFORE, first, end);
    for (let pair = first >> 6; pair << 6 < end; pair++) {
      this.#triggers[pair] ??= [];
      this.#triggers[pair]?.push(trigger);
    }
  }

  #callRules(bytes: Uint8Array, gramStart: number, scan: Scan, resume: Map<number, number>): void {
    if (gramStart < 0) return;
    const triggers =
      this.#triggers[(symbolOf(bytes[gramStart] as number) << 6) | symbolOf(bytes[gramStart + 1] as number)];
    if (triggers === undefined) return;
    const next = gramStart + 2 < bytes.length ? symbolOf(bytes[gramStart + 2] as number) : 0;
    for (let index = 0; index < triggers.length; index++) {
      const { literal, anchor, third, rule } = triggers[index] as Trigger;
      if (third !== next && third !== -1) continue;
      const start = gramStart - anchor;
      if (!matchesAt(bytes, start, literal) || start < (resume.get(rule) ?? 0)) continue;
      const after = (this.#rules[rule] as Rule).check(scan, start, literal);
      if (after !== undefined) resume.set(rule, after);
    }
  }
}
