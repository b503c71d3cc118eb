import { basename, join } from 'node:path';
import { attempt } from '../core/errors.js';
import { listAt, valueAt } from '../core/shape.js';
import { readText } from './files.js';
import { isRunning, isSameProcess } from './lock.js';

/**
 * Whether a Hermes gateway is serving this profile. It may be the profile's own, or the default profile's shared one.
 * See gateway/status.py in Hermes for the state files.
 */
export function isGatewayRunning(profile: string): boolean {
  const read = (...path: string[]): unknown => attempt(() => JSON.parse(readText(join(profile, ...path))));
  const shared = read('../..', 'gateway_state.json');
  const servesThis = listAt(shared, 'served_profiles').includes(basename(profile));
  return [read('gateway.pid'), read('gateway_state.json'), servesThis ? shared : undefined].some(isLive);
}

/**
 * A state file survives a crash, and its pid may have been reused, so the start time is compared too. Early Hermes
 * releases wrote only the pid.
 */
function isLive(record: unknown): boolean {
  const pid = Number(valueAt(record, 'pid') ?? record);
  const started = valueAt(record, 'start_time');
  if (!(pid > 0) || ['stopped', 'startup_failed'].includes(String(valueAt(record, 'gateway_state')))) return false;
  return started ? isSameProcess(pid, String(started)) : isRunning(pid);
}
