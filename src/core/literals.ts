import { append } from './groups.js';

export interface Occurrence {
  literal: string;
  offset: number;
}

interface Sample {
  literal: string;
  /** The offset of the three sampled bytes within the literal. */
  shift: number;
}

const SAMPLE_BYTES = 3;

/**
 * Searches bytes for a few ASCII strings, without decoding and several times faster than a regular expression. It looks
 * at three bytes, then skips ahead by a step that is too short to jump over any of the strings. The longer the shortest
 * string is, the longer the step and the faster the search.
 */
export class Literals {
  readonly #step: number;
  readonly #samples = new Map<number, Sample[]>();
  readonly #isSample = new Uint8Array(1 << 16);

  constructor(literals: readonly string[]) {
    this.#step = Math.min(...literals.map(({ length }) => length)) - SAMPLE_BYTES + 1;
    if (this.#step < 1) throw new RangeError('a literal is too short to sample');
    // The largest shift comes first, because it gives the match that starts earliest.
    for (let shift = this.#step - 1; shift >= 0; shift--) {
      for (const literal of new Set(literals)) {
        const hash = hashAt(Buffer.from(literal), shift);
        this.#isSample[hash] = 1;
        append(this.#samples, hash, { literal, shift });
      }
    }
  }

  /** Every match in order, without overlaps. */
  *findAll(bytes: Uint8Array): Generator<Occurrence> {
    for (let found = this.find(bytes); found; found = this.find(bytes, found.offset + found.literal.length))
      yield found;
  }

  /** The first match that starts at `from` or later. */
  find(bytes: Uint8Array, from = 0): Occurrence | undefined {
    const step = this.#step;
    for (let at = from + step - 1; ; at += step) {
      at = nextSample(bytes, at, step, this.#isSample);
      if (at === -1) return undefined;
      for (const { literal, shift } of this.#samples.get(hashAt(bytes, at)) as Sample[])
        if (matchesAt(bytes, at - shift, literal)) return { literal, offset: at - shift };
    }
  }
}

/** This hot loop is a function of its own, so that the JavaScript engine optimises it early and only once. */
function nextSample(bytes: Uint8Array, from: number, step: number, isSample: Uint8Array): number {
  const last = bytes.length - SAMPLE_BYTES;
  for (let at = from; at <= last; at += step) if (isSample[hashAt(bytes, at)] === 1) return at;
  return -1;
}

function hashAt(bytes: Uint8Array, at: number): number {
  return (((bytes[at] as number) << 10) ^ ((bytes[at + 1] as number) << 5) ^ (bytes[at + 2] as number)) & 0xffff;
}

function matchesAt(bytes: Uint8Array, offset: number, literal: string): boolean {
  if (offset + literal.length > bytes.length) return false;
  for (let at = 0; at < literal.length; at++) if (bytes[offset + at] !== literal.charCodeAt(at)) return false;
  return true;
}
