const CLEAR_LINE = '\r\x1b[K';
// Quick work stays silent.
const QUIET_SECONDS = 0.25;
let shown = false;

/** Names the current step on a terminal's stderr. */
export function showStep(step: string): void {
  if (process.uptime() < QUIET_SECONDS || !process.stderr.isTTY) return;
  process.stderr.write(`${CLEAR_LINE}${step}...`);
  shown = true;
}

export function clearStep(): void {
  if (shown) process.stderr.write(CLEAR_LINE);
  shown = false;
}
