import { join } from 'node:path';
import { finding, type RawFinding } from '../core/finding.js';
import { SYNC_FILE } from '../core/recipe.js';
import { kindOf, readPart } from '../host/files.js';

/**
 * Warns of a sync state file in the old format, so that an author who no longer runs `sync` also hears of it. The
 * format version is always at the start of the file.
 */
export function checkSyncState(root: string): RawFinding[] {
  const location = join(root, SYNC_FILE);
  const isOld = kindOf(location) === 'file' && /"formatVersion":\s*1\b/.test(String(readPart(location, 64)));
  return isOld ? [finding('source/old-sync-state', SYNC_FILE)] : [];
}
