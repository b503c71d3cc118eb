import { memoizedFor } from '../../core/memoized.js';

/** Markup as a string or in UTF-8. The previews of files are in UTF-8 already, and are written without another copy. */
export type Piece = string | Uint8Array;

/** Markup that this tool wrote, and that is safe to put in the page. Every other value is escaped. */
export class Html {
  constructor(readonly pieces: readonly Piece[]) {}
}

export type Part = Html | string | number | false | null | undefined | readonly Part[];

// A single joiner or variation selector (`ORDINARY`) is left alone, because emoji and several writing systems need
// them.
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\p{Default_Ignorable_Code_Point}]+/gu;
const ORDINARY = /^(?:\ufe0f?\u200d|\u200c|\ufe0e|\ufe0f)$/u;

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
/** A character of HTML's syntax, or a run that may hold invisible ones. Only such runs need the slower `INVISIBLE`. */
const SPECIAL = /[&<>"]|[^\t\n -~]+/g;

function named(invisible: string): string {
  if (ORDINARY.test(invisible)) return invisible;
  const points = [...invisible].map((character) => character.codePointAt(0) ?? 0);
  if (points.length > 3) return `⟪${points.length} hidden characters⟫`;
  return points.map((point) => `⟪U+${point.toString(16).toUpperCase().padStart(4, '0')}⟫`).join('');
}

/**
 * Makes a text safe to put in an element or in a double-quoted attribute. A character that would hide or reorder text
 * becomes a visible label, such as ⟪U+202E⟫. It is one replacement, because each would copy the whole text.
 */
export function escaped(text: string): string {
  return text.replace(SPECIAL, (found) => ENTITIES[found] ?? found.replace(INVISIBLE, named));
}

/** Adjacent strings are joined, so that the page is written in few pieces. */
function addPiece(pieces: Piece[], piece: Piece): void {
  const last = pieces.at(-1);
  if (typeof last === 'string' && typeof piece === 'string') pieces[pieces.length - 1] = last + piece;
  else pieces.push(piece);
}

function addPart(pieces: Piece[], part: Part): void {
  if (part instanceof Html) for (const piece of part.pieces) addPiece(pieces, piece);
  else if (Array.isArray(part)) for (const each of part) addPart(pieces, each);
  else if (part !== false && part !== null && part !== undefined) addPiece(pieces, escaped(String(part)));
}

const unindented = memoizedFor((strings: TemplateStringsArray) =>
  strings.map((literal) => literal.replace(/\n\s+/g, '\n')),
);

/**
 * A template tag that escapes its values, so that they are safe as text and inside double-quoted attributes. It also
 * removes the template's indentation.
 */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  const literals = unindented(strings);
  const pieces: Piece[] = [];
  for (let index = 0; index < literals.length; index++) {
    addPiece(pieces, literals[index] as string);
    addPart(pieces, parts[index]);
  }
  return new Html(pieces);
}

export type Tone = 'good' | 'error' | 'question' | 'pending' | 'warning' | 'note' | 'answered' | 'waived' | 'plain';

export const CHANGE_TONES = { added: 'good', removed: 'error', changed: 'note' } as const;

export function badge(tone: Tone, label: Part): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

/** A list of labels and values. Rows with no value are left out. */
export function facts(rows: Readonly<Record<string, Part>>): Html {
  const given = Object.entries(rows).filter(([, value]) => value);
  return html`<dl class="facts">${given.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** A list that shows its first few items, and folds the rest away. */
export function shortList(items: readonly Html[], shown: number, className = ''): Html {
  const list = (some: readonly Html[]): Html =>
    html`<ul class="rows ${className}">${some.map((item) => html`<li>${item}</li>`)}</ul>`;
  if (items.length <= shown + 2) return list(items);
  return html`${list(items.slice(0, shown))}<details class="more"><summary>${items.length - shown} more</summary>${list(items.slice(shown))}</details>`;
}

export function listCard(title: string, items: readonly Html[], shown = 5): Html | false {
  return (
    items.length > 0 &&
    html`<div class="card"><h3>${title} <span class="quiet">${items.length}</span></h3>${shortList(items, shown)}</div>`
  );
}
