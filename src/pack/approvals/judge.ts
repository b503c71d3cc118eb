import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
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
  /** What to give `approve` to accept it. */
  place: string;
  /** For a part that is changed or removed: the decision on it as it was. */
  lastApproved?: { version?: string | undefined; by?: string | undefined; date?: string | undefined };
}

export interface ReviewStatus {
  /** The name that decisions are recorded under. */
  pack: string;
  /** How many things were decided, and have not changed. */
  approved: number;
  /** What is new, changed or removed since the last approval: content, then licences, then findings. Each one blocks. */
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
    place: placeToType(item),
    ...(lastApproved && { lastApproved }),
  };
}

/** A group of settings goes by its name, because one that was removed has no line. */
export function placeToType({ kind, name, path, line }: Item): string {
  if (kind !== 'finding' && kind !== 'file' && isSettingsFile(path)) return `${path}#${name}`;
  return line === null ? path : `${path}:${line}`;
}

/** What the reviewer is asked, as opposed to the warnings that come with it. */
export function isAsked({ followsPart }: Lookup): boolean {
  return !followsPart;
}

/** `judge`, for a reviewer: what they decided passes, and all else that there is to decide blocks. */
export function judgeWithReviews(
  target: Target,
  { pinFindings = [], ...reviewable }: Reviewable & { pinFindings?: readonly RawFinding[] },
  reviews: Reviews | undefined,
  options: CommonOptions & { acceptWaivers?: boolean },
): Outcome & { reviews?: ReviewStatus } {
  if (reviews === undefined) return judge(target, [...reviewable.findings, ...pinFindings], options);
  const pack = identityOf(target).name;
  const findings = unexcused(target, reviewable.findings, target.waiversCount || options.acceptWaivers === true);
  const [lookups] = lookUp(target, { ...reviewable, findings }, reviews);
  const asked = lookups.filter(isAsked);
  const open = asked.filter(({ decision }) => decision === undefined);
  const reasons = reasonsFor(findings, lookups);
  const undecided = reviewable.findings.filter((found) => !reasons.has(found));
  // There is no point in asking for decisions on bytes that are not the ones that were meant.
  const blockers = hasErrors(pinFindings) ? [] : open.flatMap(blocker);
  const outcome = judge(target, [...undecided, ...pinFindings, ...blockers], options);
  const accepted = [...groupBy([...reasons.keys()], (found) => reasons.get(found) as string)].flatMap(
    ([reason, some]) => {
      // Under `waived`, a question says that the author answered it.
      const plain = some.map((found) => ({ ...found, topic: undefined }));
      return conclude(plain, { locate: target.locate }).findings.map((shown) => ({ ...shown, reason }));
    },
  );
  return {
    ...outcome,
    waived: outcome.waived.concat(accepted),
    reviews: { pack, approved: asked.length - open.length, pending: open.map(pendingOf) },
  };
}

/** The findings that no waiver or answer of the author's takes off the reviewer's hands. */
export function unexcused({ waivers }: Target, findings: readonly RawFinding[], waiversCount: boolean): RawFinding[] {
  return findings.filter(openTest(waivers, waiversCount));
}

/** The reason for each finding that was accepted. Repeats pass once their value is accepted wherever a rule found it. */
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

/** An error blocks by itself. */
function blocker({ item: { finding: found, path, line, description }, status }: Lookup): RawFinding[] {
  if (found?.severity === 'error') return [];
  return [finding(`review/${status}`, path, { line, message: found ? `the warning ${found.code}` : description })];
}
