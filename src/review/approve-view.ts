import { addIfNew } from '../core/groups.js';
import { plural } from '../core/text.js';
import { columns, type View } from '../core/view.js';
import { behaviourRows } from '../hermes/behaviour/summary.js';
import { describeBehaviourChanges } from '../release/diff/changes.js';
import { diffLines } from '../release/diff/text.js';
import type { ApproveResult } from './approve.js';
import type { Explained } from './explain.js';

const UNCHANGED = 'Its files are the same, but it was approved inside a sandbox (terminal.backend) that has changed.';

/** The text output of `pack approve`: what was approved or, if nothing was, what there is to decide. */
export function approveView({ ok, pack, approved, pending, copied }: ApproveResult, verbose = false): View {
  if (!ok && approved.length + pending.length === 0)
    return {
      verdict: 'Nothing was approved',
      next: 'ask the author to fix these findings, because they cannot be approved',
    };
  const shown = new Set<string>();
  const lacksDiff = pending.some(({ lastApproved, changes }) => lastApproved && !changes);
  return {
    body:
      approved.length > 0
        ? approved.map(({ place, description }) => `approved ${place}  ${description}`)
        : pending.flatMap((item) => [heading(item), ...explanation(item, shown, verbose).map((line) => `    ${line}`)]),
    verdict: `${pack}: ${approved.length} approved in this run, ${pending.length} to decide`,
    details: [
      ...(ok && approved.length + pending.length === 0 ? ['Your earlier decisions cover all of it.'] : []),
      ...(copied ? [`Copied ${plural(copied, 'earlier decision')} to this release, with the original reasons.`] : []),
      ...(lacksDiff ? ['To see the diffs, add --previous and the release that was approved.'] : []),
    ],
    next: !ok
      ? 'ask the author to fix the findings above, because they cannot be approved'
      : pending.length > 0
        ? 'to approve, run this again with --reason and either --all or the places that you accept'
        : undefined,
  };
}

function heading({ status, place, description }: Explained): string {
  return `${status.padEnd(7)} ${place}  ${description}`;
}

/**
 * The lines under an item. Groups of settings share a file, so `shown` tracks which files' diffs were already printed.
 */
function explanation(item: Explained, shown: Set<string>, verbose: boolean): string[] {
  const { status, lastApproved, behaviour = [], changes } = item;
  const lines = lastApproved ? [`last approved by ${lastApproved.by} on ${lastApproved.date?.slice(0, 10)}`] : [];
  if (status === 'new' || changes === undefined) return [...lines, ...columns(behaviourRows(behaviour, verbose))];
  const files = changes.files.filter(({ path }) => addIfNew(shown, path));
  return [
    ...lines,
    ...(changes.fromApproved
      ? []
      : ['The diff starts from a version that you did not approve, so read all of this part.']),
    ...(changes.fromApproved && changes.files.length === 0 ? [UNCHANGED] : []),
    ...describeBehaviourChanges(changes.behaviour),
    ...diffLines(files, { verbose, summary: status === 'removed' && files.length > 1 }),
  ];
}
