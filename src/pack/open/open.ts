import { basename, dirname, resolve, sep } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding } from '../../core/finding.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { LeftOut } from '../../core/subject.js';
import { FileTree } from '../../core/tree.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { kindOf } from '../../host/files.js';
import { expectWork } from '../../host/pool.js';
import { readFolder } from '../../host/read-folder.js';
import { redactor } from '../../scrub/redactor.js';
import { findPack } from '../locate.js';
import { openArchive } from './archive.js';
import { openPack } from './source.js';
import { hygieneFor, type OpenOptions, type Target } from './target.js';

export type { OpenOptions, PackSource, Target } from './target.js';

/** Reads a pack (by name or folder), any other folder, or an archive. */
export async function openTarget(path: string, options: OpenOptions = {}): Promise<Target> {
  const kind = kindOf(path);
  if (kind === 'file' || kind === 'other') {
    if (basename(path) === RECIPE_FILE) return openTarget(resolve(path, '..'), options);
    return openArchive(path, options);
  }
  const location = findPack(path);
  if (location) return openPack(location, options);
  if (kind === 'missing') throw new PackError('not-found', `no such folder, archive or pack: ${path}`);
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
  redactor().watch(files);
  const { findings, ...hygiene } = await hygieneFor(undefined, {
    root,
    privateFile: options.privateFile,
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

const LEADS_ITS_FOLDER =
  /\/(?:(?:SKILL|SOUL|instructions)\.md|(?:capability_schema_contract|protocol|distribution)\.yaml)$/;
const ONE_FOLDER_DOWN = /\/(?:schemas\/[^/]+\.ya?ml|cron\/jobs\.json)$/;
const STANDS_ALONE = /\.(?:md|json|ya?ml)$/i;

/** Editors and commit hooks pass the file that changed. One that is part of a whole stands for that whole. */
export function openPart(path: string, options: OpenOptions = {}): Promise<Target> {
  if (kindOf(path) !== 'file' || basename(path) === RECIPE_FILE) return openTarget(path, options);
  const full = resolve(path);
  const slashed = full.replaceAll(sep, '/');
  if (LEADS_ITS_FOLDER.test(slashed)) return openTarget(dirname(full), options);
  if (ONE_FOLDER_DOWN.test(slashed)) return openTarget(dirname(dirname(full)), options);
  return STANDS_ALONE.test(path) ? openFolder(dirname(full), options, basename(path)) : openTarget(path, options);
}
