import type { ReviewedFile } from '../gather.js';

/** Markup that is ours. Anything else that goes into the page is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Part = Html | string | number | false | null | undefined | readonly Part[];

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
// Joiners and variation selectors belong to emoji and to several scripts, so one alone is left as it is.
const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\p{Default_Ignorable_Code_Point}]+/gu;
const ORDINARY = /^(?:\ufe0f?\u200d|\u200c|\ufe0e|\ufe0f)$/u;

/** Characters that would hide or reorder text are shown by name. */
export function revealed(text: string): string {
  return text.replace(UNSEEN, (run) => {
    if (ORDINARY.test(run)) return run;
    const points = [...run].map((character) => character.codePointAt(0) ?? 0);
    if (points.length > 3) return `⟪${points.length} hidden characters⟫`;
    return points.map((point) => `⟪U+${point.toString(16).toUpperCase().padStart(4, '0')}⟫`).join('');
  });
}

function render(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (Array.isArray(part)) return part.map(render).join('');
  if (part === false || part === null || part === undefined) return '';
  return revealed(String(part)).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
}

/** Values are safe as text and inside double-quoted attributes. The template's own indentation is dropped. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(strings.map((literal, index) => literal.replace(/\n\s+/g, '\n') + render(parts[index])).join(''));
}

type Tone = 'good' | 'error' | 'warning' | 'note' | 'waived' | 'plain';

export function badge(tone: Tone, label: Part): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

/** Rows with no value are left out. */
export function facts(rows: Readonly<Record<string, Part>>): Html {
  const given = Object.entries(rows).filter(([, value]) => value);
  return html`<dl class="facts">${given.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** The first few items, with the rest a click away. */
export function shortList(items: readonly Html[], shown: number, className = ''): Html {
  const list = (some: readonly Html[]): Html =>
    html`<ul class="rows ${className}">${some.map((item) => html`<li>${item}</li>`)}</ul>`;
  if (items.length <= shown + 2) return list(items);
  return html`${list(items.slice(0, shown))}<details class="more"><summary>${items.length - shown} more</summary>${list(items.slice(shown))}</details>`;
}

/** Names a path, as a link to its preview if it is a file of the archive. */
export type FileLink = (path: string, options?: { line?: number | null; label?: string }) => Html;

export function fileLinks(files: readonly ReviewedFile[]): FileLink {
  const indexes = new Map(files.map(({ path }, index) => [path, index]));
  return (path, { line, label = line ? `${path}:${line}` : path } = {}) => {
    const index = indexes.get(path);
    if (index === undefined) return html`<span class="path">${label}</span>`;
    return html`<a class="path" href="#f${index}"${line ? html` data-line="${line}"` : ''}>${label}</a>`;
  };
}
