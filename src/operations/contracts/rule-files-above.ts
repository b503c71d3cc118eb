import { basename, resolve } from 'node:path';
import { CONTRACT_FILE, PROTOCOL_FILE } from '../../contracts/presence.js';
import { readIfPresent } from '../../host/files.js';
import type { Subject } from '../../model/subject.js';
import type { PackFile } from '../../model/tree.js';

/** A capabilities folder, or one capability, given alone is still under the contract and protocol beside it. */
export function ruleFilesAbove({ kind, root }: Subject & { root: string }): PackFile[] {
  const depth = ['.', '..'].findIndex((step) => basename(resolve(root, step)).toLowerCase() === 'capabilities');
  if (kind !== 'folder' || depth === -1) return [];
  return [CONTRACT_FILE, PROTOCOL_FILE].flatMap((name) => {
    const path = '../'.repeat(depth + 1) + name;
    const bytes = readIfPresent(resolve(root, path));
    return bytes ? [{ path, bytes, executable: false }] : [];
  });
}
