import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isAscii } from '../../src/archive/entry.js';
import { readArchive } from '../../src/archive/read.js';
import { findDirectory, zipRecords } from '../../src/archive/zip-records.js';
import { extractedListing, gnuTarListing, type Listing, ourListing, pythonListings } from './listings.js';
import { mutatedArchive } from './mutations.js';
import { mutatedZip } from './zip-mutations.js';

export type FuzzFormat = 'tgz' | 'zip';

export const CASES: Readonly<Record<FuzzFormat, (seed: string, index: number) => Buffer>> = {
  tgz: mutatedArchive,
  zip: mutatedZip,
};

/** The tools besides Python. */
const TOOLS: Readonly<Record<FuzzFormat, Record<string, (file: string) => Listing>>> = {
  tgz: { 'GNU tar': gnuTarListing },
  zip: {
    unzip: (file) => extractedListing('unzip -q "$1"', file),
    bsdtar: (file) => extractedListing('bsdtar -xf "$1"', file),
    'piped bsdtar': (file) => extractedListing('cat "$1" | bsdtar -xf -', file),
  },
};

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

export async function fuzz(seed: string, count: number, format: FuzzFormat = 'tgz'): Promise<FuzzReport> {
  const report: FuzzReport = { accepted: 0, refused: {}, slowestMs: 0, failures: [] };
  const scratch = mkdtempSync(join(tmpdir(), 'pack-fuzz-'));
  try {
    for (let start = 0; start < count; start += BATCH)
      crossCheck(await readBatch(format, seed, start, Math.min(count, start + BATCH), scratch, report), format, report);
    return report;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

async function readBatch(
  format: FuzzFormat,
  seed: string,
  start: number,
  end: number,
  scratch: string,
  report: FuzzReport,
): Promise<Accepted[]> {
  const accepted: Accepted[] = [];
  for (let index = start; index < end; index++) {
    const bytes = CASES[format](seed, index);
    const ours = await listIfAccepted(bytes, report).catch((error) => {
      report.failures.push({ index, problem: `crash: ${error}` });
    });
    if (ours === undefined) continue;
    const file = join(scratch, `${index - start}.${format}`);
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

function crossCheck(accepted: readonly Accepted[], format: FuzzFormat, report: FuzzReport): void {
  const python = pythonListings(accepted.map(({ file }) => file));
  for (const [at, { index, file, ours }] of accepted.entries()) {
    report.accepted++;
    const others = Object.entries(TOOLS[format]).map(([tool, list]) => [tool, list(file)] as const);
    for (const [tool, theirs = ''] of [['Python', python[at]] as const, ...others]) {
      if (comparable(theirs, tool, file) !== comparable(ours, tool, file))
        report.failures.push({ index, problem: `we list\n${ours}\n${tool} lists\n${theirs}` });
    }
  }
}

/** Leaves out what a tool is known to get wrong in sound archives. */
function comparable(listing: Listing, tool: string, file: string): Listing {
  // From a pipe bsdtar goes by the local headers, which hold no modes.
  if (tool === 'piped bsdtar') return listing.replace(/,true,(?="\w+"\]$)/gm, ',false,');
  if (tool !== 'unzip') return listing;
  // unzip takes a name from Windows for code page 850, even one that is marked as UTF-8.
  const bytes = readFileSync(file);
  const records = [...zipRecords(bytes, findDirectory(bytes))];
  if (!records.some(({ system, central }) => system === 0 && !isAscii(central.name))) return listing;
  return listing
    .replace(/^\[".*",(?="-",)/gm, '')
    .split('\n')
    .sort()
    .join('\n');
}
