import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readArchive } from '../../src/archive/read.js';
import { gnuTarListing, type Listing, ourListing, pythonListings } from './listings.js';
import { mutatedArchive } from './mutations.js';

export interface FuzzReport {
  accepted: number;
  /** How many cases each code refused first. */
  refused: Record<string, number>;
  slowestMs: number;
  /** Crashes, and accepted archives that another tool lists differently. */
  failures: { index: number; problem: string }[];
}

interface Accepted {
  index: number;
  file: string;
  ours: Listing;
}

const BATCH = 1000;

export async function fuzz(seed: string, count: number): Promise<FuzzReport> {
  const report: FuzzReport = { accepted: 0, refused: {}, slowestMs: 0, failures: [] };
  const scratch = mkdtempSync(join(tmpdir(), 'pack-fuzz-'));
  try {
    for (let start = 0; start < count; start += BATCH)
      crossCheck(await readBatch(seed, start, Math.min(count, start + BATCH), scratch, report), report);
    return report;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

async function readBatch(
  seed: string,
  start: number,
  end: number,
  scratch: string,
  report: FuzzReport,
): Promise<Accepted[]> {
  const accepted: Accepted[] = [];
  for (let index = start; index < end; index++) {
    const bytes = mutatedArchive(seed, index);
    const ours = await listIfAccepted(bytes, report).catch((error) => {
      report.failures.push({ index, problem: `crash: ${error}` });
    });
    if (ours === undefined) continue;
    const file = join(scratch, `${index - start}.tgz`);
    writeFileSync(file, bytes);
    accepted.push({ index, file, ours });
  }
  return accepted;
}

async function listIfAccepted(bytes: Buffer, report: FuzzReport): Promise<Listing | undefined> {
  const started = performance.now();
  const contents = await readArchive(bytes);
  report.slowestMs = Math.max(report.slowestMs, Math.round(performance.now() - started));
  const code = contents.findings.find(({ severity }) => severity === 'error')?.code;
  if (code === undefined) return ourListing(contents);
  report.refused[code] = (report.refused[code] ?? 0) + 1;
  return undefined;
}

function crossCheck(accepted: readonly Accepted[], report: FuzzReport): void {
  const python = pythonListings(accepted.map(({ file }) => file));
  for (const [at, { index, file, ours }] of accepted.entries()) {
    report.accepted++;
    for (const [tool, theirs] of Object.entries({ 'GNU tar': gnuTarListing(file), tarfile: python[at] }))
      if (theirs !== ours) report.failures.push({ index, problem: `we list\n${ours}\n${tool} lists\n${theirs}` });
  }
}
