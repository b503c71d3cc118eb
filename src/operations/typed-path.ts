import { posix } from 'node:path';
import type { Mask } from '../model/outcome.js';
import { isUnder } from '../model/paths.js';

/** Tests paths against a file or folder that the user named, either as it is on disk or masked, as it was shown. */
export function pathTest(typed: string, mask: Mask): (path: string) => boolean {
  const named = posix.normalize(typed.normalize('NFC').replaceAll('\\', '/')).replace(/\/$/, '');
  const isAt = (path: string): boolean => named === '.' || path === named || isUnder(path, named);
  return (path) => isAt(path) || isAt(mask(path));
}
