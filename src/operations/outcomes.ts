import type { RawFinding } from '../model/finding.js';
import { conclude, type Judgement, type Outcome } from '../model/outcome.js';

/** One outcome for several packs or archives; each finding names its own in `within`. */
export function combine(parts: readonly (readonly [within: string, outcome: Outcome])[]): Outcome {
  return {
    ok: parts.every(([, { ok }]) => ok),
    findings: parts.flatMap(([within, { findings }]) => findings.map((found) => ({ ...found, within }))),
    waived: parts.flatMap(([within, { waived }]) => waived.map((found) => ({ ...found, within }))),
  };
}

/** An outcome with the findings of a later step among its own. */
export function withFindings<Result extends Outcome>(
  result: Result,
  later: readonly RawFinding[],
  judgement: Pick<Judgement, 'mask' | 'strict'>,
): Result {
  const { ok, findings } = conclude([...result.findings, ...later], judgement);
  return { ...result, ok: result.ok && ok, findings };
}
