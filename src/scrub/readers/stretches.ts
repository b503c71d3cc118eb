import { MIB } from '../../core/limits.js';
import type { Range } from '../rule.js';

// An escape or a line break can hide a secret from the scrub's rules, but decoding a whole file is slow. So a decoder
// reports each change as an edit, and only the text around the edits is decoded. Such a decoded part is a stretch.

/** Replaces a range of the source with its decoded text. In both strings, each character stands for one byte. */
export interface Edit extends Range {
  text: string;
}

/** Finds the first edit of its kind at or after an offset. */
export type Decoder = (text: string, from: number) => Edit | undefined;

/**
 * A stretch includes this much text on each side of its edits, for the rest of a long value and the context that rules
 * read.
 */
const CONTEXT = 4096;
/**
 * How many characters along its line an edit can affect a match. For example, an edit in a key's name can affect the
 * value after it.
 */
const REACH = 160;
/** The same distance across a line break. For example, a value may stand on the line below its key. */
const REACH_ACROSS = 40;
/**
 * Limits the size of a stretch, so that a file full of escapes does not fill the memory. A stretch that reaches the
 * limit overlaps the next one.
 */
const USUAL_LIMIT = { length: 8 * MIB, edits: 250_000 };
/** Base64 and hex can only be decoded whole, so inside them a stretch may grow to these larger limits. */
const LIMIT_IN_BASE64_OR_HEX = { length: 32 * MIB, edits: 500_000 };
/** A character that cannot be part of base64 or hex, even if that is wrapped over lines. */
const NOT_BASE64_OR_HEX = /[^\w+/=\r\n-]/;
const IN_BASE64_OR_HEX = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(!NOT_BASE64_OR_HEX.test(String.fromCharCode(byte))),
);

/**
 * Makes a decoder that searches for `lead`, which is fast, and then tries `sticky` there. `decode` gives the
 * replacement for a match, or undefined to skip it.
 */
export function decoder(
  lead: string,
  sticky: RegExp,
  decode: (found: string) => string | undefined = () => '',
): Decoder {
  return (text, from) => {
    for (let start = text.indexOf(lead, from); start !== -1; ) {
      sticky.lastIndex = start;
      const end = sticky.test(text) ? sticky.lastIndex : start;
      const decoded = end > start ? decode(text.slice(start, end)) : undefined;
      if (decoded !== undefined) return { start, end, text: decoded };
      start = text.indexOf(lead, Math.max(end, start + 1));
    }
    return undefined;
  };
}

/** Means that there are no more edits. It lies far beyond the end of any text, so it sorts last. */
const NO_EDIT: Edit = { start: 2 ** 30 - 1, end: 2 ** 30 - 1, text: '' };

/** The earliest edit of any decoder at or after `reached`. `pending` caches each decoder's next edit. */
function nextEdit(text: string, decoders: readonly Decoder[], pending: Edit[], reached: number): Edit {
  let first = NO_EDIT;
  for (let index = 0; index < pending.length; index++) {
    let edit = pending[index] as Edit;
    if (edit.start < reached) edit = pending[index] = (decoders[index] as Decoder)(text, reached) ?? NO_EDIT;
    if (edit.start < first.start) first = edit;
  }
  return first;
}

/** A binary search for the index of the last of these rising offsets that is at most `offset`, or -1. */
export function lastAtOrBefore(count: number, offsetAt: (index: number) => number, offset: number): number {
  let [low, high] = [-1, count - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (offsetAt(middle) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * Marks the bytes of a word, which are visible ASCII. A double quote (34) ends a word, so that a line of JSON without
 * spaces does not count as one word.
 */
const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(byte > 32 && byte !== 34 && byte < 127));

function nextBreak(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end === -1 ? text.length : end;
}

/** A decoded part of a text, which can map its offsets back to the source. */
export class Stretch {
  readonly text: string;
  /** Where the stretch ends in the source. */
  readonly sourceEnd: number;
  /** A limit on size ended the stretch in the middle of base64 or hex. */
  readonly #isCut: boolean;
  readonly #origin: number;
  readonly #edits: readonly Edit[];
  /** Where each edit's text starts in the stretch. */
  readonly #places: number[] = [];

  constructor(source: string, { start, end }: Range, edits: readonly Edit[], isCut: boolean) {
    let text = '';
    let copied = start;
    for (let index = 0; index < edits.length; index++) {
      const edit = edits[index] as Edit;
      text += source.slice(copied, edit.start);
      this.#places.push(text.length);
      text += edit.text;
      copied = edit.end;
    }
    this.text = text + source.slice(copied, end);
    this.sourceEnd = end;
    this.#isCut = isCut;
    this.#origin = start;
    this.#edits = edits;
  }

  /** Maps a range of the stretch to the source. The result never cuts an escape in two. */
  toSource({ start, end }: Range): Range {
    return { start: this.#sourceOf(start).start, end: this.#sourceOf(end - 1).end };
  }

  /** The range of the first edit in the source. */
  get firstEdit(): Range {
    return this.#edits[0] as Edit;
  }

  /**
   * Whether a size limit cut this range of base64 or hex short. Only a range that reaches the last edit can run into
   * the cut. One of at most an eighth of `CONTEXT` does not count, because it fits well inside the overlap with the
   * next stretch, which holds all of it.
   */
  cutsData({ start, end }: Range): boolean {
    return this.#isCut && end - start > CONTEXT / 8 && end >= (this.#places.at(-1) as number);
  }

  /** The edit that covers this offset of the source. */
  editAt(offset: number): Edit | undefined {
    const edits = this.#edits;
    const edit = edits[lastAtOrBefore(edits.length, (index) => (edits[index] as Edit).start, offset)];
    return edit && offset < edit.end ? edit : undefined;
  }

  /** Whether an edit lies in a range of the stretch, or just before it. */
  isEdited({ start, end }: Range): boolean {
    const index = this.#editBefore(end - 1);
    return index !== -1 && (this.#places[index] as number) + (this.#edits[index] as Edit).text.length >= start;
  }

  /** The ranges in which rules may find something that the source did not show: the whole words near each edit. */
  changedRanges(): Range[] {
    const { text } = this;
    const ranges: Range[] = [];
    let lineStart = 0;
    let lineEnd = -1;
    let previousEnd = 0;
    for (let index = 0; index < this.#places.length; index++) {
      const place = this.#places[index] as number;
      const after = place + (this.#edits[index] as Edit).text.length;
      if (place > lineEnd && place > 0) lineStart = text.lastIndexOf('\n', place - 1) + 1;
      if (after > lineEnd) lineEnd = nextBreak(text, after);
      let start = Math.max(previousEnd, Math.min(lineStart, place - REACH_ACROSS), place - REACH);
      let end = Math.max(previousEnd, Math.min(text.length, Math.max(lineEnd, after + REACH_ACROSS), after + REACH));
      while (start > previousEnd && IN_WORD[text.charCodeAt(start - 1)] === 1) start--;
      while (end < text.length && IN_WORD[text.charCodeAt(end)] === 1) end++;
      if (ranges.length > 0 && start <= previousEnd + 1) (ranges[ranges.length - 1] as Range).end = end;
      else ranges.push({ start, end });
      previousEnd = end;
    }
    return ranges;
  }

  #editBefore(offset: number): number {
    return lastAtOrBefore(this.#places.length, (index) => this.#places[index] as number, offset);
  }

  #sourceOf(offset: number): Range {
    const index = this.#editBefore(offset);
    const edit = this.#edits[index];
    // This is negative inside the text of the edit. With no earlier edit, it counts from the start of the stretch.
    const distanceAfterEdit = edit ? offset - (this.#places[index] as number) - edit.text.length : offset;
    if (edit && distanceAfterEdit < 0) return edit;
    const start = (edit?.end ?? this.#origin) + distanceAfterEdit;
    return { start, end: start + 1 };
  }
}

/**
 * Decodes only the parts of a text in which a decoder finds something. Edits that lie close together form one stretch.
 * It stops when `visit` returns false.
 */
export function forEachStretch(text: string, decoders: readonly Decoder[], visit: (stretch: Stretch) => boolean): void {
  const pending: Edit[] = [];
  for (let index = 0; index < decoders.length; index++) pending.push((decoders[index] as Decoder)(text, 0) ?? NO_EDIT);
  let group: Edit[] = [];
  let previousEnd = 0;
  for (let edit = nextEdit(text, decoders, pending, 0); edit !== NO_EDIT; ) {
    edit = fillGroup(text, decoders, pending, group, edit);
    const reached = (group.at(-1) as Edit).end;
    const isCut = isBase64OrHexUpTo(text, reached, edit);
    const range = withContext(
      text,
      { start: (group[0] as Edit).start, end: reached },
      { start: previousEnd, end: edit.start },
    );
    if (!visit(new Stretch(text, range, group, isCut))) return;
    previousEnd = reached;
    // If the group ended because it was full, its last edits also start the next group, so that every value is whole in
    // one of them.
    group = edit.start - reached > 2 * CONTEXT ? [] : group.filter((each) => each.start > reached - CONTEXT);
  }
}

/** Adds edits to the group, starting with `first`. Returns the first edit that is too far away or does not fit. */
function fillGroup(text: string, decoders: readonly Decoder[], pending: Edit[], group: Edit[], first: Edit): Edit {
  for (let edit = first; ; ) {
    const reached = edit.end;
    group.push(edit);
    edit = nextEdit(text, decoders, pending, reached);
    const mayEnd = edit.start - reached > 2 * CONTEXT || isFull(group, USUAL_LIMIT);
    if (mayEnd && (isFull(group, LIMIT_IN_BASE64_OR_HEX) || !isBase64OrHexUpTo(text, reached, edit))) return edit;
  }
}

function isFull(group: readonly Edit[], { length, edits }: typeof USUAL_LIMIT): boolean {
  return group.length >= edits || (group.at(-1) as Edit).end - (group[0] as Edit).start > length;
}

/** Whether there is nothing but base64 or hex from an offset to the end of an edit. */
function isBase64OrHexUpTo(text: string, from: number, edit: Edit): boolean {
  return (
    edit !== NO_EDIT && !NOT_BASE64_OR_HEX.test(text.slice(from, edit.start)) && !NOT_BASE64_OR_HEX.test(edit.text)
  );
}

/**
 * Extends a range by `CONTEXT` on both sides. If base64 or hex runs on beyond that, the range follows it as far as
 * `room` allows.
 */
function withContext(text: string, edited: Range, room: Range): Range {
  let { start, end } = edited;
  const last = Math.min(room.end, text.length);
  while (start > room.start && IN_BASE64_OR_HEX[text.charCodeAt(start - 1)] === 1) start--;
  while (end < last && IN_BASE64_OR_HEX[text.charCodeAt(end)] === 1) end++;
  return { start: Math.max(0, Math.min(start, edited.start - CONTEXT)), end: Math.max(end, edited.end + CONTEXT) };
}
