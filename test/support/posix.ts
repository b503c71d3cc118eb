import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach } from 'vitest';
import { folder } from './trees.js';

export const IS_POSIX = process.platform !== 'win32';

let running = { skip: (_note) => {} };
beforeEach((context) => {
  running = context;
});

/** On Windows, skips the rest of the running test. */
export function needsPosix() {
  if (!IS_POSIX) running.skip('needs a POSIX shell, modes, names, links or signals');
}

/** Skips the running test for the executable, into which no code can be preloaded. */
export function needsNode() {
  if (process.env.PACK_TEST_EXECUTABLE) running.skip('preloads code into Node');
}

/** Skips the running test on a disk that takes these names for one, as those of macOS and Windows may. */
export function needsDistinctNames(one, other) {
  if (existsSync(join(folder({ [one]: '' }), other))) running.skip('the disk takes both names for one');
}
