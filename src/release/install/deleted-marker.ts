import { basename, dirname, join } from 'node:path';
import { kindOf, remove } from '../../host/files.js';

// `hermes profile delete` leaves a marker, and Hermes refuses the profile while that exists.
// Source: https://github.com/NousResearch/hermes-agent/pull/97128

/** By these Hermes tells a profile from a folder that a logger made again (pull request 113377). */
const IDENTITY_FILES = ['config.yaml', '.env', 'SOUL.md', 'profile.yaml', 'auth.json', 'state.db'];

function markerOf(root: string): string {
  return join(dirname(root), '.deleted', basename(root));
}

/** Whether the folder is only what a running Hermes made again after the profile was deleted, such as its logs. */
export function isLeftOfDeleted(root: string): boolean {
  return kindOf(markerOf(root)) === 'file' && IDENTITY_FILES.every((name) => kindOf(join(root, name)) === 'missing');
}

/** Call it once the profile holds the release. If the run is killed before, the same command run again gets here. */
export function clearDeletedMarker(root: string): void {
  if (kindOf(markerOf(root)) === 'file') remove(markerOf(root));
}
