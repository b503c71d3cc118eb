import { type Finding, LOCATOR, type Located, type Locator, type Occurrence, type RawFinding } from './finding.js';
import { groupBy } from './groups.js';
import { comparePaths } from './paths.js';
import { groupQuestions, type Question, questionOf } from './questions.js';
import { openTest, type Waiver, waiverLookup } from './waivers.js';

export interface WaivedFinding extends Finding {
  reason: string;
}

/** The part of the result that all operations share. Each operation adds fields of its own. */
export interface Outcome {
  ok: boolean;
  findings: Finding[];
  /** The errors that only a person can decide, grouped so that each group takes one answer. */
  questions: Question[];
  /** The findings that a waiver or an answer covers. An entry that has a `question` was answered. */
  waived: WaivedFinding[];
}

export interface CommonOptions {
  /** Fail on warnings as well as on errors. */
  strict?: boolean;
  /** Stops the operation, which then rejects with the code `aborted`. A write that has begun is finished. */
  signal?: AbortSignal;
  /** Called with the name of each step as it starts. */
  onStep?: (step: string) => void;
}

export interface Judgement extends CommonOptions {
  waivers?: readonly Waiver[];
  /**
   * False for someone else's archive, whose waived findings are then reported again. The author's answers to the
   * scrub's questions still count.
   */
  waiversCount?: boolean;
  locate?: Locator;
}

/**
 * Turns raw findings into a result: applies the waivers and answers, groups the questions, drops the digests and sorts.
 * Every operation uses it, so that they all judge findings alike.
 */
export function conclude(raw: readonly RawFinding[], judgement: Judgement = {}): Outcome {
  const { waivers = [], waiversCount = true, strict = false, locate } = judgement;
  const waiverOf = waiverLookup(waivers);
  const isOpen = openTest(waivers, waiversCount);
  const all = distinct(raw);
  const groups = groupQuestions(all);
  const ids = new Map(groups.flatMap(({ id, findings }) => findings.map((found) => [found, id] as const)));
  const findings = withRepeatsFolded(all.filter(isOpen)).map(([found, repeats]) => {
    const [own, waiver] = [publicFinding(found, ids.get(found), repeats, locate), waiverOf(found)];
    return waiver ? withRefusedWaiver(own, waiver.reason) : own;
  });
  const waived = all
    .filter((found) => !isOpen(found))
    .map((found) => ({
      ...publicFinding(found, ids.get(found), [], locate),
      reason: (waiverOf(found) as Waiver).reason,
    }));
  const questions = groups.flatMap((group) => {
    const open = group.findings.filter(isOpen);
    return open.length > 0 ? [questionOf(group, open)] : [];
  });
  return { ok: passes(findings, strict), findings, questions, waived };
}

export function passes(findings: readonly Pick<Finding, 'severity'>[], strict: boolean): boolean {
  return !findings.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));
}

function publicFinding(
  found: Located,
  question: string | undefined,
  repeats: readonly Occurrence[],
  locate?: Locator,
): Finding {
  const { code, severity, path, line, column, message, hint, [LOCATOR]: locator = locate } = found;
  return {
    ...{ code, severity, path, line, column, message, hint },
    ...(question && { question }),
    ...(repeats.length > 0 && { repeats: repeats.map(({ path, line, column }) => ({ path, line, column })) }),
    ...(locator && { [LOCATOR]: locator }),
  };
}

/**
 * Pairs each finding with the repeats of its value. A repeat is listed under the first finding of that value, not
 * separately.
 */
function withRepeatsFolded(findings: readonly RawFinding[]): [RawFinding, RawFinding[]][] {
  const originals = findings.filter(({ digest, repeatOf }) => digest && !repeatOf);
  const first = new Map(originals.toReversed().map((found) => [found.digest, found]));
  const repeats = groupBy(findings, ({ repeatOf }) => first.get(repeatOf));
  return (repeats.get(undefined) ?? []).map((found) => [found, repeats.get(found) ?? []]);
}

function withRefusedWaiver(found: Finding, reason: string): Finding {
  return {
    ...found,
    message: `${found.message} (waived by the author: "${reason}")`,
    hint: 'If you agree with the author, pass --accept-waivers.',
  };
}

/** Sorts findings and removes duplicates. */
export function distinct(findings: readonly RawFinding[]): RawFinding[] {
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

/** Merges the outcomes of several packs or archives. Each finding's `within` says which one it came from. */
export function combine(parts: readonly (readonly [within: string | undefined, outcome: Outcome])[]): Outcome {
  const named = <Found extends { within?: string }>(all: Found[], within: string | undefined): Found[] =>
    within === undefined
      ? all
      : all.map((found) => ({ ...found, within: found.within ? `${within}/${found.within}` : within }));
  return {
    ok: parts.every(([, { ok }]) => ok),
    findings: parts.flatMap(([within, { findings }]) => named(findings, within)),
    questions: parts.flatMap(([within, { questions }]) => named(questions, within)),
    waived: parts.flatMap(([within, { waived }]) => named(waived, within)),
  };
}

/** Adds the findings of a later step to an outcome, and updates `ok`. */
export function withFindings<Result extends Outcome>(
  result: Result,
  later: readonly RawFinding[],
  { strict }: CommonOptions = {},
): Result {
  const { ok, findings, questions } = conclude(later, { strict });
  return {
    ...result,
    ok: result.ok && ok,
    findings: distinct([...result.findings, ...findings]),
    questions: [...result.questions, ...questions],
  };
}
