import { join } from 'node:path';
import { kindOf, listFolder, readText, sizeOf } from '../host/files.js';
import { MIB } from '../model/limits.js';

const LARGEST_STORE = MIB;
const DEEPEST = 3;

/** Kept among credentials, but a pack may repeat what it holds. */
export function isPublicByDesign(path: string): boolean {
  return /(?:known_hosts(?:\.old)?|authorized_keys|\.pub)$/.test(path);
}

/** The text of a store, or of each file in a folder of them. A link is followed: .env often is one. */
export function storeTexts(location: string, depth = 0): string[] {
  const kind = kindOf(location);
  if (kind === 'file') return sizeOf(location) > LARGEST_STORE ? [] : [readText(location)];
  if (kind !== 'folder' || depth >= DEEPEST) return [];
  const names = listFolder(location).filter((name) => !isPublicByDesign(name));
  return names.flatMap((name) => storeTexts(join(location, name), depth + 1));
}

export async function readCredentials(stores: readonly string[]): Promise<string[]> {
  if (stores.length === 0) return [];
  const { credentialValues } = await import('./credential-values.js');
  return [...new Set(stores.flatMap((store) => storeTexts(store)).flatMap(credentialValues))];
}
