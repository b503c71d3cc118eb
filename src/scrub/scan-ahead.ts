import { append } from '../core/groups.js';
import { MIB } from '../core/limits.js';
import { memoizedFor } from '../core/memoized.js';
import type { PackFile } from '../core/tree.js';
import { expectWork, type RunningJob, startJob } from '../host/pool.js';
import type { ScrubContext } from './context.js';
import { expectPdfs } from './documents/pdf-thread.js';
import { isPdf } from './formats.js';
import { EARLY_SCAN_TASK, type ObservedFile } from './scan-task.js';

// While the main thread reads a large input, the other threads would be idle. So they start on the files that have
// arrived, although the context is not complete yet: a file that is read later may declare an author, for example. Once
// it is complete, a result is kept only if the rest of the context cannot change it.

interface Batch {
  context: ScrubContext;
  job: RunningJob<ObservedFile | undefined>;
}

interface Place {
  batch: Batch;
  index: number;
  path: string;
}

const BATCH_BYTES = 2 * MIB;
/** Scanning a larger file takes much memory, which must not be spent on an input that may still be refused. */
const LARGEST_FILE = 4 * MIB;

/** Keyed by the buffer itself, so that a result can never stand for other bytes, such as those of the second pass. */
const places = new WeakMap<Buffer, Place>();

/** Makes a function that takes each file as soon as it is read. `context` is what is known before reading. */
export function scanAhead(context: ScrubContext): (file: PackFile) => void {
  let waiting: PackFile[] = [];
  let total = 0;
  let due = BATCH_BYTES;
  let latest: Batch | undefined;
  return ({ path, bytes, executable }) => {
    total += bytes.length;
    if (isPdf(bytes)) expectPdfs();
    else if (bytes.length <= LARGEST_FILE) waiting.push({ path, bytes, executable });
    if (!expectWork(total) || total < due) return;
    due = total + BATCH_BYTES;
    // Files are read faster than they are scanned. Those that would only wait in a queue are left for the full scan.
    if (waiting.length > 0 && latest?.job.isUnderWay() !== false) {
      const batch = { context, job: startJob(EARLY_SCAN_TASK, context, waiting) };
      for (const [index, file] of waiting.entries()) places.set(file.bytes, { batch, index, path: file.path });
      latest = batch;
    }
    waiting = [];
  };
}

export interface TakenOver {
  /** The files that no thread had started on. */
  others: PackFile[];
  /** Waits for the files that had been started. Those whose results may not hold must be scanned again. */
  finish(): Promise<{ valid: ObservedFile[]; toRepeat: PackFile[] }>;
}

/** Ends the scanning ahead of these files, now that their `context` is complete. */
export function takeOverScans(files: readonly PackFile[], context: ScrubContext): TakenOver {
  const others: PackFile[] = [];
  const started = new Map<Batch, [PackFile, number][]>();
  for (const file of files) {
    const place = places.get(file.bytes);
    places.delete(file.bytes);
    if (place && place.index < place.batch.job.cancel() && place.path === file.path)
      append(started, place.batch, [file, place.index]);
    else others.push(file);
  }
  const testFor = memoizedFor((early: ScrubContext) => validityTest(early, context));
  const finish: TakenOver['finish'] = async () => {
    const [valid, toRepeat]: [ObservedFile[], PackFile[]] = [[], []];
    for (const [batch, members] of started) {
      const [scans, isValid] = [await batch.job.results(), testFor(batch.context)];
      for (const [file, index] of members) {
        const scan = scans[index];
        if (scan && isValid(scan)) valid.push(scan);
        else toRepeat.push(file);
      }
    }
    return { valid, toRepeat };
  };
  return { others, finish };
}

/**
 * Makes a test for whether a scan under the `early` context gave what one under the `complete` context would. More
 * private terms or credentials could add a finding to any file. More authors can only excuse findings, so a file that
 * had none is settled.
 */
function validityTest(early: ScrubContext, complete: ScrubContext): (scan: ObservedFile) => boolean {
  const searchedFor = ({ local, repeated = [] }: ScrubContext): string => JSON.stringify([local, repeated]);
  if (searchedFor(early) !== searchedFor(complete) || !early.authors.every((each) => complete.authors.includes(each)))
    return () => false;
  const hasSameAuthors = complete.authors.every((each) => early.authors.includes(each));
  const [pinnedEarly, pinned] = [new Set(early.pinnedFiles), new Set(complete.pinnedFiles)];
  return ({ path, findings, values }) =>
    pinnedEarly.has(path) === pinned.has(path) && (hasSameAuthors || findings.length + values.length === 0);
}
