import type { Rule, Scan } from './rule.js';

/**
 * Bytes are folded to 64 symbols, so that three in a row index one table. Symbol 0 is any ASCII not listed, 2 stands for
 * 2 to 9, and the bytes past ASCII share the symbols that are left.
 */
const ALPHABET = '\0abcdefghijklmnopqrstuvwxyz012-_/+ .\\:@%~"(!=$';
/** How rare each symbol is in prose and code, from 0 to 9. A trigger is looked up by its rarest three bytes. */
const RARITY = '3253305542853422482223677585556679059699868689999999999999999999';
const LAST_IN_RUN = ALPHABET.indexOf('+');
const IN_RUN = 0x40;
const GRAM_MASK = (1 << 18) - 1;
/** The shortest run of token characters that wakes the rule for long runs. */
const LONG_RUN = 16;
const BLOCK = 4096;

const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));
const SYMBOLS = FOLDED.map((byte) => {
  if (byte > 127) return ALPHABET.length + (byte % (64 - ALPHABET.length));
  const symbol = Math.max(0, ALPHABET.indexOf(byte > 50 && byte <= 57 ? '2' : String.fromCharCode(byte)));
  return symbol > 0 && symbol <= LAST_IN_RUN ? symbol | IN_RUN : symbol;
});

interface Trigger {
  literal: string;
  /** Where its three indexed bytes start. */
  anchor: number;
  rule: number;
}

function symbolOf(code: number): number {
  return (SYMBOLS[code] ?? 0) & 63;
}

function rarestGram(literal: string): number {
  let best = 0;
  let bestRarity = 0;
  let window = 0;
  for (let at = 0; at < literal.length; at++) {
    window = (window << 8) | RARITY.charCodeAt(symbolOf(literal.charCodeAt(at)));
    const rarity = (window & 255) + ((window >> 8) & 255) + ((window >> 16) & 255);
    if (at < 2 || rarity <= bestRarity) continue;
    best = at - 2;
    bestRarity = rarity;
  }
  return best;
}

/** Carried from one block to the next: the last three symbols and the length of the current run. */
const GRAM = 0;
const RUN = 1;

/**
 * The one loop that touches every byte. It notes where a known gram ends, and as a complement where a run becomes long.
 * It is kept small and free of calls so that it is compiled early.
 */
function sweep(bytes: Uint8Array, from: number, to: number, grams: Uint8Array, state: Int32Array, hits: Int32Array) {
  const symbols = SYMBOLS;
  let gram = state[GRAM] as number;
  let run = state[RUN] as number;
  let count = 0;
  for (let at = from; at < to; at++) {
    const symbol = symbols[bytes[at] as number] as number;
    gram = ((gram << 6) | (symbol & 63)) & GRAM_MASK;
    run = (run + 1) & -(symbol >> 6);
    if (grams[gram] !== 0) hits[count++] = at;
    if (run === LONG_RUN) hits[count++] = ~at;
  }
  state[GRAM] = gram;
  state[RUN] = run;
  return count;
}

function holds(bytes: Uint8Array, start: number, literal: string): boolean {
  if (start < 0 || start + literal.length > bytes.length) return false;
  for (let at = 0; at < literal.length; at++) {
    if (FOLDED[bytes[start + at] as number] !== FOLDED[literal.charCodeAt(at)]) return false;
  }
  return true;
}

/** Finds every rule's triggers in one pass, and wakes the rules there. */
export class Prefilter {
  readonly #grams = new Uint8Array(GRAM_MASK + 1);
  /** By the first two symbols of the gram. */
  readonly #triggers = new Array<Trigger[] | undefined>(1 << 12);
  readonly #rules: readonly Rule[];
  readonly #onLongRun: Rule['check'];
  /** One for each level of nesting, since a rule may start a scan of what it decodes. */
  readonly #spareHits: Int32Array[] = [];

  constructor(rules: readonly Rule[], onLongRun: Rule['check']) {
    this.#rules = rules;
    this.#onLongRun = onLongRun;
    rules.forEach(({ triggers }, rule) => {
      for (const literal of triggers) this.#add({ literal, anchor: rarestGram(literal), rule });
    });
  }

  run(bytes: Uint8Array, scan: Scan, stopped: () => boolean): void {
    const hits = this.#spareHits.pop() ?? new Int32Array(2 * BLOCK);
    const state = new Int32Array(2);
    const resume = new Map<number, number>();
    let runResume = 0;
    for (let from = 0; from < bytes.length && !stopped(); from += BLOCK) {
      const count = sweep(bytes, from, Math.min(bytes.length, from + BLOCK), this.#grams, state, hits);
      for (let index = 0; index < count; index++) {
        const hit = hits[index] as number;
        if (hit >= 0) this.#wake(bytes, hit - 2, scan, resume);
        else if (~hit >= runResume) runResume = this.#onLongRun(scan, ~hit + 1 - LONG_RUN, '') ?? 0;
      }
    }
    // A two-byte trigger at the very end has no third byte to complete its gram.
    this.#wake(bytes, bytes.length - 2, scan, resume);
    this.#spareHits.push(hits);
  }

  #add(trigger: Trigger): void {
    const { literal, anchor } = trigger;
    const known = Math.min(3, literal.length);
    let first = 0;
    for (let at = 0; at < known; at++) first |= symbolOf(literal.charCodeAt(anchor + at)) << (12 - 6 * at);
    const end = first + (1 << (18 - 6 * known));
    this.#grams.fill(1, first, end);
    for (let pair = first >> 6; pair << 6 < end; pair++) {
      const triggers = this.#triggers[pair];
      if (triggers) triggers.push(trigger);
      else this.#triggers[pair] = [trigger];
    }
  }

  #wake(bytes: Uint8Array, gramStart: number, scan: Scan, resume: Map<number, number>): void {
    if (gramStart < 0) return;
    const triggers =
      this.#triggers[(symbolOf(bytes[gramStart] as number) << 6) | symbolOf(bytes[gramStart + 1] as number)];
    if (triggers === undefined) return;
    for (let index = 0; index < triggers.length; index++) {
      const { literal, anchor, rule } = triggers[index] as Trigger;
      const start = gramStart - anchor;
      if (!holds(bytes, start, literal) || start < (resume.get(rule) ?? 0)) continue;
      const next = (this.#rules[rule] as Rule).check(scan, start, literal);
      if (next !== undefined) resume.set(rule, next);
    }
  }
}
