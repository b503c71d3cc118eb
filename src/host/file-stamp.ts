import { statSync } from 'node:fs';

/** Two writes this close together may get one time: kernels stamp by the tick, and some file systems by whole seconds. */
const TICK_MS = { fine: 50, coarse: 3000 };

/** Text that any later write to the file will change. There is none while the last write is too fresh to promise that. */
export function fileStamp(path: string): string | undefined {
  const now = Date.now();
  try {
    const { dev, ino, size, mtimeMs, ctimeMs } = statSync(path);
    const tick = mtimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
    return now - Math.max(mtimeMs, ctimeMs) > tick ? [dev, ino, size, mtimeMs, ctimeMs].join() : undefined;
  } catch {
    return undefined;
  }
}
