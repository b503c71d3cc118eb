import { areaOf, CATALOGUE } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import type { Subject } from '../../core/subject.js';
import { compareReleases } from './baseline.js';
import { type Decision, placeOf, REMOVED } from './decision.js';
import { format1Lookup, lostSinceFormat1 } from './format-1.js';
import { type Item, itemsOf, matchedValue, type Reviewable } from './items.js';
import { Ledger } from './ledger.js';
import type { Part } from './part.js';
import { removedParts } from './removals.js';
import type { Reviews } from './reviews-file.js';

/**
 * "changed" means that earlier content was approved. "removed" means that an approved part is missing from this
 * release.
 */
export type Status = 'new' | 'changed' | 'removed';

export interface Lookup {
  item: Item;
  /** The decision that covers the item, if there is one. */
  decision: Decision | undefined;
  status: Status;
  /** For a part, the decision on it in the last approved release. */
  last?: Decision | undefined;
  /** The item is a warning, which is approved along with the part that contains it. */
  followsPart?: boolean;
}

/**
 * Finds the reviewer's decision, if any, on each item of a release: its parts (such as skills and groups of settings),
 * its removed parts, its licences and its findings. It also returns the ledger, which indexes the stored decisions.
 */
export function lookUp(subject: Subject, reviewable: Reviewable, { decisions }: Reviews): [Lookup[], Ledger] {
  const ledger = new Ledger(subject, decisions);
  const inFormat1 = format1Lookup(subject, reviewable.facts, decisions);
  // A decision in format 1 counts until one in format 2 takes its place.
  const earlier = (item: Item): Decision | undefined =>
    ledger.wasDecided(item) && !(item.finding && matchedValue(item.finding)) ? undefined : inFormat1(item);
  const items = itemsOf(subject, reviewable);
  const partItems = items.filter(({ part }) => part);
  const parts = lookUpParts(partItems, ledger, earlier);
  const others = items
    .filter(({ part }) => !part)
    .map((item): Lookup => {
      const matches = ledger.matching(item);
      const decision = matches.find(({ pack }) => pack === ledger.pack) ?? earlier(item) ?? matches[0];
      return { item, decision, status: item.component && ledger.wasDecided(item) ? 'changed' : 'new' };
    });
  const gone = reviewable.withContent
    ? removedParts(partItems, ledger, lostSinceFormat1(subject, reviewable.facts, decisions))
    : [];
  const removed = gone.map((each): Lookup => ({ ...each, decision: undefined, status: 'removed' }));
  return [[...parts, ...removed, ...withWarningsFollowingParts(others, parts)], ledger];
}

/**
 * A part that consists of files is approved if the same bytes were approved in any pack. A group of settings depends on
 * the others in its file, so another pack's decision counts only if the whole file is the same.
 */
function lookUpParts(items: readonly Item[], ledger: Ledger, earlier: (item: Item) => Decision | undefined): Lookup[] {
  const settings = items.filter(({ part }) => part?.files.length === 0);
  const shared = new Map(
    [...groupBy(settings, ({ path }) => path).values()].flatMap((groups) =>
      (ledger.sameSettings(groups) ?? []).map((decision, index) => [groups[index], decision] as const),
    ),
  );
  return items.map((item) => {
    const [matches, last] = [ledger.matching(item), ledger.baseline.parts.get(ledger.placeOf(item))];
    const candidates = item.part?.files.length === 0 ? [shared.get(item) ?? []].flat() : matches;
    const decision =
      matches.find((each) => each === last) ??
      candidates.find((each) => last === undefined || coversChange(each, last, matches, ledger)) ??
      earlier(item);
    return { item, decision, last, status: last && last.digest !== REMOVED ? 'changed' : 'new' };
  });
}

/** Whether a decision on a part's new content also allows that content to replace what was `last` approved there. */
function coversChange(decision: Decision, last: Decision, matches: readonly Decision[], ledger: Ledger): boolean {
  const isSamePlace = (other: Decision): boolean => placeOf(other) === placeOf(last);
  // Going back to what an earlier version had may undo a fix, so it is a change like any other.
  if (decision.pack === ledger.pack) return isSamePlace(decision) && compareReleases(decision, last) >= 0;
  if (matches.some(({ pack }) => pack === ledger.pack)) return false;
  if (decision.kind === 'skill') return true;
  // Another pack's SOUL, scripts or settings may lack a safeguard that this pack had. So its decision counts only if
  // that pack went from the same old content to the same new content.
  return ledger
    .decisionsOf(decision.pack)
    .some((before) => isSamePlace(before) && before.digest === last.digest && compareReleases(before, decision) <= 0);
}

/**
 * Whoever approves a skill accepts its warnings. A possible leak or a licence term still needs a decision of its own.
 */
function withWarningsFollowingParts(others: readonly Lookup[], parts: readonly Lookup[]): Lookup[] {
  const owners = groupBy(
    parts.flatMap((lookup) => {
      const { path, files } = lookup.item.part as Part;
      return [path, ...files.map((file) => file.path)].map((each) => ({ path: each, lookup }));
    }),
    ({ path }) => path,
  );
  return others.map((lookup) => {
    const { finding, path } = lookup.item;
    const decisions = owners.get(path)?.map((owner) => owner.lookup.decision);
    if (finding?.severity !== 'warning' || decisions === undefined) return lookup;
    if (CATALOGUE[finding.code].leak || areaOf(finding.code) === 'license') return lookup;
    const decision = lookup.decision ?? (decisions.includes(undefined) ? undefined : decisions[0]);
    return { ...lookup, decision, followsPart: true };
  });
}
