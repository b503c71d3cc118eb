import type { RawFinding } from '../../model/finding.js';
import { conclude, type Outcome, type Strictness } from '../../model/outcome.js';
import type { Target } from '../target.js';

/** Of what was noticed while reading the target, only errors bear on a command that uses its contracts. */
export function judge(target: Target, findings: readonly RawFinding[], { strict = false }: Strictness): Outcome {
  const { waivers, waiversCount, mask } = target;
  const readingErrors = target.findings.filter(({ severity }) => severity === 'error');
  return conclude(readingErrors.concat(findings), { waivers, waiversCount, mask, strict });
}

/** A copy of plain data with every string, keys included, passed through the mask. */
export function maskAll<T>(data: T, mask: Target['mask']): T {
  if (typeof data === 'string') return mask(data) as T;
  if (Array.isArray(data)) return data.map((item) => maskAll(item, mask)) as T;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [mask(key), maskAll(value, mask)])) as T;
}
