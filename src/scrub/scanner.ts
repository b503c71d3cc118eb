import { CATALOGUE, finding, type RawFinding } from '../core/finding.js';
import type { PackFile } from '../core/tree.js';
import { ContentScan } from './content.js';
import { type FileScan, isUnmodified, NO_CONTEXT, type ScrubContext } from './context.js';
import { isPublishedMetadata } from './documents/authors.js';
import { createEngine, type Engine, mergeOverlaps } from './engine.js';
import { type Leak, plainOf } from './leak.js';
import { ownerNotes } from './owner-notes.js';
import { Quota } from './quota.js';
import type { Span } from './rule.js';
import { topicOf } from './topics.js';

export type { Span };

/** Finds secrets, identities (details that point to a person or a machine) and hidden characters. */
export interface Scanner {
  /** Scans a file's name and content. */
  scanFile(file: PackFile): FileScan;
  /** The secrets, identities and hidden characters in a text. The spans are in order and never overlap. */
  findSpans(text: string, path: string): Span[];
  /** Whether a text holds no secret and no identity. */
  isClean(text: string): boolean;
}

/** The scan of a file stops after this many matches. The file then blocks the release, whatever is waived. */
const MOST_MATCHES = 5000;

/**
 * Turns a leak into a finding. `waivedAs` is the bytes that a waiver identifies it by. The topic, chosen from the
 * decoded value (`plainOf`), groups it with others into one question. A `proven` leak has a provider's exact format, so
 * it raises no question and needs no topic.
 */
function findingOf(leak: Leak, path: string): RawFinding {
  const { code, value, waivedAs = value, proven, ...detail } = leak;
  const topic = proven ? undefined : topicOf(code, plainOf(leak), path, leak.inside);
  return finding(code, path, { ...detail, value: waivedAs, topic });
}

export function leaksInName(scan: ContentScan, path: string): Leak[] {
  const bytes = Buffer.from(path);
  return scan.match(bytes, path).map(({ code, message = CATALOGUE[code].summary, start, end, ...detail }) => ({
    ...detail,
    code,
    message: `${message}, in the file's name`,
    value: bytes.subarray(start, end),
  }));
}

function scanFile(engine: Engine, context: ScrubContext, file: PackFile): FileScan {
  const { path, bytes } = file;
  const quota = new Quota(MOST_MATCHES);
  const scan = new ContentScan(engine, bytes.length, quota);
  const inName = leaksInName(scan, path);
  const { leaks, coverage } = scan.read(bytes, path);
  // Owner notes are an agent's notes about its user, such as USER.md. A vendored file that is unmodified since it was
  // pinned is someone else's published work, so it is not reported as such notes.
  const findings = inName
    .concat(leaks, isUnmodified(path, context) ? [] : ownerNotes(file))
    .filter((leak) => !isPublishedMetadata(leak, path, context))
    .map((leak) => findingOf(leak, path));
  if (quota.dropped) findings.push(finding('secret/too-many-findings', path, { severity: quota.dropped }));
  return { findings, coverage, unread: [...scan.unread] };
}

/** The rules report byte offsets, so this converts them to offsets into the string. */
function findSpans(engine: Engine, text: string, path: string): Span[] {
  const bytes = Buffer.from(text);
  const matches = new ContentScan(engine, bytes.length, new Quota(Number.POSITIVE_INFINITY)).match(bytes, path);
  let [byte, stringOffset] = [0, 0];
  const toStringOffset = (offset: number) => {
    stringOffset += bytes.toString('utf8', byte, offset).length;
    byte = offset;
    return stringOffset;
  };
  return mergeOverlaps(matches).map(({ code, severity, proven, start, end }) => ({
    code,
    severity,
    proven,
    start: toStringOffset(start),
    end: toStringOffset(end),
  }));
}

/**
 * The entry point for scanning one file or text. The engine that runs the rules is built on first use. A caller that
 * needs to observe its work can wrap it with `watch`.
 */
export function createScanner(context: ScrubContext, watch = (engine: Engine): Engine => engine): Scanner {
  let built: Engine | undefined;
  const engine = () => {
    built ??= watch(createEngine(context));
    return built;
  };
  return {
    scanFile: (file) => scanFile(engine(), context, file),
    findSpans: (text, path) => findSpans(engine(), text, path),
    // The text belongs to no file, so "." stands in for its path. The catalogue sets `leak` only for secrets and
    // identities, so hidden characters do not count here, although the `Leak` type covers them.
    isClean: (text) => !findSpans(engine(), text, '.').some(({ code }) => CATALOGUE[code].leak),
  };
}

/** A scanner that knows no private list and no profile's credentials, for input that belongs to no pack. */
export const generalScanner: Scanner = createScanner(NO_CONTEXT);
