import { PackError } from '../core/errors.js';
import type { Item } from '../pack/approvals/items.js';
import { placeArgument } from '../pack/approvals/judge.js';
import type { Lookup } from '../pack/approvals/look-up.js';
import { atPlace, pathTest } from '../pack/typed-path.js';
import { redactor } from '../scrub/redactor.js';

/**
 * Selects what `pack approve` is to approve: the undecided items at the places (PATH, PATH:LINE or PATH#NAME) that the
 * reviewer named. An item is a part of the pack, a licence or a finding, and its lookup adds any decision on it. If a
 * value appears twice in a file, both lines are chosen.
 */
export function chosenAt(lookups: readonly Lookup[], places: readonly string[]): Set<Lookup> {
  const keyOf = ({ item }: Lookup): string => [item.kind, item.name, item.path, item.content].join('\0');
  const named = new Set(places.flatMap((place) => lookupsAt(lookups, place)).map(keyOf));
  return new Set(lookups.filter((lookup) => lookup.decision === undefined && named.has(keyOf(lookup))));
}

function lookupsAt(lookups: readonly Lookup[], place: string): Lookup[] {
  // "." means the pack's own licence. It must not select everything in the pack.
  const isAt = /^\.\/?$/.test(place) ? ({ path }: Item): boolean => path === '.' : atPlace(place);
  const isNamed = (item: Item): boolean =>
    place.includes('#') && [placeArgument(item), redactor().mask(placeArgument(item))].includes(place);
  const there = lookups.filter(({ item }) => isAt(item) || isNamed(item));
  if (there.length > 0) return there;
  const isInside = pathTest(place.replace(/(?::\d+)+$/, ''));
  const owner = lookups.find(({ item }) => item.part?.files.some(({ path }) => isInside(path)))?.item;
  const hint = owner
    ? `It belongs to ${owner.description}, which is approved as a whole. Name ${owner.path}.`
    : 'Without a place, `pack approve` lists the places that need a decision.';
  throw new PackError('usage', `there is nothing to decide at ${place}`, hint);
}
