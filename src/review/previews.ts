import { isUtf8 } from 'node:buffer';
import { areaOf, CATALOGUE, type Finding, placeText } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import { MIB } from '../core/limits.js';
import { lineage } from '../core/paths.js';
import { locator } from '../core/text.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { unwantedPart } from '../core/unwanted.js';
import { isScript } from '../hermes/behaviour/code.js';
import type { Behaviour } from '../hermes/behaviour/fact.js';
import { startJob } from '../host/pool.js';
import type { VerifyResult } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';
import type { ScannedFile } from '../scrub/scan-tree.js';
import { LONGEST_PREVIEW } from './excerpts.js';
import { decoded, hidesSecret, needsNarrowMasks } from './masks.js';
import { type Examined, type FileToShow, maskedText, PREVIEW_TASK, type ShownText } from './preview-text.js';

export interface ScannedTree {
  tree: FileTree;
  /** One for each file, in order. */
  scans: readonly ScannedFile[];
}

export type Withheld = 'private' | 'unsure' | 'media' | 'container' | 'binary' | 'too large' | 'page full';

/** What is shown of a file, or else the reason that it is not shown. */
export type Preview = ShownText | { withheld: Withheld };

const LARGEST_FILE = 8 * MIB;
const PAGE_BUDGET = 24 * MIB;

interface Chosen {
  file: FileToShow;
  scan: ScannedFile;
  found: Finding[];
}

/** Makes the masked preview of each file for the review page, in the order of the files. */
export async function previewsOf(scanned: ScannedTree, result: VerifyResult): Promise<Preview[]> {
  const isNarrow = needsNarrowMasks(result);
  const choices = choose(scanned, result, isNarrow);
  const chosen = choices.filter((choice) => typeof choice !== 'string');
  const files = chosen.map(({ file }) => file);
  const results = await startJob(PREVIEW_TASK, { context: redactor().context, isNarrow }, files).finish();
  const examined = new Map(chosen.map((choice, index) => [choice, results[index]]));
  const answered = new Set(chosen.flatMap((choice) => answeredValues(choice, examined.get(choice))));
  return choices.map((choice) =>
    typeof choice === 'string' ? { withheld: choice } : previewOf(choice, examined.get(choice), answered),
  );
}

/** The masked values on lines that the author has answered a question about. Their repeats get the same label. */
function answeredValues({ file, found }: Chosen, examined: Examined): string[] {
  const answered = found.filter((each) => 'reason' in each && each.question !== undefined);
  if (answered.length === 0 || examined === undefined || 'shown' in examined) return [];
  const places = new Set(answered.map(({ code, line }) => `${code} ${line}`));
  const text = decoded(file.bytes);
  const positionOf = locator(text);
  return examined.spans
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
    const noRoom = file.bytes.length > LARGEST_FILE ? 'too large' : hasRoom ? undefined : 'page full';
    const withheld = whyWithheld(file, scan, isNarrow) ?? (found.length > 0 ? undefined : noRoom);
    if (!withheld) room -= Math.min(file.bytes.length, LONGEST_PREVIEW);
    choices[index] = withheld ?? { file: toShow(file, found, behaviourAt.get(file.path) ?? [], hasRoom), scan, found };
  }
  return choices;
}

function toShow({ path, bytes }: PackFile, found: Finding[], behaviour: Behaviour[], hasRoom: boolean): FileToShow {
  const places = [...found, ...behaviour.map(({ line }) => ({ line, column: null }))];
  const quoted = found.filter(({ code, column }) => areaOf(code) === 'license' && column !== null);
  return { path, bytes, places, quoted, hasRoom };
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

function previewOf({ file, scan }: Chosen, examined: Examined, answered: ReadonlySet<string>): Preview {
  if (examined === undefined) return { withheld: 'unsure' };
  if ('shown' in examined) return examined.shown;
  const text = decoded(file.bytes);
  const reported = new Set(scan.findings.map(({ code }) => code));
  return maskedText(file, text, examined.spans, ({ code, start, end }) => {
    if (answered.has(text.slice(start, end))) return '⟪masked; the author answered for it⟫';
    return reported.has(code) ? `⟪masked ${code}⟫` : '⟪masked as a precaution⟫';
  });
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
