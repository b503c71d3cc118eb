import { isAbsolute, posix, relative } from 'node:path';
import { isUnder } from '../core/paths.js';
import { redactor } from '../scrub/redactor.js';
import { isInside } from './open/places.js';

/**
 * Returns a test for whether a path is at or under one that the user typed. The user may type the real path, or the
 * masked one from our output.
 */
export function pathTest(typed: string): (path: string) => boolean {
  const named = posix.normalize(typed.normalize('NFC').replaceAll('\\', '/')).replace(/\/$/, '');
  const isAt = (path: string): boolean => named === '.' || path === named || isUnder(path, named);
  return (path) => isAt(path) || isAt(redactor().mask(path));
}

/**
 * Makes a typed path relative to the pack. Shells complete paths from the working folder, so `packs/a/SOUL.md` is
 * accepted as well as `SOUL.md`.
 */
export function pathInPack(root: string, typed: string): string {
  const leadsIn = isInside(root, typed) && (isAbsolute(typed) || !isInside(root, '.'));
  return leadsIn ? relative(root, typed) || '.' : typed;
}

/** Tests a finding, or anything else with a place, against a PATH[:LINE[:COLUMN]] that the user typed. */
export function atPlace(
  place: string,
): (item: { path: string; line: number | null; column?: number | null }) => boolean {
  const [, typed = '', line, column] = /^(.*?)(?::(\d+))?(?::(\d+))?$/s.exec(place) ?? [];
  const isAt = pathTest(typed);
  return (item) =>
    (line === undefined || item.line === Number(line)) &&
    (column === undefined || item.column === Number(column)) &&
    isAt(item.path);
}
