import type { Outcome } from '../model/outcome.js';

/** One outcome for several packs or archives; each finding names its own in `within`. */
export function combine(parts: readonly (readonly [within: string, outcome: Outcome])[]): Outcome {
  return {
    ok: parts.every(([, { ok }]) => ok),
    findings: parts.flatMap(([within, { findings }]) => findings.map((found) => ({ ...found, within }))),
    waived: parts.flatMap(([within, { waived }]) => waived.map((found) => ({ ...found, within }))),
  };
}
