import { APPROVED, finding, hasErrors, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { openTest } from '../../core/waivers.js';
import { redactor } from '../../scrub/redactor.js';
import { judge } from '../checks.js';
import type { Target } from '../open/target.js';
import { type Item, identityOf, type Reviewable } from './items.js';
import { type Lookup, lookUp, type Status } from './look-up.js';
import type { Reviews } from './reviews-file.js';
import { isSettingsFile } from './settings-parts.js';

/** Something that the reviewer has not decided. */
export interface Pending extends Pick<Item, 'kind' | 'name' | 'path' | 'line' | 'description'> {
  status: Status;
  /** The argument that tells `approve` to accept this item. */
  place: string;
  /** For a changed or removed part, the decision on its earlier content. */
  lastApproved?: { version?: string | undefined; by?: string | undefined; date?: string | undefined };
}

export interface ReviewStatus {
  /** The name that decisions are recorded under. */
  pack: string;
  /** How many things were decided, and have not changed. */
  approved: number;
  /**
   * What is new, changed or removed since the last approval: content, then licences, then findings. Each one blocks.
   */
  pending: Pending[];
}

export function pendingOf({ item, status, last }: Lookup): Pending {
  const { kind, name, path, line, description } = item;
  const lastApproved = last?.date !== undefined &&
    status !== 'new' && { version: last.version, by: redactor().allow(last.by ?? ''), date: last.date };
  return {
    status,
    kind,
    name,
    path,
    line,
    description,
    place: placeArgument(item),
    ...(lastApproved && { lastApproved }),
  };
}

/** The place that a reviewer types for an item. Settings use `PATH#NAME`, because a removed setting has no line. */
export function placeArgument({ kind, name, path, line }: Item): string {
  if (kind !== 'finding' && kind !== 'file' && isSettingsFile(path)) return `${path}#${name}`;
  return line === null ? path : `${path}:${line}`;
}

/** Whether an item needs a decision of its own. A warning that is approved along with its part does not. */
export function needsOwnDecision({ followsPart }: Lookup): boolean {
  return !followsPart;
}

/**
 * Gives the verdict on a target. With a reviews file, the findings that the reviewer approved pass, and every undecided
 * item blocks. An item is a part of the pack (such as a skill), a licence or a finding.
 */
export function judgeWithReviews(
  target: Target,
  { pinFindings = [], ...reviewable }: Reviewable & { pinFindings?: readonly RawFinding[] },
  reviews: Reviews | undefined,
  options: CommonOptions & { acceptWaivers?: boolean },
): Outcome & { reviews?: ReviewStatus } {
  if (reviews === undefined) return judge(target, [...reviewable.findings, ...pinFindings], options);
  const pack = identityOf(target).name;
  const findings = leftToReviewer(target, reviewable.findings, target.waiversCount || options.acceptWaivers === true);
  const [lookups] = lookUp(target, { ...reviewable, findings }, reviews);
  const asked = lookups.filter(needsOwnDecision);
  const open = asked.filter(({ decision }) => decision === undefined);
  const reasons = reasonsFor(findings, lookups);
  const undecided = reviewable.findings.filter((found) => !reasons.has(found));
  // If the files fail their pin they are not the intended ones, so no decisions are requested.
  const blockers = hasErrors(pinFindings) ? [] : open.flatMap(blocker);
  const outcome = judge(target, [...undecided, ...pinFindings, ...blockers], options);
  const accepted = [...groupBy([...reasons.keys()], (found) => reasons.get(found) as string)].flatMap(
    ([reason, some]) => {
      // The topic is dropped, because a question under `waived` would look as if the author had answered it.
      const plain = some.map((found) => ({ ...found, topic: undefined }));
      return conclude(plain, { locate: target.locate }).findings.map((shown) => ({
        ...shown,
        reason,
        [APPROVED]: true,
      }));
    },
  );
  return {
    ...outcome,
    waived: outcome.waived.concat(accepted),
    reviews: { pack, approved: asked.length - open.length, pending: open.map(pendingOf) },
  };
}

/** The findings that the author's waivers and answers do not cover, and that are therefore left to the reviewer. */
export function leftToReviewer(
  { waivers }: Target,
  findings: readonly RawFinding[],
  waiversCount: boolean,
): RawFinding[] {
  return findings.filter(openTest(waivers, waiversCount));
}

/**
 * The reason for each approved finding. A repeat of a value passes once all the original findings of it are approved.
 */
function reasonsFor(findings: readonly RawFinding[], lookups: readonly Lookup[]): Map<RawFinding, string> {
  const reasons = new Map<RawFinding, string>();
  for (const { item, decision } of lookups) if (item.finding && decision) reasons.set(item.finding, decision.reason);
  const originals = groupBy(
    findings.filter(({ digest, repeatOf }) => digest && !repeatOf),
    ({ digest }) => digest,
  );
  for (const [digest, repeats] of groupBy(findings, ({ repeatOf }) => repeatOf)) {
    const given = (originals.get(digest) ?? []).map((found) => reasons.get(found));
    if (given[0] !== undefined && !given.includes(undefined)) for (const found of repeats) reasons.set(found, given[0]);
  }
  return reasons;
}

/** The `review/` finding that blocks an undecided item. An error needs none, because it blocks already. */
function blocker({ item: { finding: found, path, line, description }, status }: Lookup): RawFinding[] {
  if (found?.severity === 'error') return [];
  return [finding(`review/${status}`, path, { line, message: found ? `the warning ${found.code}` : description })];
}
