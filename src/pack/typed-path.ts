import { isAbsolute, posix, relative } from 'node:path';
import { isUnder } from '../core/paths.js';
import { redactor } from '../scrub/redactor.js';
import { isInside } from './open/places.js';

/** Tests paths against a file or folder that the user named, either as it is on disk or masked, as it was shown. */
export function pathTest(typed: string): (path: string) => boolean {
  const named = posix.normalize(typed.normalize('NFC').replaceAll('\\', '/')).replace(/\/$/, '');
  const isAt = (path: string): boolean => named === '.' || path === named || isUnder(path, named);
  return (path) => isAt(path) || isAt(redactor().mask(path));
}

/** Paths are relative to the pack, but a shell completes them from the working folder, so one that leads in counts too. */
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
