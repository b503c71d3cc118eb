import { isUtf8 } from 'node:buffer';
import { CATALOGUE } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { textOf } from '../core/text.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { formatOf, utf16ToUtf8 } from '../scrub/formats.js';
import { redactor, withLabels } from '../scrub/redactor.js';
import type { ScannedFile } from '../scrub/scan-tree.js';
import type { Span } from '../scrub/scanner.js';

export interface ScannedTree {
  tree: FileTree;
  /** One for each file, in order. */
  scans: readonly ScannedFile[];
}

export type Withheld = 'private' | 'unsure' | 'media' | 'container' | 'binary' | 'too large' | 'page full';

/** Masked text, or why there is none. */
export type Preview = { text: string; isCut: boolean } | { withheld: Withheld };

const LARGEST_FILE = 8 * MIB;
const LONGEST_PREVIEW = 256 * 1024;
const PAGE_BUDGET = 24 * MIB;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}|[\0-\x08\x0e-\x1f\x7f]/gu;

/** One preview for each file, in order. If the page cannot hold them all, what a reviewer needs most goes in first. */
export function previewsOf({ tree, scans }: ScannedTree): Preview[] {
  const files = tree.files.map((file, index) => ({ file, index, scan: scans[index] as ScannedFile }));
  const need = ({ file, scan }: (typeof files)[number]): number =>
    Number(scan.findings.length > 0 || file.executable || /^[^/]+$|\/SKILL\.md$/.test(file.path));
  const previews: Preview[] = [];
  let room = PAGE_BUDGET;
  for (const { file, index, scan } of files.sort(
    (a, b) => need(b) - need(a) || a.file.bytes.length - b.file.bytes.length,
  )) {
    const preview = room > 0 ? previewOf(file, scan) : { withheld: whyWithheld(file, scan) ?? 'page full' };
    if ('text' in preview) room -= preview.text.length;
    previews[index] = preview;
  }
  return previews;
}

/** The whole text is masked before any is cut, as half a secret is no longer recognised. */
export function previewOf(file: PackFile, scan: ScannedFile): Preview {
  const withheld = whyWithheld(file, scan);
  if (withheld) return { withheld };
  const format = formatOf(file.bytes);
  const text = textOf(format === 'utf-16le' || format === 'utf-16be' ? utf16ToUtf8(file.bytes, format) : file.bytes);
  const spans = redactor().spans(text, file.path);
  // An invisible character inside a secret hides it from the scanner, but not from a reader.
  const visible = text.replace(INVISIBLE, '');
  if (visible !== text && covered(redactor().spans(visible, file.path)) > covered(spans)) return { withheld: 'unsure' };
  return cut(withLabels(text, spans, (code) => `⟪masked ${code}⟫`).replaceAll('\r\n', '\n'));
}

export function cut(text: string): { text: string; isCut: boolean } {
  if (text.length <= LONGEST_PREVIEW) return { text, isCut: false };
  const lineEnd = text.lastIndexOf('\n', LONGEST_PREVIEW);
  return { text: text.slice(0, lineEnd > LONGEST_PREVIEW / 2 ? lineEnd : LONGEST_PREVIEW), isCut: true };
}

function whyWithheld({ path, bytes }: PackFile, { coverage, findings }: ScannedFile): Withheld | undefined {
  const kind = unwantedPart(path)?.kind;
  if (kind !== undefined && kind !== 'junk' && kind !== 'recipe') return 'private';
  if (coverage === 'document') return 'binary';
  if (coverage !== 'text') return coverage === 'unopened' ? 'container' : coverage;
  if (bytes.length > LARGEST_FILE) return 'too large';
  const leaks = findings.filter(({ code }) => CATALOGUE[code].leak);
  if (leaks.some(({ code }) => code === 'secret/too-many-findings')) return 'unsure';
  // The scrub read such a file in more than one way, and a mask can follow only one of them.
  return leaks.length > 0 && (bytes.includes(0) || !isUtf8(bytes)) ? 'unsure' : undefined;
}

function covered(spans: readonly Span[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}
