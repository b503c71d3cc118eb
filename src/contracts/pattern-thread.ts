import { MIB } from '../core/limits.js';
import { isolated } from '../host/isolated.js';
import type { PatternJobs, PatternReply } from './pattern-jobs.js';

const MOST_BYTES = 512 * MIB;

/** Gives undefined when the time ran out. */
export type PatternRunner = <Kind extends keyof PatternJobs>(
  kind: Kind,
  input: PatternJobs[Kind]['input'],
) => PatternReply<PatternJobs[Kind]['output']> | undefined;

/**
 * Runs a user's patterns on another thread, and gives each job `eachMs`. Once the jobs have used up `totalMs`, it
 * starts no more. It takes a thread because Bun cannot interrupt a regular expression that is running.
 */
export function patternRunner(eachMs: number, totalMs = eachMs): PatternRunner {
  let left = totalMs;
  return (kind, input) => {
    if (left <= 0) return undefined;
    const limits = { totalMs: eachMs, stepMs: eachMs, stepBytes: MOST_BYTES };
    const start = performance.now();
    const reply = isolated<PatternReply<never>>('pattern-worker', { kind, ...input }, limits);
    left -= Math.min(eachMs, performance.now() - start);
    return reply;
  };
}
