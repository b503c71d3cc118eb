import { basename, resolve } from 'node:path';
import { kindOf } from '../host/files.js';
import { readFolder } from '../host/read-folder.js';
import { PackError } from '../model/errors.js';
import { finding } from '../model/finding.js';
import { RECIPE_FILE } from '../model/recipe.js';
import type { LeftOut } from '../model/subject.js';
import { FileTree } from '../model/tree.js';
import { unwantedEntry } from '../model/unwanted.js';
import { findPack } from '../source/locate.js';
import { expectWork } from '../workers/pool.js';
import { hygieneFor, type OpenOptions, type Target } from './target-context.js';

export type { OpenOptions, PackSource, Target } from './target-context.js';

/** Reads a pack (by name or folder), any other folder, or an archive. */
export async function openTarget(path: string, options: OpenOptions = {}): Promise<Target> {
  const kind = kindOf(path);
  if (kind === 'file' || kind === 'other') {
    if (basename(path) === RECIPE_FILE) return openTarget(resolve(path, '..'), options);
    return (await import('./open-archive.js')).openArchive(path, options);
  }
  const location = findPack(path);
  if (location) return (await import('./open-pack.js')).openPack(location, options);
  if (kind === 'missing') throw new PackError(`no such folder, archive or pack: ${path}`);
  return openFolder(path, options);
}

/** Every file but `.git`, or `only` the one with that name. */
export async function openFolder(root: string, options: OpenOptions, only?: string): Promise<Target> {
  const leftOut: LeftOut[] = [];
  const credentialStores: string[] = [];
  const { files, unread, refusal } = readFolder(root, {
    onProgress: options.scrubbing ? expectWork : undefined,
    wanted({ path, name, kind }) {
      if (only !== undefined && name !== only.normalize('NFC')) return false;
      if (name === '.git') leftOut.push({ path: kind === 'folder' ? `${path}/` : path, reason: "git's own data" });
      if (kind !== 'link' && unwantedEntry(name, kind === 'folder', path === name) === 'credential-store')
        credentialStores.push(resolve(root, path));
      return name !== '.git';
    },
  });
  const { findings, ...hygiene } = await hygieneFor(undefined, {
    root,
    privateFile: options.privateFile,
    required: false,
    credentialStores,
    builder: true,
  });
  return {
    kind: 'folder',
    name: basename(resolve(root)),
    root,
    tree: new FileTree(files),
    leftOut,
    readable: refusal === undefined,
    findings: [
      ...(refusal ? [refusal] : []),
      ...unread.map(({ path }) => finding('source/not-read', path)),
      ...findings,
    ],
    waivers: [],
    waiversCount: true,
    ...hygiene,
  };
}
