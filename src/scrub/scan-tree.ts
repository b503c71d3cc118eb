import { CATALOGUE } from '../core/finding.js';
import { indexBy } from '../core/groups.js';
import { MIB } from '../core/limits.js';
import type { ManifestFile } from '../core/record.js';
import type { FileTree, PackFile } from '../core/tree.js';
import type { Waiver } from '../core/waivers.js';
import { expectWork, startJob } from '../host/pool.js';
import { stopIfAborted } from '../host/run.js';
import { NO_CONTEXT, type RepeatedValue, type ScrubContext } from './context.js';
import { expectPdfs, releasePdfReader } from './documents/pdf-thread.js';
import { isPdf } from './formats.js';
import { offeredAddresses } from './identities/contacts.js';
import { redactor } from './redactor.js';
import { mayRepeat, valuesToSearchFor } from './repeats.js';
import { isRepeat } from './rule.js';
import { takeOverScans } from './scan-ahead.js';
import { fileScanner, type ObservedFile, SCAN_TASK, type ScannedFile } from './scan-task.js';

export type { ScannedFile };

/** A set of files, with the context (such as the private list) that applies to them. */
interface Scope {
  tree: FileTree;
  context: ScrubContext;
}

/** About as many bytes as can be scanned while PDF.js loads. */
const FEW_BYTES = 2 * MIB;

/** Lets the contact addresses that a README or a manifest offers pass in every file. */
export function withOfferedAddresses(context: ScrubContext, files: readonly PackFile[]): ScrubContext {
  return { ...context, authors: [...context.authors, ...offeredAddresses(files)] };
}

/**
 * A login that appears in more file paths than this is probably the product's name, as in /home/postgres. Masking it
 * would make the paths of findings unreadable.
 */
const MOST_MASKED_PATHS = 10;

/** Teaches the redactor the values that are searched for as repeats, so that they are masked everywhere too. */
export function knowRepeated(given: RepeatedValue[], files: readonly { path: string }[] = []): void {
  if (given.length === 0) return;
  const byWord = indexBy(files, ({ path }) => new Set(path.toLowerCase().split(/[^a-z\d]+/)));
  const isProduct = ({ code, value }: RepeatedValue): boolean =>
    CATALOGUE[code].leak === 'identity' && (byWord.get(value.toLowerCase())?.length ?? 0) > MOST_MASKED_PATHS;
  redactor().know({ ...NO_CONTEXT, repeated: given.filter((value) => !isProduct(value)) });
}

function sizeWithoutPdfs(files: readonly PackFile[]): number {
  return files.reduce((sum, { bytes }) => sum + (isPdf(bytes) ? 0 : bytes.length), 0);
}

/**
 * PDFs are always scanned from this thread, so that PDF.js is loaded once and later scans can use this thread's cache.
 */
async function scanPdfs(files: Iterable<PackFile>, context: ScrubContext): Promise<ObservedFile[]> {
  const scan = fileScanner(context);
  const scans: ObservedFile[] = [];
  for (const file of files) {
    await stopIfAborted();
    scans.push(scan(file));
  }
  return scans;
}

function startFiles(files: readonly PackFile[], context: ScrubContext): () => Promise<Map<string, ObservedFile>> {
  // The largest files go first, so that no thread is still busy with a large file after the others have finished.
  const largestFirst = files.toSorted((a, b) => b.bytes.length - a.bytes.length);
  const pdfs = new Set(largestFirst.filter(({ bytes }) => isPdf(bytes)));
  const others = largestFirst.filter((file) => !pdfs.has(file));
  const job = startJob(SCAN_TASK, context, others);
  return async () => {
    // If there are few other files, scan them while PDF.js loads. Otherwise the other threads scan them while it reads.
    const early = pdfs.size === 0 || sizeWithoutPdfs(others) < FEW_BYTES ? await job.finish() : undefined;
    const ofPdfs = await scanPdfs(pdfs, context).catch((error) => {
      job.cancel();
      throw error;
    });
    return new Map(ofPdfs.concat(early ?? (await job.finish())).map((scan) => [scan.path, scan]));
  };
}

interface ScannedScope extends Scope {
  scans: Map<string, ObservedFile>;
}

function startScope({ tree, context: given }: Scope): () => Promise<ScannedScope> {
  expectWork(sizeWithoutPdfs(tree.files));
  if (tree.files.some(({ bytes }) => isPdf(bytes))) expectPdfs();
  const context = withOfferedAddresses(given, tree.files);
  const ahead = takeOverScans(tree.files, context);
  const finish = startFiles(ahead.others, context);
  return async () => {
    const scans = await finish();
    const { valid, toRepeat } = await ahead.finish();
    for (const scan of valid) scans.set(scan.path, scan);
    for (const [path, scan] of await startFiles(toRepeat, context)()) scans.set(path, scan);
    return { tree, context, scans };
  };
}

/**
 * Scans again the few files that may repeat a value that was found elsewhere, and adds the repeats to their findings.
 */
async function addRepeats(scopes: readonly ScannedScope[], waivers: readonly Waiver[]): Promise<void> {
  const inOrder = scopes.flatMap(({ tree, scans }) => tree.files.map(({ path }) => scans.get(path) as ObservedFile));
  const repeated = valuesToSearchFor(inOrder, waivers);
  if (repeated.length === 0) return;
  knowRepeated(repeated, inOrder);
  // The text of the PDFs is cached by now, so PDF.js is no longer needed.
  await releasePdfReader();
  const mayHold = mayRepeat(repeated);
  for (const { tree, context, scans } of scopes) {
    const suspects = tree.files.filter((file) => mayHold(file, scans.get(file.path)));
    for (const [path, { findings }] of await startFiles(suspects, { ...context, repeated })())
      scans.get(path)?.findings.push(...findings.filter(isRepeat));
  }
}

function resultsOf({ tree, scans }: ScannedScope): ScannedFile[] {
  const current = redactor();
  return tree.files.map((file) => {
    const { values: _values, otherText: _otherText, ...scan } = scans.get(file.path) as ObservedFile;
    current.scanned(
      file,
      scan.findings.some(({ code }) => CATALOGUE[code].leak === 'secret'),
    );
    return scan;
  });
}

/**
 * Starts scrubbing and hashing the files on worker threads. The returned function helps to finish the work, and gives
 * one result for each file, in order. If `waivers` is given, each value that no waiver covers is also searched for in
 * every other file.
 */
export function startScan(
  tree: FileTree,
  context: ScrubContext,
  waivers?: readonly Waiver[],
): () => Promise<ScannedFile[]> {
  const finish = startScope({ tree, context });
  return async () => {
    const scanned = await finish();
    if (waivers) await addRepeats([scanned], waivers);
    return resultsOf(scanned);
  };
}

/** Searches every file of a tree for secrets, identities and hidden characters. See `startScan` for `waivers`. */
export function scanTree(tree: FileTree, context: ScrubContext, waivers?: readonly Waiver[]): Promise<ScannedFile[]> {
  return startScan(tree, context, waivers)();
}

/** Scans several sets of files as one, for a target whose folders have private lists of their own. */
export async function scanScopes(scopes: readonly Scope[], waivers: readonly Waiver[]): Promise<ScannedFile[]> {
  const scanned: ScannedScope[] = [];
  for (const scope of scopes) scanned.push(await startScope(scope)());
  await addRepeats(scanned, waivers);
  return scanned.flatMap(resultsOf);
}

/** The manifest's list of files, with the hashes of exactly the bytes that were scanned. */
export function hashList(tree: FileTree, scans: readonly Pick<ScannedFile, 'path' | 'sha256'>[]): ManifestFile[] {
  return scans.map(({ path, sha256 }) => {
    const { bytes, executable } = tree.get(path) as PackFile;
    return { path, size: bytes.length, mode: executable ? '755' : '644', sha256 };
  });
}
