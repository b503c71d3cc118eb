import { join } from 'node:path';
import type { ByteSource } from '../../core/bytes.js';
import { addIfNew } from '../../core/groups.js';
import { hermesNames } from '../../core/hermes-facts.js';
import { MIB } from '../../core/limits.js';
import { decodeText } from '../../core/text.js';
import { NESTED_STORES, unwantedEntry } from '../../core/unwanted.js';
import { fileSource, kindOf, listFolder, realPath } from '../../host/files.js';
import { credentialValues } from './credentials.js';

/** A larger file is mostly data, so only the values under a secret's name are taken from it. */
const LARGEST_WHOLE = MIB;
/** The same applies to files deeper than this in a folder such as .azure, which are mostly caches and programs. */
const DEEPEST_WHOLE = 3;
/** The pieces of a large file overlap by this much, which is longer than any setting that is looked for. */
const OVERLAP = 16 * 1024;
/** A secret's name that starts a line or is a key. A mention in the middle of a longer text does not match. */
const SECRET_NAME = String.raw`(?:pass|pwd|secret|token|key|auth|credential)[\w-]{0,32}(?=["']?[ \t]{0,9}[:=>])(?<=(?:^|["'{,<])[ \t-]{0,64}([\w.-]{3,64}))`;
const VALUE = String.raw`["']?[ \t]{0,9}[:=>][ \t]{0,9}(?:"([^"\n]{6,8192})"|'([^'\n]{6,8192})'|((?:Bearer )?[^\s"',<{[]{6,8192}))`;
const NAMED_SECRET = new RegExp(String.raw`${SECRET_NAME}${VALUE}|://[^\s/:@"']{0,99}:([^\s/@"']{6,200})@`, 'gim');
/**
 * Folders with stores of their own: the home folder of the agent's programs, and Hermes's backups from before an
 * update.
 */
const FOLDERS_WITH_STORES = ['home', 'backups'];

/**
 * The paths of the credential stores, such as .env and auth.json, at the top of a profile or pack, and in the
 * subfolders where Hermes keeps one.
 */
export function credentialStoresIn(root: string, within = FOLDERS_WITH_STORES): string[] {
  const names = listFolder(root);
  const nested = [...hermesNames('credentialStores').keys(), ...NESTED_STORES]
    .filter((path) => path.includes('/') && names.includes(path.slice(0, path.indexOf('/'))))
    .map((path) => join(root, path));
  const isStore = (name: string): boolean =>
    unwantedEntry(name, kindOf(join(root, name)) === 'folder', true) === 'credential-store';
  const inner = within
    .filter((name) => names.includes(name))
    .flatMap((name) => credentialStoresIn(join(root, name), []));
  return [...names.filter(isStore).map((name) => join(root, name)), ...nested, ...inner];
}

/** Files such as public keys lie among credentials, but a pack is free to repeat their content. */
export function isPublicByDesign(path: string): boolean {
  return /(?:known_hosts(?:\.old)?|authorized_keys|\.pub)$/.test(path);
}

/** The settings that have a secret's name, one on each line. The file is read in pieces, so it may be of any size. */
function namedSecrets(source: ByteSource): string {
  const lines = new Set<string>();
  for (let at = 0; at < source.length; at += MIB) {
    // Removing the NULs turns UTF-16 into ASCII.
    const piece = source
      .subarray(Math.max(0, at - OVERLAP), at + MIB)
      .toString()
      .replaceAll('\0', '');
    for (const { 0: whole, 1: key = 'password', index, ...values } of piece.matchAll(NAMED_SECRET)) {
      const isCut = index + whole.length === piece.length && at + MIB < source.length;
      if (!isCut) lines.add(`${key}="${values[2] ?? values[3] ?? values[4] ?? values[5]}"`);
    }
  }
  return [...lines].join('\n');
}

/**
 * The text of a store. A binary file, such as a browser's cache, gives "", as its noise would be taken for credentials.
 */
export function storeText(source: ByteSource, isWhole = source.length <= LARGEST_WHOLE): string {
  const text = decodeText(source.subarray(0, isWhole ? source.length : 4096));
  if (text.slice(0, 512).includes('\0')) return '';
  return isWhole ? text : namedSecrets(source);
}

/** The text of a store, or of each file in a folder of stores. Links are followed, because .env is often a link. */
export function storeTexts(location: string, depth = 0, seen = new Set<string>()): string[] {
  const kind = kindOf(location);
  if (kind === 'file') return [storeText(fileSource(location), depth > DEEPEST_WHOLE ? false : undefined)];
  if (kind !== 'folder' || !addIfNew(seen, realPath(location))) return [];
  const isRead = (name: string): boolean =>
    !isPublicByDesign(name) && (depth < DEEPEST_WHOLE || /^[\w-]+$|\.(?:json|ya?ml|toml|ini|env)$/i.test(name));
  return listFolder(location)
    .filter(isRead)
    .flatMap((name) => storeTexts(join(location, name), depth + 1, seen));
}

/** The distinct credentials in the stores at these paths. The scrub then searches a pack for these exact values. */
export function readCredentials(stores: readonly string[]): string[] {
  return [...new Set([...new Set(stores)].flatMap((store) => storeTexts(store)).flatMap(credentialValues))];
}
