import type { Finding, RawFinding } from './finding.js';
import { comparePaths } from './paths.js';
import { type Waiver, waiverLookup } from './waivers.js';

export interface WaivedFinding extends Finding {
  reason: string;
}

/** What every operation returns, with additions of its own. */
export interface Outcome {
  ok: boolean;
  findings: Finding[];
  waived: WaivedFinding[];
}

export interface Strictness {
  /** Warnings block too. */
  strict?: boolean;
}

/** Replaces secrets and private terms in text that is about to leave the library. */
export type Mask = (text: string) => string;

export interface Judgement extends Strictness {
  waivers?: readonly Waiver[];
  /** False for a stranger's archive: each waiver then shows as the finding that it hides. */
  waiversCount?: boolean;
  mask: Mask;
}

/** The one way from raw findings to a result: waived, masked, free of digests and in a stable order. */
export function conclude(raw: readonly RawFinding[], judgement: Judgement): Outcome {
  const { waivers = [], waiversCount = true, strict = false } = judgement;
  const { mask } = judgement;
  const waiverOf = waiverLookup(waivers);
  const findings: Finding[] = [];
  const waived: WaivedFinding[] = [];
  for (const found of distinct(raw)) {
    const { code, severity, line, column } = found;
    const shown = {
      code,
      severity,
      path: mask(found.path),
      line,
      column,
      message: mask(found.message),
      hint: mask(found.hint),
    };
    const waiver = waiverOf(found);
    if (waiver === undefined) findings.push(shown);
    else if (waiversCount) waived.push({ ...shown, reason: mask(waiver.reason) });
    else findings.push(withRefusedWaiver(shown, mask(waiver.reason)));
  }
  const ok = !findings.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));
  return { ok, findings, waived };
}

function withRefusedWaiver(found: Finding, reason: string): Finding {
  return {
    ...found,
    message: `${found.message} (waived by the author: "${reason}")`,
    hint: 'If you agree with the author, pass --accept-waivers.',
  };
}

function distinct(findings: readonly RawFinding[]): RawFinding[] {
  return findings.toSorted(compareFindings).filter((found, index, sorted) => {
    const previous = sorted[index - 1];
    return previous === undefined || compareFindings(previous, found) !== 0;
  });
}

function compareFindings(a: RawFinding, b: RawFinding): number {
  return (
    comparePaths(a.path, b.path) ||
    (a.line ?? 0) - (b.line ?? 0) ||
    (a.column ?? 0) - (b.column ?? 0) ||
    comparePaths(a.code, b.code) ||
    comparePaths(a.message, b.message) ||
    comparePaths(a.severity, b.severity) ||
    comparePaths(a.digest ?? '', b.digest ?? '')
  );
}
