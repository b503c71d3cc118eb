const CLEAR_LINE = '\r\x1b[K';
// Quick work stays silent.
const QUIET_SECONDS = 0.25;
let shown = false;

/** Names the current step on a terminal's stderr. */
export function showStep(step: string): void {
  if (!process.stderr.isTTY || process.uptime() < QUIET_SECONDS) return;
  process.stderr.write(`${CLEAR_LINE}${step}...`);
  shown = true;
}

export function clearStep(): void {
  if (shown) process.stderr.write(CLEAR_LINE);
  shown = false;
}
