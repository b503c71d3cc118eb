import { finding, type RawFinding } from '../../model/finding.js';
import { textOf } from '../../model/text.js';
import type { PackFile } from '../../model/tree.js';
import { sentence, valueAt } from '../shape.js';
import { assessReport, statesVersion } from './assess.js';

export function checkCarriedReports(candidates: readonly PackFile[]): RawFinding[] {
  return candidates.flatMap(({ path, bytes }) => {
    const report = parsed(textOf(bytes));
    if (!statesVersion(report) || (valueAt(report, 'agent') ?? valueAt(report, 'report')) === undefined) return [];
    return assessReport(report, 'L0').invalid.map((problem) =>
      finding('report/invalid', path, { message: sentence(problem) }),
    );
  });
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
