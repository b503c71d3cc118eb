import { resolve } from 'node:path';
import { lineage } from '../../core/paths.js';
import { DEFAULT_OUTPUT } from '../../core/release-names.js';
import type { LeftOut } from '../../core/subject.js';
import { unwantedPart } from '../../core/unwanted.js';
import { type FolderEntry, readFolder } from '../../host/read-folder.js';
import { withOfferedAddresses } from '../../scrub/scan-tree.js';
import { repositoryTop } from '../git/listing.js';
import { checkSparse } from '../git/sparse.js';
import { withoutShipped } from '../left-out.js';
import { chosenFiles } from './folder.js';
import type { OpenOptions, PackSource, Target } from './target.js';

const bare = ({ path }: LeftOut): string => path.replace(/\/$/, '');

/**
 * Opens, as a plain folder, the files that the pack does not ship but its git repository still publishes. The result's
 * `leftOut` lists what is published in neither way. Returns undefined if there are no such files.
 */
export async function openUnshipped(pack: Target, options: OpenOptions): Promise<Target | undefined> {
  const { source, root } = pack;
  if (source === undefined || source.sample) return undefined;
  if (!source.recipe.repository && repositoryTop(resolve(root)) === undefined) return undefined;
  const leftOut = new Set(source.leftOut.map(bare));
  const leadsToLeftOut = new Set([...leftOut].flatMap(lineage));
  const contents = readFolder(root, {
    wanted: (entry) =>
      lineage(entry.path).some((path) => leftOut.has(path))
        ? isPublished(entry, source)
        : entry.kind === 'folder' && leadsToLeftOut.has(entry.path),
  });
  const findings = checkSparse(root, source.git.notCheckedOut);
  if (contents.files.length + contents.unread.length + findings.length === 0 && !contents.refusal) return undefined;
  const context = { ...withOfferedAddresses(pack.context, pack.tree.files), pinnedFiles: [] };
  const { privateListUsed, rewrite } = pack;
  const target = await chosenFiles(root, contents, { context, privateListUsed, rewrite, findings }, options);
  return {
    ...target,
    // The pack's own run has already reported the faults in its private lists and answers.
    findings: target.findings.filter(
      (found) => !pack.findings.some(({ code, path }) => code === found.code && path === found.path),
    ),
    leftOut: withoutShipped(
      root,
      source.leftOut,
      target.tree.files.map(({ path }) => path),
    ),
  };
}

/**
 * Whether the repository publishes a file. A tracked file always counts. If the pack is the repository's root, so does
 * any file that `git add` would take, except build output and tool state.
 */
function isPublished(entry: FolderEntry, { git, recipe }: PackSource): boolean {
  if (git.tracks(entry.path)) return true;
  const path = entry.kind === 'folder' ? `${entry.path}/` : entry.path;
  const isState = path.startsWith(`${DEFAULT_OUTPUT}/`) || (unwantedPart(path)?.kind ?? 'recipe') !== 'recipe';
  return recipe.repository === true && !isState && git.ignored(entry) === undefined;
}
