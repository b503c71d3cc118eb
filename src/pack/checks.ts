import type { Area } from '../codes/define.js';
import type { CheckContext } from '../core/check.js';
import { areaOf, type RawFinding } from '../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../core/outcome.js';
import type { Subject } from '../core/subject.js';
import { staleWaivers } from '../core/waivers.js';
import { factsOf } from '../hermes/behaviour/behaviour.js';
import { isOnlyForCheck } from '../hermes/notes.js';
import { currentTime } from '../host/environment.js';
import { noteGarbage } from '../host/memory.js';
import type { ScannedFile } from '../scrub/scan-tree.js';
import { CHECKS } from './all-checks.js';
import type { Target } from './open/target.js';

export interface Inspection {
  findings: RawFinding[];
  scans: ScannedFile[];
}

/** About what a check allocates for each file that it passes over, in bytes. */
const GARBAGE_PER_FILE = 150;

/** Runs the checks that belong to these areas, or all checks if no areas are given. */
export function runChecks(subject: Subject, context: CheckContext, areas?: readonly Area[]): RawFinding[] {
  const timed = { ...context, advice: areas?.includes('hermes') === true, now: currentTime().getTime() };
  return CHECKS.filter(({ area }) => areas?.includes(area) ?? true).flatMap(({ run }) => {
    noteGarbage(subject.tree.files.length * GARBAGE_PER_FILE);
    return run(subject, timed);
  });
}

/**
 * Runs every check on a pack's source or an archive. Meanwhile the scrub, begun by `startScan`, runs on other threads.
 */
export async function inspect(
  subject: Subject,
  finishScan: () => Promise<ScannedFile[]>,
  context: CheckContext = { trustAuthorPolicy: true },
): Promise<Inspection> {
  const findings = runChecks(subject, context);
  // Every caller needs the pack's behaviour next. Computing and caching it here uses time that would be spent waiting
  // for the scrub.
  factsOf(subject);
  const scans = await finishScan();
  return { findings: findings.concat(scans.flatMap((scan) => scan.findings)), scans };
}

export interface JudgeOptions extends CommonOptions {
  acceptWaivers?: boolean;
  /**
   * Called with the raw findings behind each verdict. `waive` uses it to see exactly the questions that another command
   * shows.
   */
  onJudge?: ((target: Target, findings: readonly RawFinding[]) => void) | undefined;
}

/**
 * Applies a target's waivers to its findings and gives the verdict. It also warns of unused waivers in the `areas` that
 * were checked.
 */
export function judge(
  target: Target,
  findings: readonly RawFinding[],
  { strict, acceptWaivers, onJudge }: JudgeOptions,
  areas: readonly Area[] = [],
): Outcome {
  onJudge?.(target, findings);
  const { waivers, locate } = target;
  const isWhole = target.readable && !target.partial;
  const checked = waivers.filter(({ rule }) => isWhole && areas.some((area) => area === areaOf(rule)));
  const waiversCount = target.waiversCount || acceptWaivers === true;
  const shown = areas.includes('hermes') ? findings : findings.filter((found) => !isOnlyForCheck(found, target.kind));
  return conclude([...shown, ...staleWaivers(checked, findings)], { waivers, waiversCount, strict, locate });
}
