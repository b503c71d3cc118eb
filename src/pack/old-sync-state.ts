import { join } from 'node:path';
import { finding, type RawFinding } from '../core/finding.js';
import { SYNC_FILE } from '../core/recipe.js';
import { kindOf, readPart } from '../host/files.js';

/** An author who no longer syncs would not hear of it otherwise. Every release has written the version first. */
export function checkSyncState(root: string): RawFinding[] {
  const location = join(root, SYNC_FILE);
  const isOld = kindOf(location) === 'file' && /"formatVersion":\s*1\b/.test(String(readPart(location, 64)));
  return isOld ? [finding('source/old-sync-state', SYNC_FILE)] : [];
}
