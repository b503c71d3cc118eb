import { append } from './groups.js';

export interface Occurrence {
  literal: string;
  offset: number;
}

interface Sample {
  literal: string;
  /** Where in the literal the three bytes lie. */
  shift: number;
}

const SAMPLE_BYTES = 3;

/**
 * Finds a few ASCII literals in bytes, several times faster than a pattern and without decoding. It samples three bytes
 * at steps so short that no literal fits between them. So the longer the shortest one is, the quicker it goes.
 */
export class Literals {
  readonly #step: number;
  readonly #samples = new Map<number, Sample[]>();
  readonly #isSample = new Uint8Array(1 << 16);

  constructor(literals: readonly string[]) {
    this.#step = Math.min(...literals.map(({ length }) => length)) - SAMPLE_BYTES + 1;
    if (this.#step < 1) throw new RangeError('a literal is too short to sample');
    // The largest shift comes first, since its literal starts first.
    for (let shift = this.#step - 1; shift >= 0; shift--) {
      for (const literal of new Set(literals)) {
        const hash = hashAt(Buffer.from(literal), shift);
        this.#isSample[hash] = 1;
        append(this.#samples, hash, { literal, shift });
      }
    }
  }

  /** In order, without overlaps. */
  *findAll(bytes: Uint8Array): Generator<Occurrence> {
    for (let found = this.find(bytes); found; found = this.find(bytes, found.offset + found.literal.length))
      yield found;
  }

  /** The first that starts at `from` or later. */
  find(bytes: Uint8Array, from = 0): Occurrence | undefined {
    const step = this.#step;
    for (let at = from + step - 1; ; at += step) {
      at = nextSample(bytes, at, step, this.#isSample);
      if (at === -1) return undefined;
      for (const { literal, shift } of this.#samples.get(hashAt(bytes, at)) as Sample[])
        if (standsAt(bytes, at - shift, literal)) return { literal, offset: at - shift };
    }
  }
}

/** The hot loop stands alone, so that it is optimised early and once. */
function nextSample(bytes: Uint8Array, from: number, step: number, isSample: Uint8Array): number {
  const last = bytes.length - SAMPLE_BYTES;
  for (let at = from; at <= last; at += step) if (isSample[hashAt(bytes, at)] === 1) return at;
  return -1;
}

function hashAt(bytes: Uint8Array, at: number): number {
  return (((bytes[at] as number) << 10) ^ ((bytes[at + 1] as number) << 5) ^ (bytes[at + 2] as number)) & 0xffff;
}

function standsAt(bytes: Uint8Array, offset: number, literal: string): boolean {
  if (offset + literal.length > bytes.length) return false;
  for (let at = 0; at < literal.length; at++) if (bytes[offset + at] !== literal.charCodeAt(at)) return false;
  return true;
}
