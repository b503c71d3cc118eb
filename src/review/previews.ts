import { isUtf8 } from 'node:buffer';
import { areaOf, CATALOGUE, type Finding, placeText } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import { MIB } from '../core/limits.js';
import { lineage } from '../core/paths.js';
import { locator } from '../core/text.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { isScript } from '../hermes/behaviour/code.js';
import { startJob } from '../host/pool.js';
import type { VerifyResult } from '../release/verify/verify.js';
import { redactor, withLabels } from '../scrub/redactor.js';
import type { ScannedFile } from '../scrub/scan-tree.js';
import type { Span } from '../scrub/scanner.js';
import { cutAt, keptRanges, LONGEST_PREVIEW, lineStarts, type Place, type Range, sentenceAt } from './excerpts.js';
import { decoded, hidesSecret, MASK_TASK, type Masks, needsNarrowMasks } from './masks.js';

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

/**
 * The parts of a file to show and the sentences that its licence findings quote, or else the reason that it is not
 * shown.
 */
export type Preview = { parts: Excerpt[]; quotes: Excerpt[]; isCut: boolean } | { withheld: Withheld };

const LARGEST_FILE = 8 * MIB;
const PAGE_BUDGET = 24 * MIB;

/** A file that will be shown. If the page has no room left, only the lines around its `places` are shown. */
interface Chosen {
  file: PackFile;
  scan: ScannedFile;
  found: Finding[];
  /** The places of its findings and of its behaviour. */
  places: Place[];
  hasRoom: boolean;
}

/** Makes the masked preview of each file for the review page, in the order of the files. */
export async function previewsOf(scanned: ScannedTree, result: VerifyResult): Promise<Preview[]> {
  const isNarrow = needsNarrowMasks(result);
  const choices = choose(scanned, result, isNarrow);
  const files = choices.flatMap((choice) => (typeof choice === 'string' ? [] : choice.file));
  const masks = await startJob(MASK_TASK, { context: redactor().context, isNarrow }, files).finish();
  const masksOf = new Map(files.map((file, index) => [file, masks[index]]));
  const answered = new Set(
    choices.flatMap((choice) => (typeof choice === 'string' ? [] : answeredValues(choice, masksOf.get(choice.file)))),
  );
  return choices.map((choice) =>
    typeof choice === 'string' ? { withheld: choice } : previewOf(choice, masksOf.get(choice.file), answered),
  );
}

/** The masked values on lines that the author has answered a question about. Their repeats get the same label. */
function answeredValues({ file, found }: Chosen, spans: Masks = []): string[] {
  const answered = found.filter((each) => 'reason' in each && each.question !== undefined);
  if (answered.length === 0) return [];
  const places = new Set(answered.map(({ code, line }) => `${code} ${line}`));
  const text = decoded(file.bytes);
  const positionOf = locator(text);
  return spans
    .filter(({ code, start }) => places.has(`${code} ${positionOf(start).line}`))
    .map(({ start, end }) => text.slice(start, end));
}

/** Decides which files get a preview. If they do not all fit, those that a reviewer needs most are chosen first. */
function choose(
  { tree, scans }: ScannedTree,
  { findings, waived, behaviour, reviews }: VerifyResult,
  isNarrow: boolean,
): (Chosen | Withheld)[] {
  const findingsAt = groupBy([...findings, ...waived].flatMap(withRepeats), ({ path }) => path);
  const behaviourAt = groupBy(behaviour, ({ path }) => path);
  const undecided = new Set(reviews?.pending.map(({ path }) => path));
  const files = tree.files.map((file, index) => {
    const isNeeded = findingsAt.has(file.path) || isScript(file) || /^[^/]+$|\/SKILL\.md$/.test(file.path);
    const isUndecided = undecided.size > 0 && lineage(file.path).some((path) => undecided.has(path));
    return { file, index, priority: 2 * Number(isNeeded) + Number(isUndecided) };
  });
  const choices: (Chosen | Withheld)[] = [];
  let room = PAGE_BUDGET;
  for (const { file, index } of files.sort(
    (a, b) => b.priority - a.priority || a.file.bytes.length - b.file.bytes.length,
  )) {
    const [scan, hasRoom] = [scans[index] as ScannedFile, room > 0];
    const found = (findingsAt.get(file.path) ?? []).filter(({ line }) => line !== null);
    const facts = (behaviourAt.get(file.path) ?? []).map(({ line }) => ({ line, column: null }));
    const noRoom = file.bytes.length > LARGEST_FILE ? 'too large' : hasRoom ? undefined : 'page full';
    const withheld = whyWithheld(file, scan, isNarrow) ?? (found.length > 0 ? undefined : noRoom);
    if (!withheld) room -= Math.min(file.bytes.length, LONGEST_PREVIEW);
    choices[index] = withheld ?? { file, scan, found, places: [...found, ...facts], hasRoom };
  }
  return choices;
}

/** A finding at its own place, and at each place that repeats its value. */
export function withRepeats<Found extends Finding>(found: Found): Found[] {
  const message = `the value from ${placeText(found.path, found.line)} is repeated here`;
  return [found, ...(found.repeats ?? []).map((place) => ({ ...found, ...place, message, repeats: undefined }))];
}

/** Whether a file may hold a secret that a mask would miss. */
export function isUnsafeToShow(file: PackFile, scan: ScannedFile): boolean {
  const withheld = whyWithheld(file, scan, redactor().isNarrow);
  if (withheld) return withheld === 'unsure' || withheld === 'private';
  return hidesSecret(redactor(), decoded(file.bytes), file.path);
}

/** `spans` were found in the whole text, because a secret that an excerpt cuts in half would not be recognised. */
function previewOf(
  { file, scan, found, places, hasRoom }: Chosen,
  spans: Masks,
  answered: ReadonlySet<string>,
): Preview {
  if (spans === undefined) return { withheld: 'unsure' };
  const text = decoded(file.bytes);
  const reported = new Set(scan.findings.map(({ code }) => code));
  const label = ({ code, start, end }: Span): string => {
    if (answered.has(text.slice(start, end))) return '⟪masked; the author answered for it⟫';
    return reported.has(code) ? `⟪masked ${code}⟫` : '⟪masked as a precaution⟫';
  };
  const excerpt = ({ start, end, line, column }: Range): Excerpt => {
    const within = spans.filter((span) => span.end > start && span.start < end);
    const moved = within.map((span) => ({ ...span, start: Math.max(0, span.start - start), end: span.end - start }));
    const masked = withLabels(text.slice(start, end), moved, (index) => label(within[index] as Span));
    return { line, column, text: masked.replaceAll('\r\n', '\n') };
  };
  const starts = lineStarts(text);
  const ranges = keptRanges(text, starts, hasRoom ? cutAt(text, starts) : 0, places);
  const terms = found.filter(({ code, column }) => areaOf(code) === 'license' && column !== null);
  return {
    parts: ranges.map(excerpt),
    quotes: terms.map((place) => excerpt(sentenceAt(text, starts, place))),
    isCut: (ranges.at(-1)?.end ?? 0) < text.length,
  };
}

function whyWithheld(
  { path, bytes }: PackFile,
  { coverage, findings }: ScannedFile,
  isNarrow: boolean,
): Withheld | undefined {
  const kind = unwantedPart(path)?.kind;
  if (kind !== undefined && kind !== 'junk' && kind !== 'recipe') return 'private';
  if (coverage === 'document') return 'binary';
  if (coverage !== 'text') return coverage === 'unopened' ? 'container' : coverage;
  // With narrow masks every text is shown. Otherwise an author could hide a whole file by adding one invalid byte.
  if (isNarrow) return undefined;
  const leaks = findings.filter(({ code }) => CATALOGUE[code].leak);
  if (leaks.some(({ code }) => code === 'secret/too-many-findings')) return 'unsure';
  // The scrub reads a file that is not plain UTF-8 in several encodings, but the masks can follow only one of them.
  return leaks.length > 0 && (bytes.includes(0) || !isUtf8(bytes)) ? 'unsure' : undefined;
}
