import { append } from '../core/groups.js';
import type { Range, Rule, Scan } from './rule.js';
import { type Anchor, FOLDED, Hits, LONG_RUN, lookFor, RUN_BECOMES_LONG, sweep, WINDOW_BYTES } from './sweep.js';

interface Trigger extends Anchor {
  literal: string;
  rule: Rule;
}

/** The state of one run over a text. */
interface Pass {
  bytes: Buffer;
  scan: Scan;
  hits: Hits;
  /** The offset before which each rule need not be called again. */
  resume: Map<Rule, number>;
  /** The same for the rule for long runs. */
  resumeRuns: number;
}

/** Each block is swept with the end of the one before, to catch the grams and runs that cross the boundary. */
const BLOCK = WINDOW_BYTES - LONG_RUN;

/** A pool of buffers for hits. A rule may start a nested scan of data that it decodes, so each scan needs its own. */
const hitBuffers: Hits[] = [];

/** The two middle symbols of a gram, by which triggers are indexed. */
function middleOf(gram: number): number {
  return (gram >> 6) & 0xfff;
}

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
  readonly #triggers: (readonly Trigger[] | undefined)[];
  readonly #onLongRun: Rule['check'];

  /** Extends `base`, if given, without indexing its rules again. */
  constructor(rules: readonly Rule[], onLongRun: Rule['check'], base?: Prefilter) {
    this.#triggers = base ? base.#triggers.slice() : new Array(1 << 12).fill(undefined);
    this.#onLongRun = onLongRun;
    const added = new Map<number, Trigger[]>();
    for (const rule of rules) {
      for (const literal of rule.triggers) {
        const { gram, mask, back } = lookFor(literal);
        const trigger = { gram, mask, back, literal, rule };
        for (let middle = middleOf(gram); middle <= middleOf(gram | ~mask); middle++) append(added, middle, trigger);
      }
    }
    for (const [middle, triggers] of added)
      this.#triggers[middle] = this.#triggers[middle]?.concat(triggers) ?? triggers;
  }

  /** Calls the rules at each trigger in these ranges, which must be in order. */
  run(bytes: Buffer, ranges: readonly Range[], scan: Scan, stopped: () => boolean): void {
    const pass: Pass = { bytes, scan, hits: hitBuffers.pop() ?? new Hits(), resume: new Map(), resumeRuns: 0 };
    for (const { start, end } of ranges) {
      // The gram of a short trigger ends after it, and so may end after the text.
      const last = Math.min(bytes.length, end) + 2;
      for (let from = start; from < last && !stopped(); from += BLOCK)
        this.#block(pass, Math.max(start, from - LONG_RUN), from, Math.min(last, from + BLOCK));
    }
    hitBuffers.push(pass.hits);
  }

  /** Sweeps from `origin`, and acts on the hits between `from` and `to`. */
  #block(pass: Pass, origin: number, from: number, to: number): void {
    const { hits } = pass;
    sweep(pass.bytes, origin, to, hits);
    const { count, offsets, grams } = hits;
    for (let index = 0; index < count; index++) {
      const at = origin + (offsets[index] as number);
      const gram = grams[index] as number;
      if (at < from || at >= to) continue;
      if (gram !== RUN_BECOMES_LONG) this.#callRules(pass, at, gram);
      else if (at >= pass.resumeRuns) pass.resumeRuns = this.#onLongRun(pass.scan, at + 1 - LONG_RUN, '') ?? 0;
    }
  }

  #callRules({ bytes, scan, resume }: Pass, at: number, found: number): void {
    const triggers = this.#triggers[middleOf(found)];
    if (triggers === undefined) return;
    for (let index = 0; index < triggers.length; index++) {
      const trigger = triggers[index] as Trigger;
      if ((found & trigger.mask) !== trigger.gram) continue;
      const { literal, back, rule } = trigger;
      const start = at - back;
      if (!matchesAt(bytes, start, literal) || start < (resume.get(rule) ?? 0)) continue;
      const after = rule.check(scan, start, literal);
      if (after !== undefined) resume.set(rule, after);
    }
  }
}
