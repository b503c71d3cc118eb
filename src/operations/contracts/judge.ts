import type { RawFinding } from '../../model/finding.js';
import { conclude, type Outcome, type Strictness } from '../../model/outcome.js';
import type { Target } from '../target.js';

/** Of what was noticed while reading the target, only errors bear on a command that uses its contracts. */
export function judge(target: Target, findings: readonly RawFinding[], { strict = false }: Strictness): Outcome {
  const { waivers, waiversCount, mask } = target;
  const readingErrors = target.findings.filter(({ severity }) => severity === 'error');
  return conclude(readingErrors.concat(findings), { waivers, waiversCount, mask, strict });
}
