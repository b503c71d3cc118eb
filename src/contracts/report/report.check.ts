import type { Check } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { valueAt } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { type Document, jsonDocument, problemFindings } from '../document.js';
import type { ReportLevel } from './assess.js';
import { assessReport, statesVersion } from './assess.js';

/** Validates the agent reports that a pack contains, such as examples. They are recognised by their version key. */
export const check: Check = { area: 'contracts', run: ({ tree }) => checkCarriedReports(reportCandidates(tree)) };

export function reportCandidates(tree: FileTree): PackFile[] {
  return tree.files.filter(
    ({ path, bytes }) => /\.json$/i.test(path) && (bytes.includes('"arp_version"') || bytes.includes('"ars_version"')),
  );
}

export function checkReport(
  report: Document,
  wanted: ReportLevel,
): { level: ReportLevel | null; findings: RawFinding[] } {
  if (report.fault) return { level: null, findings: [finding('report/invalid-json', report.path, report.fault)] };
  const { level, invalid, lacking, doubts } = assessReport(report.value, wanted);
  const findings = [
    problemFindings('report/invalid', report, invalid),
    problemFindings('report/below-level', report, lacking),
    problemFindings('report/doubtful', report, doubts),
  ];
  return { level, findings: findings.flat() };
}

/**
 * A pack may contain a broken report on purpose, as a test file or a form to fill in, so these findings can be waived.
 * The message is the finding's value, so rewording any message about a report would break users' stored waivers.
 */
function checkCarriedReports(candidates: readonly PackFile[]): RawFinding[] {
  return candidates.flatMap(({ path, bytes }) => {
    const document = jsonDocument(path, textOf(bytes));
    if (!document.fault && !isReport(document.value)) return [];
    return checkReport(document, 'L0').findings.map((found) =>
      finding(found.code, path, { ...found, value: found.message }),
    );
  });
}

/** A server that collects reports describes itself in a file with the same version key, but no `agent` or `report`. */
function isReport(value: unknown): boolean {
  return statesVersion(value) && ['agent', 'report'].some((key) => valueAt(value, key) !== undefined);
}
