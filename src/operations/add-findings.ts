import type { RawFinding } from '../model/finding.js';
import { conclude, type Judgement, type Outcome } from '../model/outcome.js';

/** An outcome with the findings of a later step among its own. */
export function withFindings<Result extends Outcome>(
  result: Result,
  later: readonly RawFinding[],
  judgement: Pick<Judgement, 'mask' | 'strict'>,
): Result {
  const { ok, findings } = conclude([...result.findings, ...later], judgement);
  return { ...result, ok: result.ok && ok, findings };
}
