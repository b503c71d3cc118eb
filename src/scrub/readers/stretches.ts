import type { Range } from '../rule.js';

/** What a reader gets in place of a range of the text. Both are one character for each byte. */
export interface Edit extends Range {
  text: string;
}

/** Finds the first edit of its kind at or after an offset. */
export type Decoder = (text: string, from: number) => Edit | undefined;

/** A stretch carries this much along on both sides: the rest of a long value, and what rules read around it. */
const CONTEXT = 4096;
/** How far along its line an edit can matter: a key's name before it, or its value after. */
const REACH = 160;
/** How far it can matter across a line break: the rest of a name, or the key above a value. */
const REACH_ACROSS = 40;
/** Bounds the memory of a file that is escapes from end to end. Such stretches overlap by their context. */
const LONGEST_STRETCH = 8 * 1024 * 1024;
const MOST_EDITS = 500_000;

/** A decoder for what starts with `lead`, which is quick to search for. `decode` may decline a match. */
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

/** Lies far past the end of any text. */
const NO_EDIT: Edit = { start: 2 ** 30 - 1, end: 2 ** 30 - 1, text: '' };

/** The next edit of any decoder, from the one that each has pending. It overlaps none before it. */
function nextEdit(text: string, decoders: readonly Decoder[], pending: Edit[], reached: number): Edit {
  let first = NO_EDIT;
  for (let index = 0; index < pending.length; index++) {
    let edit = pending[index] as Edit;
    if (edit.start < reached) edit = pending[index] = (decoders[index] as Decoder)(text, reached) ?? NO_EDIT;
    if (edit.start < first.start) first = edit;
  }
  return first;
}

/** The index of the last of these rising offsets that is at most `offset`, or -1. */
export function lastAtOrBefore(count: number, offsetAt: (index: number) => number, offset: number): number {
  let [low, high] = [-1, count - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (offsetAt(middle) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(byte > 32 && byte !== 34 && byte < 127));

function nextBreak(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end === -1 ? text.length : end;
}

/** A part of a text as its reader gets it, with the way back to the source. */
export class Stretch {
  readonly text: string;
  /** Where it ends in the source. */
  readonly sourceEnd: number;
  readonly #origin: number;
  readonly #edits: readonly Edit[];
  /** Where each edit's text starts in the stretch. */
  readonly #places: number[] = [];

  constructor(source: string, { start, end }: Range, edits: readonly Edit[]) {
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
    this.#origin = start;
    this.#edits = edits;
  }

  /** The source's range for one of the stretch. It never cuts an escape in two. */
  toSource({ start, end }: Range): Range {
    return { start: this.#sourceOf(start).start, end: this.#sourceOf(end - 1).end };
  }

  /** The edit that holds this offset of the source. */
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

  /** The ranges in which rules may see something that the source did not show: whole words near an edit. */
  changedRanges(): Range[] {
    const { text } = this;
    const ranges: Range[] = [];
    let lineStart = 0;
    let lineEnd = -1;
    let floor = 0;
    for (let index = 0; index < this.#places.length; index++) {
      const place = this.#places[index] as number;
      const after = place + (this.#edits[index] as Edit).text.length;
      if (place > lineEnd && place > 0) lineStart = text.lastIndexOf('\n', place - 1) + 1;
      if (after > lineEnd) lineEnd = nextBreak(text, after);
      let start = Math.max(floor, Math.min(lineStart, place - REACH_ACROSS), place - REACH);
      let end = Math.max(floor, Math.min(text.length, Math.max(lineEnd, after + REACH_ACROSS), after + REACH));
      while (start > floor && IN_WORD[text.charCodeAt(start - 1)] === 1) start--;
      while (end < text.length && IN_WORD[text.charCodeAt(end)] === 1) end++;
      if (ranges.length > 0 && start <= floor + 1) (ranges[ranges.length - 1] as Range).end = end;
      else ranges.push({ start, end });
      floor = end;
    }
    return ranges;
  }

  #editBefore(offset: number): number {
    return lastAtOrBefore(this.#places.length, (index) => this.#places[index] as number, offset);
  }

  #sourceOf(offset: number): Range {
    const index = this.#editBefore(offset);
    const edit = this.#edits[index];
    const past = edit ? offset - (this.#places[index] as number) - edit.text.length : offset;
    if (edit && past < 0) return edit;
    const start = (edit?.end ?? this.#origin) + past;
    return { start, end: start + 1 };
  }
}

/**
 * Decodes only the parts of a text in which a decoder finds something, each with the edits that lie close together. It
 * stops when `visit` returns false.
 */
export function forEachStretch(text: string, decoders: readonly Decoder[], visit: (stretch: Stretch) => boolean): void {
  const pending: Edit[] = [];
  for (let index = 0; index < decoders.length; index++) pending.push((decoders[index] as Decoder)(text, 0) ?? NO_EDIT);
  let group: Edit[] = [];
  for (let edit = nextEdit(text, decoders, pending, 0); edit !== NO_EDIT; ) {
    edit = fillGroup(text, decoders, pending, group, edit);
    const start = Math.max(0, (group[0] as Edit).start - CONTEXT);
    const reached = (group.at(-1) as Edit).end;
    if (!visit(new Stretch(text, { start, end: reached + CONTEXT }, group))) return;
    // A full group's last edits start the next one too, so that no value is cut in both.
    group = edit.start - reached > 2 * CONTEXT ? [] : group.filter((each) => each.start > reached - CONTEXT);
  }
}

/** Adds edits from the first on, and returns the one that lies too far off or finds no room. */
function fillGroup(text: string, decoders: readonly Decoder[], pending: Edit[], group: Edit[], first: Edit): Edit {
  for (let edit = first; ; ) {
    const reached = edit.end;
    const isFull = group.push(edit) >= MOST_EDITS || reached - (group[0] as Edit).start > LONGEST_STRETCH;
    edit = nextEdit(text, decoders, pending, reached);
    if (isFull || edit.start - reached > 2 * CONTEXT) return edit;
  }
}
