import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isAscii } from '../../src/archive/entry.js';
import { readArchive } from '../../src/archive/read.js';
import { extraFields, FLAG, findDirectory, type ZipHeader, zipRecords } from '../../src/archive/zip-records.js';
import { extractedListing, gnuTarListing, type Listing, ourListing, pythonListings } from './listings.js';
import { mutatedArchive } from './mutations.js';
import { mutatedZip } from './zip-mutations.js';

export type FuzzFormat = 'tgz' | 'zip';

export const CASES: Readonly<Record<FuzzFormat, (seed: string, index: number) => Buffer>> = {
  tgz: mutatedArchive,
  zip: mutatedZip,
};

/** The extractors that our reader is compared with. Python is compared too, but lists a whole batch in one run. */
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
  /** For each finding code, the number of cases in which it was the first error. */
  refused: Record<string, number>;
  slowestMs: number;
  /** The cases in which our reader crashed, or accepted an archive that another tool extracts differently. */
  failures: { index: number; problem: string }[];
}

interface Accepted {
  index: number;
  file: string;
  ours: Listing;
}

const BATCH = 1000;

/**
 * Generates `count` altered archives and reads each with our reader. For every archive that the reader accepts, it
 * checks that the other extractors produce exactly the same files.
 */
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
      if (theirs !== ours && !isKnownQuirk(tool, ours, theirs, file))
        report.failures.push({ index, problem: `we list\n${ours}\n${tool} lists\n${theirs}` });
    }
  }
}

/** Whether the difference is a known fault of the other tool, which it shows even on a valid zip. */
function isKnownQuirk(tool: string, ours: Listing, theirs: Listing, file: string): boolean {
  const agreeOn = (view: (line: string) => string): boolean =>
    String(ours.split('\n').map(view).sort()) === String(theirs.split('\n').map(view).sort());
  // bsdtar normalises accented letters. From a pipe it reads only the local headers, which hold no permissions.
  if (tool === 'bsdtar') return agreeOn((line) => line.normalize());
  if (tool === 'piped bsdtar') return agreeOn((line) => line.normalize().replace(/,true,(?="\w+"\]$)/, ',false,'));
  if (tool !== 'unzip') return false;
  const bytes = readFileSync(file);
  const records = [...zipRecords(bytes, findDirectory(bytes))];
  // Debian's unzip stops at a data descriptor that follows a Unicode path field.
  const hasUnicodePath = ({ extra }: ZipHeader): boolean => extraFields(extra).some(({ id }) => id === 0x7075);
  if (theirs.includes('overlapped components'))
    return records.some(({ local, central }) => local.flags & FLAG.descriptor && [local, central].some(hasUnicodePath));
  // unzip decodes a name from Windows as code page 850, even if the name is marked as UTF-8.
  if (!records.some(({ system, central }) => system === 0 && !isAscii(central.name))) return false;
  return theirs.includes('mismatching "local" filename') || agreeOn((line) => line.replace(/^\[".*",(?="-",)/, ''));
}
