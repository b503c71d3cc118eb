import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
import type { VendoredRecord } from '../../core/record.js';
import type { Subject } from '../../core/subject.js';
import type { PackFile } from '../../core/tree.js';
import { proseRecords } from '../../license/prose-records.js';
import { compareWithRecord, ownFiles } from '../../license/provenance-files.js';
import { originOfRecord } from '../../vendor/obtain.js';
import { proveRecord } from '../../vendor/prove.js';
import { publicAddress } from '../../vendor/sources.js';

/** What the comparison showed for one vendored folder. */
export interface UpstreamProof {
  path: string;
  source: string | null;
  pin: string | null;
  /** The version that the record claims for the pin. */
  label: string | null;
  files: number;
  /** "identical": every file is upstream's at the pin, and its licence and notices are there. */
  status: 'identical' | 'failed' | 'not compared';
  /** Whether upstream's tags contradict the label. */
  wrongLabel: boolean;
}

export interface UpstreamComparison {
  folders: UpstreamProof[];
  /** The paths of the folders that are identical. */
  proven: string[];
  findings: RawFinding[];
}

const ADAPTED = 'this folder is declared as modified, so only its pin, licence and notices were compared';
const NOTHING_RECORDED = {
  message: 'no third-party folder is recorded',
  hint: 'There was nothing to compare with upstream.',
  severity: 'note',
} as const;

/**
 * Compares each vendored folder with its upstream. The folders are those in the manifest or, if there is no manifest,
 * those that the pack's own text files credit to an upstream.
 */
export async function compareWithUpstream(subject: Subject): Promise<UpstreamComparison> {
  const records = subject.record?.vendored ?? proseRecords(subject.tree);
  if (records.length === 0)
    return { folders: [], proven: [], findings: [finding('provenance/not-compared', '', NOTHING_RECORDED)] };
  const paths = new Set(records.map(({ path }) => path));
  const results: { path: string; proof: UpstreamProof; findings: RawFinding[] }[] = [];
  for (const record of records) {
    const shipped = ownFiles(subject.tree, record.path, paths);
    const findings = await compareFolder(record, shipped);
    results.push({ path: record.path, proof: proofOf(record, shipped.size, findings), findings });
  }
  return {
    folders: results.map(({ proof }) => proof),
    proven: results.filter(({ proof }) => proof.status === 'identical').map(({ path }) => path),
    findings: results.flatMap(({ findings }) => findings),
  };
}

/** For an archive with no manifest: the files of the folders that were found to be identical to upstream. */
export function provenFiles({ record, tree }: Subject, proven: readonly string[]): string[] {
  if (record || proven.length === 0) return [];
  const folders = new Set(proseRecords(tree).map(({ path }) => path));
  return proven.flatMap((folder) => [...ownFiles(tree, folder, folders).values()].map(({ path }) => path));
}

async function compareFolder(record: VendoredRecord, shipped: ReadonlyMap<string, PackFile>): Promise<RawFinding[]> {
  const { path } = record;
  if (shipped.size === 0)
    return [finding('provenance/missing-file', path, { message: 'the recorded folder is not there' })];
  if (record.type === 'record')
    return [
      finding('provenance/not-compared', path, {
        message: 'the record of this folder names no upstream that can be fetched',
      }),
    ];
  const adapted = finding('provenance/not-compared', path, { message: ADAPTED, severity: 'note' });
  return [
    ...(record.files.length > 0 ? compareWithRecord(record, shipped) : []),
    ...(await proveRecord(record, () => originOfRecord(record), shipped)),
    ...(record.modified === undefined ? [] : [adapted]),
  ];
}

function proofOf(record: VendoredRecord, files: number, findings: readonly RawFinding[]): UpstreamProof {
  const has = (code: RawFinding['code']): boolean => findings.some((found) => found.code === code);
  return {
    path: record.path,
    source: record.source === undefined ? null : publicAddress(record.source),
    pin: record.pin ?? null,
    label: record.ref ?? null,
    files,
    status: hasErrors(findings) ? 'failed' : has('provenance/not-compared') ? 'not compared' : 'identical',
    wrongLabel: has('provenance/wrong-label'),
  };
}
