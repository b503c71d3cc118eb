import type { Finding } from '../../core/finding.js';
import { combine, conclude, type Outcome, passes } from '../../core/outcome.js';
import { isAnswer, type Waiver, waiverLookup } from '../../core/waivers.js';
import { pathFrom } from '../../pack/open/places.js';
import type { OpenFinding } from './select.js';
import type { Edited } from './store.js';
import type { ScannedPart, WaiveScope } from './survey.js';

/**
 * The result of `waive`. It lists only the selected findings: under `waived` if they were waived, and under `findings`
 * if they were only listed.
 */
export interface WaiveResult extends Outcome {
  /** The number of entries that were added. */
  written: number;
  /** What was added or removed in each file, or would be in a dry run. Paths are relative to the target. */
  files: { path: string; answers: number; waivers: number }[];
  /** With `prune`, the stale entries. */
  stale: { file: string; rule: string; path: string | null; reason: string }[];
  /** The number of findings that still block a release, including those of open questions. */
  remaining: number;
  /** What still blocks a release, as the number of errors that are not questions and the number of open questions. */
  left: { errors: number; questions: number };
}

export function filesOf({ root }: WaiveScope, edited: readonly Edited[]): WaiveResult['files'] {
  return edited.map(({ location, entries }) => {
    const answers = entries.filter(isAnswer).length;
    return { path: pathFrom(root, location), answers, waivers: entries.length - answers };
  });
}

/**
 * Builds the result of `pack waive`. `open` holds the findings that nothing covered before this run, each with its
 * part: the pack or folder in which it was found. The result shows the `listed` findings if given, and otherwise those
 * that the `added` waivers cover.
 */
export function resultOf(
  scope: WaiveScope,
  open: readonly OpenFinding[],
  listed: readonly OpenFinding[] | undefined,
  added: ReadonlyMap<string, Waiver[]>,
  edited: readonly Edited[],
  { strict, dryRun }: { strict?: boolean; dryRun?: boolean },
): WaiveResult {
  const parts = [...new Set(open.map(({ part }) => part))];
  const lookups = new Map(parts.map((part) => [part, waiverLookup(added.get(part.within) ?? [])]));
  const covered = open.filter(({ part, found }) => lookups.get(part)?.(found));
  const coveredDigests = new Set(covered.map(({ found }) => found.digest));
  // A question's id depends on all the findings of its part, so the outcome is computed in full and filtered
  // afterwards.
  const whole = parts.map((part) => {
    const findings = part.findings.filter(({ repeatOf }) => !repeatOf || !coveredDigests.has(repeatOf));
    const waivers = part.target.waivers.concat(added.get(part.within) ?? []);
    return { part, outcome: conclude(findings, { waivers, locate: part.target.locate }) };
  });
  const only = (wanted: readonly OpenFinding[]): Outcome =>
    combine(whole.map(({ part, outcome }) => [part.within || undefined, filterOutcome(outcome, part, wanted, strict)]));
  const blocking = only(open);
  const errors = blocking.findings.filter(({ severity }) => severity === 'error');
  return {
    ...only(listed ?? covered),
    written: dryRun ? 0 : edited.reduce((sum, { entries }) => sum + entries.length, 0),
    files: filesOf(scope, edited),
    stale: [],
    remaining: errors.length,
    left: { errors: errors.filter(({ question }) => !question).length, questions: blocking.questions.length },
  };
}

function filterOutcome(outcome: Outcome, part: ScannedPart, wanted: readonly OpenFinding[], strict = false): Outcome {
  const keyOf = ({ code, path, line, column, message }: Finding): string =>
    [code, path, line, column, message].join('\0');
  const keys = new Set(wanted.filter((each) => each.part === part).map(({ found }) => keyOf(found)));
  const findings = outcome.findings.filter((found) => keys.has(keyOf(found)));
  const ids = new Set(findings.map(({ question }) => question));
  return {
    ok: passes(findings, strict),
    findings,
    questions: outcome.questions.filter(({ id }) => ids.has(id)),
    waived: outcome.waived.filter((found) => keys.has(keyOf(found))),
  };
}
