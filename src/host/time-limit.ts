import { runInNewContext } from 'node:vm';

/**
 * Gives a function that stops work after `eachMs`, even inside a regular expression, and then returns undefined.
 * Once `totalMs` is spent it starts no more work.
 */
export function timeLimit(eachMs: number, totalMs = eachMs): <T>(work: () => T) => T | undefined {
  let left = totalMs;
  return (work) => {
    if (left < 1) return undefined;
    const start = performance.now();
    try {
      // The context is there only for its timer; the script is ours.
      return runInNewContext('work()', { work }, { timeout: Math.ceil(Math.min(eachMs, left)) });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
      throw error;
    } finally {
      left -= performance.now() - start;
    }
  };
}
