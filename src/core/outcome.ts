import { type Finding, LOCATOR, type Located, type Locator, type RawFinding } from './finding.js';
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

export interface CommonOptions {
  /** Warnings block too. */
  strict?: boolean;
  /** Stops the operation, which then rejects with the code `aborted`. A write that has begun is finished. */
  signal?: AbortSignal;
  /** Told the name of each step as it starts. */
  onStep?: (step: string) => void;
}

export interface Judgement extends CommonOptions {
  waivers?: readonly Waiver[];
  /** False for a stranger's archive: each waiver then shows as the finding that it hides. */
  waiversCount?: boolean;
  locate?: Locator;
}

/** The one way from raw findings to a result: waived, free of digests and in a stable order. */
export function conclude(raw: readonly RawFinding[], judgement: Judgement = {}): Outcome {
  const { waivers = [], waiversCount = true, strict = false, locate } = judgement;
  const waiverOf = waiverLookup(waivers);
  const findings: Finding[] = [];
  const waived: WaivedFinding[] = [];
  for (const found of distinct(raw)) {
    const { code, severity, path, line, column, message, hint, [LOCATOR]: locator = locate } = found as Located;
    const shown = { code, severity, path, line, column, message, hint, ...(locator && { [LOCATOR]: locator }) };
    const waiver = waiverOf(found);
    if (waiver === undefined) findings.push(shown);
    else if (waiversCount) waived.push({ ...shown, reason: waiver.reason });
    else findings.push(withRefusedWaiver(shown, waiver.reason));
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

/** One outcome for several packs or archives; each finding names its own in `within`. */
export function combine(parts: readonly (readonly [within: string | undefined, outcome: Outcome])[]): Outcome {
  const named = <Found extends Finding>(all: Found[], within: string | undefined): Found[] =>
    within === undefined
      ? all
      : all.map((found) => ({ ...found, within: found.within ? `${within}/${found.within}` : within }));
  return {
    ok: parts.every(([, { ok }]) => ok),
    findings: parts.flatMap(([within, { findings }]) => named(findings, within)),
    waived: parts.flatMap(([within, { waived }]) => named(waived, within)),
  };
}

/** An outcome with the findings of a later step among its own. */
export function withFindings<Result extends Outcome>(
  result: Result,
  later: readonly RawFinding[],
  { strict }: CommonOptions = {},
): Result {
  const { ok, findings } = conclude([...result.findings, ...later], { strict });
  return { ...result, ok: result.ok && ok, findings };
}
