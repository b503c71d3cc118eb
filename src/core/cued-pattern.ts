import type { Span } from './markdown.js';
import { matchAt } from './text.js';

/** A global pattern that is quick to search for, and how many characters before it a full match may start. */
export type Cue = readonly [pattern: RegExp, lead: number];

export interface Searched {
  readonly text: string;
  /**
   * If `text` is costly to make, the text that it is made from. It must have every cue of `text` at the same offset.
   * `text` is then read only if there is a cue.
   */
  readonly original?: string | undefined;
}

/** Cues that are this close share a span, so that a text made of cues takes little memory. */
const LONGEST_JOINED_GAP = 32;

/**
 * A pattern that is tried only near its cues. Bun searches about 50 times faster for a pattern that starts with a
 * literal, or with one of two literals of four characters or more, than for one that may start in many ways.
 */
export class CuedPattern {
  readonly sticky: RegExp;
  readonly #cues: readonly Cue[];

  /** Every match of `sticky` must start within a match of a cue, or within that cue's lead. It must not be empty. */
  constructor(sticky: RegExp, cues: readonly Cue[]) {
    this.sticky = sticky;
    this.#cues = cues;
  }

  /** The matches that a global search would find. No offset is tried twice. */
  matchesIn(searched: Searched): RegExpExecArray[] {
    const matches: RegExpExecArray[] = [];
    let at = 0;
    for (const { start, end } of this.#spansToTry(searched.original ?? searched.text)) {
      const { text } = searched;
      for (at = Math.max(at, start); at < end; ) {
        const match = matchAt(this.sticky, text, at);
        if (match) matches.push(match);
        at = match ? this.sticky.lastIndex : at + 1;
      }
    }
    return matches;
  }

  #spansToTry(text: string): Span[] {
    const spans: Span[] = [];
    for (const { 0: cue, 1: lead } of this.#cues) {
      let last: Span | undefined;
      for (let found = matchAt(cue, text, 0); found !== null; found = matchAt(cue, text, found.index + 1)) {
        if (last === undefined || found.index > last.end + LONGEST_JOINED_GAP) {
          last = { start: found.index - lead, end: 0 };
          spans.push(last);
        }
        last.end = Math.max(last.end, cue.lastIndex);
      }
    }
    return spans.length > 1 ? spans.sort((a, b) => a.start - b.start) : spans;
  }
}
