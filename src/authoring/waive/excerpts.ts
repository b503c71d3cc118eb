import { isUtf8 } from 'node:buffer';
import { CATALOGUE, type Code, digestOf, placeText, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { memoized } from '../../core/memoized.js';
import { placed } from '../../core/paths.js';
import { decodeText, plural } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { ContentScan } from '../../scrub/content.js';
import { createEngine, type Engine } from '../../scrub/engine.js';
import type { Leak } from '../../scrub/leak.js';
import { Quota } from '../../scrub/quota.js';
import { isSecretOrListed, redactor } from '../../scrub/redactor.js';
import { leaksInName, type Span } from '../../scrub/scanner.js';
import { topicOf } from '../../scrub/topics.js';
import type { OpenQuestion } from './select.js';

// This is the only code that shows the values that the scrub found. Its output must go only to the author's terminal.

/** One value of a question, and the first place that holds it. */
export interface Excerpt {
  /** The value, if it is an identity that can be put on the private list. */
  term: string | undefined;
  lines: string[];
}

const LONGEST_TERM = 200;
const LONGEST_SHOWN = 400;
/** The number of characters of the line that are shown on each side of the value. */
const AROUND = 50;
/** No part of a secret shorter than this is shown, because even its start would give too much away. */
const SHORT_SECRET = 12;

/**
 * Shows the author each value that a question asks about, with the line that holds it. Secrets are mostly masked. The
 * excerpts are lazy, because most values of a large question are never shown.
 */
export function excerptsOf({ part, open }: OpenQuestion): (() => Excerpt)[] {
  const { tree, context } = part.target;
  const engine = createEngine(context);
  const read = memoized((path) => {
    const file = tree.get(path);
    return file && readFile(file, engine);
  });
  return [...groupBy(open, ({ found }) => found.digest).values()].map((same) => () => {
    const findings = same.map(({ found }) => found);
    // A generated file, such as the manifest, has no source to show.
    const found = findings.find(({ path }) => tree.get(path)) ?? (findings[0] as RawFinding);
    const file = read(found.path);
    const { leak } = CATALOGUE[found.code];
    const { value, inside = [] } = (leak && file?.values.get(found.digest ?? '')) ?? {};
    const place = placeText(placed(part.within, found.path), found.line);
    const others = same.length > 1 ? `, and ${plural(same.length - 1, 'more place')}` : '';
    const where = `      ${redactor().maskSecrets(place)}${others}`;
    const line = file?.lineAt(found, value?.length ?? 0) ?? redactor().mask(found.message);
    if (value !== undefined && inside.length > 0) {
      const heading = `  ${inPart(value)}, with encoded data that holds:`;
      return { term: undefined, lines: [heading, ...decodedLines(inside), where] };
    }
    const title = value === undefined ? redactor().mask(found.message) : shownValue(found.code, value);
    const isTerm = leak === 'identity' && value !== undefined && title === value && value.length <= LONGEST_TERM;
    return { term: isTerm ? value : undefined, lines: [`  ${title}`, `${where}${line === title ? '' : `: ${line}`}`] };
  });
}

function shownValue(code: Code, value: string): string {
  return CATALOGUE[code].leak === 'identity' ? inFull(value) : inPart(value);
}

function decodedLines(inside: NonNullable<Leak['inside']>): string[] {
  const values = new Map(inside.filter(({ code }) => topicOf(code, '', '')).map(({ code, plain }) => [plain, code]));
  return [...values].map(([plain = '', code]) => `    ${shownValue(code, Buffer.from(plain, 'latin1').toString())}`);
}

/** Shows an identity in full, except for any secret or private term inside it, such as a token in a link. */
function inFull(value: string): string {
  const text = redactor().maskSecrets(value).replace(/\s+/g, ' ').trim();
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
}

function inPart(value: string): string {
  const characters = [...value];
  if (characters.length < SHORT_SECRET) return '*** (too short to show any of it)';
  const start = characters.slice(0, Math.min(4, Math.floor(characters.length / 6))).join('');
  return `${start}*** (${plural(characters.length, 'character')})`;
}

interface ReadFile {
  /** The found values, keyed by digest. */
  values: Map<string, { value: string; inside?: Leak['inside'] }>;
  /** The text around a finding in its line, with every secret and private term masked. */
  lineAt(found: RawFinding, length: number): string | undefined;
}

/** Scans the file again to get the values, because a finding only keeps a digest. */
function readFile(file: PackFile, engine: Engine): ReadFile {
  const { path, bytes } = file;
  const scan = new ContentScan(engine, bytes.length, new Quota(Number.POSITIVE_INFINITY));
  const inName = leaksInName(scan, path);
  const { leaks } = scan.read(bytes, path);
  // For a file of notes about a person, the finding's value is the whole file.
  const found: Pick<Leak, 'value' | 'waivedAs' | 'inside'>[] = [{ value: bytes }, ...inName, ...leaks];
  const texts = found.filter(({ value }) => isUtf8(value));
  const values = new Map(
    texts.map(({ value, waivedAs = value, inside }) => [digestOf(waivedAs), { value: value.toString(), inside }]),
  );
  const shown = memoized(() => shownText(file, leaks));
  return {
    values,
    lineAt({ line, column }, length) {
      const view = line === null ? undefined : shown('');
      const start = view?.starts[(line ?? 0) - 1];
      if (view === undefined || start === undefined) return undefined;
      const at = start + (column ?? 1) - 1;
      const end = view.starts[line ?? 0] ?? view.text.length;
      return maskedPart(
        view,
        Math.max(start, at - AROUND),
        Math.min(end, at + Math.min(length, LONGEST_TERM) + AROUND),
        [start, end],
      );
    },
  };
}

interface ShownText {
  text: string;
  /** The offset at which each line starts. */
  starts: number[];
  hidden: Pick<Span, 'start' | 'end'>[];
}

function shownText(file: PackFile, leaks: readonly Leak[]): ShownText | undefined {
  const current = redactor();
  current.prepareToShow([file]);
  if (!current.complete) return undefined;
  const text = decodeText(file.bytes);
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const scanned = leaks.flatMap(({ code, line, column = 1, value }) => {
    const start = (starts[(line ?? 0) - 1] ?? Number.NaN) + column - 1;
    return line ? { code, start, end: start + value.toString().length } : [];
  });
  return { text, starts, hidden: [...current.spans(text, file.path), ...scanned].filter(isSecretOrListed) };
}

function maskedPart({ text, hidden }: ShownText, from: number, to: number, [start, end]: [number, number]): string {
  const characters = text.slice(from, to).split('');
  for (const span of hidden) characters.fill('\0', Math.max(0, span.start - from), Math.max(0, span.end - from));
  const part = characters.join('').replace(/\0+/g, '***').trim();
  return `${from > start ? '...' : ''}${part}${text.slice(to, end).trim() === '' ? '' : '...'}`;
}
