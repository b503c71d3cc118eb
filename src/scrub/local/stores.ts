import { join } from 'node:path';
import type { ByteSource } from '../../core/bytes.js';
import { hermesNames } from '../../core/hermes-facts.js';
import { MIB } from '../../core/limits.js';
import { decodeText } from '../../core/text.js';
import { NESTED_STORES, unwantedEntry } from '../../core/unwanted.js';
import { fileSource, kindOf, listFolder, realPath } from '../../host/files.js';
import { credentialValues } from './credentials.js';

/** A larger file is mostly data, so only the values under a secret's name are taken from it. */
const LARGEST_WHOLE = MIB;
/** Deeper inside a folder such as .azure lie caches and programs, so the same goes for their files. */
const DEEPEST_WHOLE = 3;
/** Longer than any setting that is looked for. */
const OVERLAP = 16 * 1024;
/** It starts a line or is a key of its own, unlike a name inside a text that the file holds. */
const SECRET_NAME = String.raw`(?:pass|pwd|secret|token|key|auth|credential)[\w-]{0,32}(?=["']?[ \t]{0,9}[:=>])(?<=(?:^|["'{,<])[ \t-]{0,64}([\w.-]{3,64}))`;
const VALUE = String.raw`["']?[ \t]{0,9}[:=>][ \t]{0,9}(?:"([^"\n]{6,8192})"|'([^'\n]{6,8192})'|((?:Bearer )?[^\s"',<{[]{6,8192}))`;
const NAMED_SECRET = new RegExp(String.raw`${SECRET_NAME}${VALUE}|://[^\s/:@"']{0,99}:([^\s/@"']{6,200})@`, 'gim');
/** The home folder of the agent's own programs, and Hermes's copies from before an update. */
const HOLD_STORES = ['home', 'backups'];

/** The disk paths of the stores at the top of a profile or a pack, and at the places below it where Hermes keeps one. */
export function credentialStoresIn(root: string, within = HOLD_STORES): string[] {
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

/** Kept among credentials, but a pack may repeat what it holds. */
export function isPublicByDesign(path: string): boolean {
  return /(?:known_hosts(?:\.old)?|authorized_keys|\.pub)$/.test(path);
}

/** The settings that have a secret's name, one a line. It reads a piece at a time, so a file may be of any size. */
function namedSecrets(source: ByteSource): string {
  const lines = new Set<string>();
  for (let at = 0; at < source.length; at += MIB) {
    // Without its NULs, UTF-16 reads as ASCII.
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

/** Nothing for a binary file, such as a browser's cache, whose noise would pass for credentials. */
export function storeText(source: ByteSource, isWhole = source.length <= LARGEST_WHOLE): string {
  const text = decodeText(source.subarray(0, isWhole ? source.length : 4096));
  if (text.slice(0, 512).includes('\0')) return '';
  return isWhole ? text : namedSecrets(source);
}

/** The text of a store, or of each file in a folder of them. A link is followed: .env often is one. */
export function storeTexts(location: string, depth = 0, seen = new Set<string>()): string[] {
  const kind = kindOf(location);
  if (kind === 'file') return [storeText(fileSource(location), depth > DEEPEST_WHOLE ? false : undefined)];
  if (kind !== 'folder' || seen.size === seen.add(realPath(location)).size) return [];
  const isRead = (name: string): boolean =>
    !isPublicByDesign(name) && (depth < DEEPEST_WHOLE || /^[\w-]+$|\.(?:json|ya?ml|toml|ini|env)$/i.test(name));
  return listFolder(location)
    .filter(isRead)
    .flatMap((name) => storeTexts(join(location, name), depth + 1, seen));
}

export function readCredentials(stores: readonly string[]): string[] {
  return [...new Set([...new Set(stores)].flatMap((store) => storeTexts(store)).flatMap(credentialValues))];
}
