import { isUtf8 } from 'node:buffer';
import { areaOf, CATALOGUE, type Code, type Finding } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import { MIB } from '../core/limits.js';
import { textOf } from '../core/text.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { isScript } from '../hermes/behaviour/code.js';
import type { VerifyResult } from '../release/verify/verify.js';
import { formatOf, utf16ToUtf8 } from '../scrub/formats.js';
import { redactor, withLabels } from '../scrub/redactor.js';
import type { ScannedFile } from '../scrub/scan-tree.js';
import type { Span } from '../scrub/scanner.js';
import { cutAt, keptRanges, lineStarts, type Place, type Range, sentenceAt } from './excerpts.js';

export interface ScannedTree {
  tree: FileTree;
  /** One for each file, in order. */
  scans: readonly ScannedFile[];
}

export type Withheld = 'private' | 'unsure' | 'media' | 'container' | 'binary' | 'too large' | 'page full';

/** Masked text, and where in its file it starts. */
export interface Excerpt {
  line: number;
  column: number;
  text: string;
}

/** The parts of a file that are shown and the words that its licence findings point at, or why nothing is shown. */
export type Preview = { parts: Excerpt[]; quotes: Excerpt[]; isCut: boolean } | { withheld: Withheld };

const LARGEST_FILE = 8 * MIB;
const PAGE_BUDGET = 24 * MIB;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\0-\x08\x0e-\x1f\x7f]/gu;
/** The selector that ends an emoji before a space splits no word. */
const SPLITS_A_WORD = new RegExp(`${INVISIBLE.source}(?<!\\p{Extended_Pictographic}\\ufe0f(?=\\s))`, 'u');

/** One preview for each file, in order. If the page cannot hold them all, what a reviewer needs most goes in first. */
export function previewsOf({ tree, scans }: ScannedTree, { findings, waived, behaviour }: VerifyResult): Preview[] {
  const findingsAt = groupBy([...findings, ...waived], ({ path }) => path);
  const behaviourAt = groupBy(behaviour, ({ path }) => path);
  const files = tree.files.map((file, index) => {
    const found = findingsAt.get(file.path) ?? [];
    const isNeeded = found.length > 0 || isScript(file) || /^[^/]+$|\/SKILL\.md$/.test(file.path);
    return { file, index, found, need: Number(isNeeded) };
  });
  const previews: Preview[] = [];
  let room = PAGE_BUDGET;
  files.sort((a, b) => b.need - a.need || a.file.bytes.length - b.file.bytes.length);
  for (const { file, index, found } of files) {
    const scan = scans[index] as ScannedFile;
    const noRoom = file.bytes.length > LARGEST_FILE ? 'too large' : room > 0 ? undefined : 'page full';
    const withheld = whyWithheld(file, scan) ?? (found.some(({ line }) => line !== null) ? undefined : noRoom);
    const facts = (behaviourAt.get(file.path) ?? []).map(({ line }) => ({ line, column: null }));
    const preview = withheld ? { withheld } : previewOf(file, scan, found, facts, room > 0);
    if ('parts' in preview) room -= preview.parts.reduce((sum, { text }) => sum + text.length, 0);
    previews[index] = preview;
  }
  return previews;
}

/** Whether a file may hold a secret that a mask would miss. */
export function isUnsafeToShow(file: PackFile, scan: ScannedFile): boolean {
  const withheld = whyWithheld(file, scan);
  if (withheld) return withheld === 'unsure' || withheld === 'private';
  const text = decoded(file);
  return SPLITS_A_WORD.test(text) && spansOf(text, file.path) === undefined;
}

function decoded({ bytes }: PackFile): string {
  const format = formatOf(bytes);
  return textOf(format === 'utf-16le' || format === 'utf-16be' ? utf16ToUtf8(bytes, format) : bytes);
}

/** Undefined where an invisible character inside a secret hides it from the scanner, but not from a reader. */
function spansOf(text: string, path: string): Span[] | undefined {
  const spans = redactor().spans(text, path);
  const hidesMore =
    SPLITS_A_WORD.test(text) && covered(redactor().spans(text.replace(INVISIBLE, ''), path)) > covered(spans);
  return hidesMore ? undefined : spans;
}

/** Secrets are found in the whole text before any is cut, as half a secret is no longer recognised. */
function previewOf(file: PackFile, scan: ScannedFile, found: Finding[], facts: Place[], hasRoom: boolean): Preview {
  const text = decoded(file);
  const spans = spansOf(text, file.path);
  if (spans === undefined) return { withheld: 'unsure' };
  const reported = new Set(scan.findings.map(({ code }) => code));
  const label = (code: Code): string => (reported.has(code) ? `⟪masked ${code}⟫` : '⟪masked as a precaution⟫');
  const excerpt = ({ start, end, line, column }: Range): Excerpt => {
    const within = spans
      .filter((span) => span.end > start && span.start < end)
      .map((span) => ({ ...span, start: Math.max(0, span.start - start), end: span.end - start }));
    return { line, column, text: withLabels(text.slice(start, end), within, label).replaceAll('\r\n', '\n') };
  };
  const starts = lineStarts(text);
  const places = [...found, ...facts].filter(({ line }) => line !== null);
  const ranges = keptRanges(text, starts, hasRoom ? cutAt(text, starts) : 0, places);
  const terms = found.filter(({ code, column }) => areaOf(code) === 'license' && column !== null);
  return {
    parts: ranges.map(excerpt),
    quotes: terms.map((place) => excerpt(sentenceAt(text, starts, place))),
    isCut: (ranges.at(-1)?.end ?? 0) < text.length,
  };
}

function whyWithheld({ path, bytes }: PackFile, { coverage, findings }: ScannedFile): Withheld | undefined {
  const kind = unwantedPart(path)?.kind;
  if (kind !== undefined && kind !== 'junk' && kind !== 'recipe') return 'private';
  if (coverage === 'document') return 'binary';
  if (coverage !== 'text') return coverage === 'unopened' ? 'container' : coverage;
  const leaks = findings.filter(({ code }) => CATALOGUE[code].leak);
  if (leaks.some(({ code }) => code === 'secret/too-many-findings')) return 'unsure';
  // The scrub read such a file in more than one way, and a mask can follow only one of them.
  return leaks.length > 0 && (bytes.includes(0) || !isUtf8(bytes)) ? 'unsure' : undefined;
}

function covered(spans: readonly Span[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}
