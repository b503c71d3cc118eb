import { finding, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { waiverLookup } from '../../core/waivers.js';
import { judge } from '../checks.js';
import type { Target } from '../open/target.js';
import {
  isGuessable,
  packNameOf,
  type Question,
  questionsOn,
  quickDigest,
  type Reviewable,
  recorded,
  slowDigest,
} from './questions.js';
import type { Decision, Reviews } from './reviews-file.js';

/** Something that the reviewer has not decided. */
export interface Pending extends Pick<Question, 'kind' | 'name' | 'path' | 'line' | 'description'> {
  /** "changed": an earlier state of it was approved. */
  status: 'new' | 'changed';
}

export interface ReviewStatus {
  /** The name that decisions are bound to. */
  pack: string;
  /** How many things were decided, and have not changed. */
  approved: number;
  /** What is new since the last approval: behaviour, then licences, then findings. Each one blocks. */
  pending: Pending[];
}

export interface Answer {
  question: Question;
  decision: Decision | undefined;
  status: Pending['status'];
}

/** Each question, with the decision that covers it. */
export function answer(pack: string, questions: readonly Question[], { decisions }: Reviews): Answer[] {
  const packName = recorded(pack);
  const own = decisions.filter((decision) => decision.pack === packName);
  const byDigest = new Map(decisions.map((decision) => [decision.digest, decision]));
  const byPlace = groupBy(own, ({ kind, name, path }) => placeKey(kind, name, path));
  const slowKinds = new Set(own.filter(({ digest }) => digest.startsWith('scrypt:')).map(({ kind }) => kind));
  const slow = new Map<string, Decision | undefined>();
  return questions.flatMap((question): Answer | [] => {
    const { kind, name, path } = question;
    const quick = quickDigest(pack, question);
    const wasDecided = byPlace.has(placeKey(kind, recorded(name), recorded(path)));
    if (question.usual && !wasDecided) return [];
    if (wasDecided && slowKinds.has(kind) && isGuessable(question) && !slow.has(quick))
      slow.set(quick, byDigest.get(slowDigest(pack, question)));
    const status = wasDecided && kind !== 'finding' ? 'changed' : 'new';
    return { question, decision: byDigest.get(quick) ?? slow.get(quick), status };
  });
}

/** A component that has another licence now is still the same component. */
function placeKey(kind: Question['kind'], name: string, path: string): string {
  return [kind, kind === 'license' ? '' : name, path].join('\0');
}

export function pendingOf({ question: { kind, name, path, line, description }, status }: Answer): Pending {
  return { status, kind, name, path, line, description };
}

/** `judge`, for a reviewer: what they decided passes, and all else that there is to decide blocks. */
export function judgeWithReviews(
  target: Target,
  { pinFindings = [], ...reviewable }: Reviewable & { pinFindings?: readonly RawFinding[] },
  reviews: Reviews | undefined,
  options: CommonOptions & { acceptWaivers?: boolean },
): Outcome & { reviews?: ReviewStatus } {
  if (reviews === undefined) return judge(target, [...reviewable.findings, ...pinFindings], options);
  const pack = packNameOf(target);
  const waiverOf = waiverLookup(target.waiversCount || options.acceptWaivers ? target.waivers : []);
  const findings = reviewable.findings.filter((found) => !waiverOf(found));
  const answers = answer(pack, questionsOn(target, { ...reviewable, findings }), reviews);
  const open = answers.filter(({ decision }) => decision === undefined);
  const reasons = new Map(answers.map(({ question, decision }) => [question.finding, decision?.reason]));
  const undecided = reviewable.findings.filter((found) => reasons.get(found) === undefined);
  const outcome = judge(target, [...undecided, ...pinFindings, ...open.flatMap(blocker)], options);
  const accepted = findings.flatMap((found) => {
    const reason = reasons.get(found);
    return reason === undefined
      ? []
      : conclude([found], { locate: target.locate }).findings.map((shown) => ({ ...shown, reason }));
  });
  return {
    ...outcome,
    waived: outcome.waived.concat(accepted),
    reviews: { pack, approved: answers.length - open.length, pending: open.map(pendingOf) },
  };
}

/** An error blocks by itself. */
function blocker({ question: { finding: found, path, line, description }, status }: Answer): RawFinding[] {
  if (found?.severity === 'error') return [];
  return [finding(`review/${status}`, path, { line, message: found ? `the warning ${found.code}` : description })];
}
