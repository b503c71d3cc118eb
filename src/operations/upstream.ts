import { proseRecords } from '../license/prose-records.js';
import { compareWithRecord, ownFiles } from '../license/provenance-files.js';
import { finding, hasErrors, type RawFinding } from '../model/finding.js';
import type { VendoredRecord } from '../model/record.js';
import type { Subject } from '../model/subject.js';
import type { PackFile } from '../model/tree.js';

export interface UpstreamComparison {
  /** The folders whose every file is upstream's at the pin. */
  compared: string[];
  findings: RawFinding[];
}

/** Compares each vendored folder with upstream: from the manifest's records, else from those in prose. */
export async function compareWithUpstream(subject: Subject): Promise<UpstreamComparison> {
  const records = subject.record?.vendored ?? proseRecords(subject.tree);
  if (records.length === 0)
    return { compared: [], findings: [notCompared('', 'no third-party folder is recorded', 'note')] };
  const folders = new Set(records.map(({ path }) => path));
  const results: { path: string; proven: boolean; findings: RawFinding[] }[] = [];
  for (const record of records) {
    const findings = await compareFolder(record, ownFiles(subject.tree, record.path, folders));
    const proven = record.type !== 'record' && record.modified === undefined && !hasErrors(findings);
    results.push({ path: record.path, proven, findings });
  }
  return {
    compared: results.filter(({ proven }) => proven).map(({ path }) => path),
    findings: results.flatMap(({ findings }) => findings),
  };
}

async function compareFolder(record: VendoredRecord, shipped: ReadonlyMap<string, PackFile>): Promise<RawFinding[]> {
  if (shipped.size === 0)
    return [finding('provenance/missing-file', record.path, { message: 'the recorded folder is not there' })];
  if (record.type === 'record') return [notCompared(record.path, 'its record names no upstream that can be fetched')];
  const [{ proveRecord }, { originOfRecord }] = await Promise.all([
    import('../vendor/prove.js'),
    import('../vendor/origin.js'),
  ]);
  return [
    ...(record.files.length > 0 ? compareWithRecord(record, shipped) : []),
    ...(await proveRecord(record, () => originOfRecord(record), shipped)),
    ...(record.modified === undefined ? [] : [notCompared(record.path, ADAPTED, 'note')]),
  ];
}

const ADAPTED = 'it is declared as modified, so only its pin, licence and notices were compared';

function notCompared(path: string, message: string, severity?: 'note'): RawFinding {
  return finding('provenance/not-compared', path, {
    message,
    severity,
    ...(path === '' && { hint: 'There was nothing to compare with upstream.' }),
  });
}
