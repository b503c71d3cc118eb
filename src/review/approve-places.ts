import { PackError } from '../core/errors.js';
import type { Item } from '../pack/approvals/items.js';
import { placeToType } from '../pack/approvals/judge.js';
import type { Lookup } from '../pack/approvals/look-up.js';
import { atPlace, pathTest } from '../pack/typed-path.js';
import { redactor } from '../scrub/redactor.js';

/** What is open at the places that the reviewer named. A value that appears twice in a file is approved at both lines. */
export function chosenAt(lookups: readonly Lookup[], places: readonly string[]): Set<Lookup> {
  const keyOf = ({ item }: Lookup): string => [item.kind, item.name, item.path, item.content].join('\0');
  const named = new Set(places.flatMap((place) => lookupsAt(lookups, place)).map(keyOf));
  return new Set(lookups.filter((lookup) => lookup.decision === undefined && named.has(keyOf(lookup))));
}

function lookupsAt(lookups: readonly Lookup[], place: string): Lookup[] {
  // "." is the place of the pack's own licence, and must not mean everything.
  const isAt = /^\.\/?$/.test(place) ? ({ path }: Item): boolean => path === '.' : atPlace(place);
  const isNamed = (item: Item): boolean =>
    place.includes('#') && [placeToType(item), redactor().mask(placeToType(item))].includes(place);
  const there = lookups.filter(({ item }) => isAt(item) || isNamed(item));
  if (there.length > 0) return there;
  const isInside = pathTest(place.replace(/(?::\d+)+$/, ''));
  const owner = lookups.find(({ item }) => item.part?.files.some(({ path }) => isInside(path)))?.item;
  const hint = owner
    ? `It belongs to ${owner.description}, which is approved as a whole. Name ${owner.path}.`
    : 'Without a place, `pack approve` lists what is open.';
  throw new PackError('usage', `there is nothing to decide at ${place}`, hint);
}
