import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Runs an executable that records which functions it uses, and returns the path of its record. Bun then lays those
 * functions side by side, so that a start reads less of the file. No function is compiled differently
 * (https://bun.com/docs/compiler/aot).
 */
export function recordOrder(executable: string, folder: string): string {
  const order = join(folder, 'build.order');
  mkdirSync(folder);
  // With none of the builder's environment, the record is the same on every machine.
  const env = { HOME: folder, BUN_AOT_ORDER_OUT: order };
  execFileSync(executable, ['build', 'sitebase'], { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] });
  return order;
}
