import { basename, join, resolve } from 'node:path';
import { finding } from '../../core/finding.js';
import { folderOf, lineage } from '../../core/paths.js';
import type { LeftOut } from '../../core/subject.js';
import { FileTree } from '../../core/tree.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { kindOf, listFolder, realPath } from '../../host/files.js';
import { type FolderContents, readFiles, readFolder } from '../../host/read-folder.js';
import { credentialStoresIn } from '../../scrub/local/stores.js';
import { redactor } from '../../scrub/redactor.js';
import { checkSparseFolder } from '../git/sparse.js';
import { folderLocator, pathFrom } from './places.js';
import { isScopeMark, withScopes } from './scopes.js';
import { type Hygiene, loadHygiene, type OpenOptions, scanAheadFor, type Target, withStores } from './target.js';

/** Opens a plain folder. It reads every file except `.git`, or only those that the `wanted` option accepts. */
export async function openFolder(root: string, options: OpenOptions): Promise<Target> {
  const { privateFile, wanted } = options;
  const hygiene = await loadHygiene({ root, privateFile, builder: wanted === undefined });
  const leftOut: LeftOut[] = [];
  // A folder such as proxy/ is a Hermes credential store only in a profile, which is recognised by its SOUL.md.
  const stores = kindOf(join(root, 'SOUL.md')) === 'file' ? credentialStoresIn(resolve(root)) : [];
  const marked = new Set<string>();
  const contents = readFolder(root, {
    onFile: scanAheadFor(options, hygiene.context),
    wanted(entry) {
      const { path, name, kind } = entry;
      if (isScopeMark(name)) marked.add(folderOf(path));
      if (wanted?.(entry) === false) return false;
      if (name === '.git') leftOut.push({ path: kind === 'folder' ? `${path}/` : path, reason: "git's own data" });
      if (kind !== 'link' && unwantedEntry(name, kind === 'folder', false) === 'credential-store')
        stores.push(resolve(root, path));
      return name !== '.git';
    },
  });
  const target = folderTarget(root, contents, withStores(hygiene, stores));
  const findings = target.findings.concat(options.scrubbing && !wanted ? await checkSparseFolder(root) : []);
  return withScopes({ ...target, leftOut, findings }, [...marked], options);
}

/** Opens only these files. Their paths are relative to `root`, which must contain them all. */
export async function openFiles(root: string, files: Iterable<string>, options: OpenOptions): Promise<Target> {
  const hygiene = await loadHygiene({ root, privateFile: options.privateFile, builder: true });
  const named = Array.from(files, (file) => ({ path: pathFrom(root, file), location: realPath(file), file }));
  const contents = readFiles(named, { onFile: scanAheadFor(options, hygiene.context) });
  contents.files = contents.files.map((read, index) => ({ ...read, location: named[index]?.file }));
  return chosenFiles(root, contents, hygiene, options);
}

/**
 * Makes a target from some of a folder's files. Each gets the private lists and waivers of the pack that it lies in.
 */
export function chosenFiles(
  root: string,
  contents: FolderContents,
  hygiene: Hygiene,
  options: OpenOptions,
): Promise<Target> {
  const above = new Set(['', ...contents.files.flatMap(({ path }) => lineage(folderOf(path)))]);
  const marked = [...above].filter((folder) => listFolder(join(root, folder)).some(isScopeMark));
  return withScopes({ ...folderTarget(root, contents, hygiene), partial: true }, marked, options);
}

/** Makes the input for the checks from files that were read. `hygiene` holds the private lists for the scrub. */
export function folderTarget(root: string, { files, unread, refusal }: FolderContents, hygiene: Hygiene): Target {
  redactor().watch(files);
  const tree = new FileTree(files);
  return {
    ...hygiene,
    kind: 'folder',
    name: basename(resolve(root)),
    root,
    tree,
    leftOut: [],
    readable: refusal === undefined,
    findings: [
      ...(refusal ? [refusal] : []),
      ...unread.map(({ path }) => finding('source/not-read', path)),
      ...hygiene.findings,
    ],
    waivers: [],
    waiversCount: true,
    locate: folderLocator(root, tree),
  };
}
