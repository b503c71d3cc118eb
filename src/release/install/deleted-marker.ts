import { basename, dirname, join } from 'node:path';
import { kindOf, remove } from '../../host/files.js';

// `hermes profile delete` leaves a marker, and Hermes refuses the profile while that exists.
// Source: https://github.com/NousResearch/hermes-agent/pull/97128

/** Hermes uses these files to tell a real profile from a folder that its logger recreated (pull request 113377). */
const IDENTITY_FILES = ['config.yaml', '.env', 'SOUL.md', 'profile.yaml', 'auth.json', 'state.db'];

function markerOf(root: string): string {
  return join(dirname(root), '.deleted', basename(root));
}

/** Whether the folder holds only what a running Hermes recreated after the profile was deleted, such as its logs. */
export function isLeftoverOfDeletedProfile(root: string): boolean {
  return kindOf(markerOf(root)) === 'file' && IDENTITY_FILES.every((name) => kindOf(join(root, name)) === 'missing');
}

/**
 * Call this after the profile is written. If the process is killed before that, running it again removes the marker.
 */
export function clearDeletedMarker(root: string): void {
  if (kindOf(markerOf(root)) === 'file') remove(markerOf(root));
}
