import { finding, type RawFinding } from '../model/finding.js';
import { LIMITS } from '../model/limits.js';
import type { PlatformLimits } from '../model/record.js';
import { plural } from '../model/text.js';
import type { FileTree } from '../model/tree.js';

export function overLimit(
  path: string,
  what: string,
  amount: number,
  limit: number | undefined,
  unit: string,
): RawFinding[] {
  if (limit === undefined || amount <= limit) return [];
  return [
    finding('source/limit', path, {
      message: `${what} has ${plural(amount, unit)}; the limit is ${plural(limit, unit)}`,
    }),
  ];
}

/** The receiving platform's limits, and our own once shared, vendored and generated files are counted. */
export function checkLimits(tree: FileTree, limits: PlatformLimits = {}): RawFinding[] {
  return [
    ...overLimit('', 'the pack', tree.files.length, Math.min(limits.files ?? LIMITS.files, LIMITS.files), 'file'),
    ...overLimit('', 'the pack', tree.totalBytes, LIMITS.totalBytes, 'byte'),
    ...tree.files.flatMap(({ path, bytes }) => overLimit(path, 'the file', bytes.length, limits.fileBytes, 'byte')),
  ];
}
