import { isUnder } from '../../core/paths.js';
import { type Decision, placeOf, REMOVED } from './decision.js';
import { describePart, type Item, isPackDetails } from './items.js';
import type { Ledger } from './ledger.js';

/** What the last approved release had and this one lacks, each with the decision on it. */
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
 * A pack passes with no decision of its own only if it has the description and authors of an approved pack. It is then
 * compared with the closest such pack, so that a new name cannot hide the loss of a safeguard. It may have fewer skills
 * and documents, as an edition of that pack would.
 */
function partsOfOriginal(present: readonly Item[], ledger: Ledger, isGone: (part: Decision) => boolean): Decision[] {
  const details = present.find(isPackDetails);
  const packs = new Set(details ? ledger.matching(details).map(({ pack }) => pack) : []);
  const mayGuard = ({ kind, path }: Decision): boolean => kind !== 'file' && !isUnder(path, 'skills');
  const lacking = [...packs].map((pack) => ledger.lastApproved(pack).filter(mayGuard).filter(isGone));
  return lacking.sort((a, b) => a.length - b.length)[0] ?? [];
}
