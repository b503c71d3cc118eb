import { PackError } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { conclude, type Outcome } from '../../core/outcome.js';
import { listAt, type Problem, sentence, valueAt } from '../../core/shape.js';
import { jsonDocument, problemFindings } from '../document.js';
import { type FingerprintParts, fingerprintOf, fingerprintProblems } from '../report/fingerprint.js';
import { readInput } from './inputs.js';

export interface FingerprintsResult extends Outcome {
  /** One fingerprint for each warning in the report, in order. Null if the warning lacks a part that is needed. */
  fingerprints: (string | null)[];
}

/** The SHA-256 of `category:agent:message-slug`, which identifies a warning from one report to the next. */
export function reportFingerprint(parts: FingerprintParts): string {
  const problems = fingerprintProblems(parts);
  if (problems.length > 0) throw new PackError('usage', problems.map(sentence).join('; '));
  return fingerprintOf(parts);
}

/** Computes the fingerprint that each warning in a report file should have. The file is not changed. */
export async function fingerprintWarnings(path: string): Promise<FingerprintsResult> {
  const report = jsonDocument(path, readInput(path));
  const warnings = listAt(report.value, 'report', 'warnings').map((warning, index) => {
    const [category, message] = [valueAt(warning, 'category'), valueAt(warning, 'message')];
    const parts = { category, agent: valueAt(report.value, 'agent'), message } as FingerprintParts;
    const problems = fingerprintProblems(parts).map((problem) => locatedInReport(problem, index));
    return { fingerprint: problems.length === 0 ? fingerprintOf(parts) : null, problems };
  });
  const noBody = valueAt(report.value, 'report') === undefined ? [{ at: ['report'], message: 'is missing' }] : [];
  const problems = warnings.flatMap((warning) => warning.problems).concat(noBody);
  const findings = report.fault
    ? [finding('report/invalid-json', path, report.fault)]
    : problemFindings('report/invalid', report, problems);
  return {
    ...conclude(findings),
    fingerprints: warnings.map(({ fingerprint }) => fingerprint),
  };
}

/** Points a problem at its place in the report. `agent` is at the top level, and the other parts are in the warning. */
function locatedInReport({ at, message }: Problem, index: number): Problem {
  return { at: at[0] === 'agent' ? at : ['report', 'warnings', index, ...at], message };
}
