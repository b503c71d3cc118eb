import { beforeEach } from 'vitest';

export const IS_POSIX = process.platform !== 'win32';

let running = { skip: (_note) => {} };
beforeEach((context) => {
  running = context;
});

/** On Windows, skips the rest of the running test. */
export function needsPosix() {
  if (!IS_POSIX) running.skip('needs a POSIX shell, modes, links or signals');
}
