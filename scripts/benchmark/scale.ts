import { matchesFor } from './goals.js';
import type { Input } from './inputs.js';
import { onNode, peakMemory, race } from './measure.js';

const MIB = 1024 * 1024;
const TIME_GOAL = 11;

function memoryCell(used: number | undefined, allowed: number): string {
  if (used === undefined) return 'needs GNU time';
  return `${used.toFixed(0)} of ${allowed.toFixed(0)} MiB${used <= allowed ? '' : ' MISSED'}`;
}

/** Time and memory at ten times the size, against the same command on the base input. */
export function scaleRows(base: Input, tenfold: Input, work: string): string[][] {
  const baseMatches = matchesFor(base, work);
  const allowed = (3 * tenfold.bytes) / MIB + 200;
  return matchesFor(tenfold, work).map(({ command, ours }, index) => {
    const [once = 0, tenTimes = 0] = race([baseMatches[index]?.ours ?? ours, ours], 3, work);
    return [
      `\`${command}\``,
      tenfold.label,
      `${tenTimes.toFixed(0)} ms`,
      `${(tenTimes / once).toFixed(1)} x${tenTimes / once <= TIME_GOAL ? '' : ' MISSED'}`,
      ...[ours, onNode(ours)].map((contender) => memoryCell(peakMemory(contender, work), allowed)),
    ];
  });
}
