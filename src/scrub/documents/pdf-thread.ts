import { sha256 } from '../../core/bytes.js';
import { MIB } from '../../core/limits.js';
import { isolated, startIsolated, stopIsolated } from '../../host/isolated.js';
import type { Member } from '../containers/member.js';

// Runs PDF.js and caches its results. PDF.js has no limits on time or memory, so it runs on a thread that can be
// stopped.

/** A PDF, and where each revision that should be read ends. */
export interface PdfRequest {
  data: Uint8Array;
  ends: readonly number[];
}

const THREAD = 'pdf-worker';
/** The time for opening a document, and for each page. With start-up, a slow PDF is then refused within 5 seconds. */
const STEP_MS = 3500;
const STEP_BYTES = 96 * MIB;
/** PDF.js reads a MiB of dense text in about three seconds of processor time. */
const MS_PER_MIB = 8000;

let bytesRead = 0;

/** Starts loading PDF.js, so that other work can go on meanwhile. */
export function expectPdfs(): void {
  startIsolated(THREAD);
}

/**
 * Stops the PDF thread after long documents, when it holds about 100 MiB. After short ones, loading it again would cost
 * more than keeping it.
 */
export async function releasePdfReader(): Promise<void> {
  if (bytesRead < MIB) return;
  bytesRead = 0;
  await stopIsolated(THREAD);
}

/** The total length of the text and bytes in these extracted pieces of a document. */
export function sizeOf(members: readonly Member[]): number {
  return members.reduce(
    (sum, each) => sum + ('text' in each ? each.text : 'bytes' in each ? each.bytes : '').length,
    0,
  );
}

function extract(bytes: Buffer, ends: readonly number[]): Member[] | undefined {
  bytesRead += bytes.length;
  const totalMs = STEP_MS + (MS_PER_MIB * bytes.length) / MIB;
  const limits = { totalMs, stepMs: STEP_MS, stepBytes: STEP_BYTES + 3 * bytes.length };
  // The file may lie in memory that is shared with other threads, and PDF.js needs its own.
  const data = new Uint8Array(bytes);
  const members = isolated<Member[]>(THREAD, { data, ends } satisfies PdfRequest, limits);
  // A Buffer arrives from another thread as a plain Uint8Array.
  return members?.map((member) => ('bytes' in member ? { ...member, bytes: Buffer.from(member.bytes) } : member));
}

/** When the cache exceeds this size, the oldest results are dropped. They are extracted again if they are needed. */
const MOST_CACHED = 32 * MIB;
const ENTRY_BYTES = 1024;
const cache = new Map<string, { members: Member[] | undefined; size: number }>();
let cachedSize = 0;

function remember(key: string, members: Member[] | undefined): void {
  const size = ENTRY_BYTES + sizeOf(members ?? []);
  cache.set(key, { members, size });
  cachedSize += size;
  for (const [oldest, entry] of cache) {
    if (cachedSize <= MOST_CACHED) return;
    cache.delete(oldest);
    cachedSize -= entry.size;
  }
}

let postponed: { wasAsked: boolean } | undefined;

/**
 * Runs a synchronous scan while the input is still being loaded, and returns undefined if it comes upon a PDF. The
 * limit on a PDF's memory is measured on the whole process, so a PDF that is read now would be blamed for the loading.
 */
export function unlessItHasPdf<Result>(scan: () => Result): Result | undefined {
  const state = { wasAsked: false };
  postponed = state;
  try {
    const result = scan();
    return state.wasAsked ? undefined : result;
  } finally {
    postponed = undefined;
  }
}

/**
 * The content that PDF.js extracts from these revisions, or undefined if it exceeds a limit. A build's second pass and
 * the search for repeats read a file again, so the result is cached by the file's hash. The rules still run on it each
 * time.
 */
export function shownMembers(bytes: Buffer, ends: readonly number[]): Member[] | undefined {
  if (postponed) {
    postponed.wasAsked = true;
    return undefined;
  }
  const key = `${sha256(bytes)} ${ends.length} ${ends[0]}`;
  const cached = cache.get(key);
  if (cached) return cached.members;
  const members = extract(bytes, ends);
  remember(key, members);
  return members;
}
