import { isUnder } from '../../core/paths.js';
import { type Decision, placeOf, REMOVED } from './decision.js';
import { describePart, type Item, isPackDetails } from './items.js';
import type { Ledger } from './ledger.js';

/**
 * The parts, such as skills or settings, that the last approved release had and this one lacks, each with its last
 * decision. A reviewer must approve a removal too, because the part may have been a safeguard. `ledger` holds the
 * stored decisions, and `sinceFormat1` the lost parts that only the older file format recorded.
 */
export function removedParts(
  present: readonly Item[],
  ledger: Ledger,
  sinceFormat1: readonly Decision[],
): { item: Item; last: Decision }[] {
  const places = new Set(present.map((item) => ledger.placeOf(item)));
  const isGone = (decision: Decision): boolean => decision.digest !== REMOVED && !places.has(placeOf(decision));
  const own = [...ledger.baseline.parts.values()];
  const gone = (own.length > 0 ? own : [...sinceFormat1, ...partsOfOriginal(present, ledger, isGone)]).filter(isGone);
  return [...new Map(gone.map((last) => [placeOf(last), last])).values()].map((last) => {
    const { kind, name, path, pack } = last;
    const isBorrowed = last.date !== undefined && pack !== ledger.pack;
    const description = describePart(last) + (isBorrowed ? ` (in ${pack}, which has the same description)` : '');
    const item = { kind, name, path, line: null, description, content: REMOVED };
    return { item, last };
  });
}

/**
 * For a pack with no decisions of its own: the parts that it lacks, compared with the most similar approved pack that
 * has the same description and authors. This stops an author from hiding a removed safeguard by renaming the pack.
 * Missing skills and single files are allowed, as they would be in a smaller edition.
 */
function partsOfOriginal(present: readonly Item[], ledger: Ledger, isGone: (part: Decision) => boolean): Decision[] {
  const details = present.find(isPackDetails);
  const packs = new Set(details ? ledger.matching(details).map(({ pack }) => pack) : []);
  const mayBeSafeguard = ({ kind, path }: Decision): boolean => kind !== 'file' && !isUnder(path, 'skills');
  const lacking = [...packs].map((pack) => ledger.lastApproved(pack).filter(mayBeSafeguard).filter(isGone));
  return lacking.sort((a, b) => a.length - b.length)[0] ?? [];
}
