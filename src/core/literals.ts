import { append } from './groups.js';

export interface Occurrence {
  literal: string;
  offset: number;
}

interface Sample {
  literal: string;
  encoded: Buffer;
  /** The offset of the four sampled bytes within the literal. */
  shift: number;
}

const SAMPLE_BYTES = 4;
const HASH_BITS = 15;

/**
 * Searches UTF-8 for a few strings, without decoding and several times faster than a regular expression. It looks at
 * four bytes, then skips ahead by a step that is too short to jump over any of the strings. The longer the shortest
 * string is, the longer the step and the faster the search.
 */
export class Literals {
  readonly #step: number;
  readonly #samples = new Map<number, Sample[]>();
  readonly #isSample = new Uint8Array(1 << HASH_BITS);

  constructor(literals: readonly string[]) {
    const all = [...new Set(literals)].map((literal) => ({ literal, encoded: Buffer.from(literal) }));
    this.#step = Math.min(...all.map(({ encoded }) => encoded.length)) - SAMPLE_BYTES + 1;
    if (this.#step < 1) throw new RangeError('a literal is too short to sample');
    // The largest shift comes first, because it gives the match that starts earliest.
    for (let shift = this.#step - 1; shift >= 0; shift--) {
      for (const { literal, encoded } of all) {
        const hash = hashOf(encoded.readInt32LE(shift));
        this.#isSample[hash] = 1;
        append(this.#samples, hash, { literal, encoded, shift });
      }
    }
  }

  /** Every match in order, without overlaps. */
  *findAll(bytes: Uint8Array): Generator<Occurrence> {
    for (let found = this.find(bytes); found; found = this.find(bytes, found.offset + Buffer.byteLength(found.literal)))
      yield found;
  }

  /** The first match that starts at `from` or later. */
  find(bytes: Uint8Array, from = 0): Occurrence | undefined {
    const step = this.#step;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = from + step - 1; ; at += step) {
      at = nextSample(view, at, step, this.#isSample);
      if (at === -1) return undefined;
      for (const { literal, encoded, shift } of this.#samples.get(hashOf(view.getInt32(at, true))) as Sample[])
        if (matchesAt(bytes, at - shift, encoded)) return { literal, offset: at - shift };
    }
  }
}

/** This hot loop is a function of its own, so that the JavaScript engine optimises it early and only once. */
function nextSample(view: DataView, from: number, step: number, isSample: Uint8Array): number {
  const last = view.byteLength - SAMPLE_BYTES;
  for (let at = from; at <= last; at += step) if (isSample[hashOf(view.getInt32(at, true))] === 1) return at;
  return -1;
}

function hashOf(sample: number): number {
  return Math.imul(sample, 0x1e3779b1) >>> (32 - HASH_BITS);
}

function matchesAt(bytes: Uint8Array, offset: number, literal: Uint8Array): boolean {
  if (offset + literal.length > bytes.length) return false;
  for (let at = 0; at < literal.length; at++) if (bytes[offset + at] !== literal[at]) return false;
  return true;
}
