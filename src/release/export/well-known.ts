import { join } from 'node:path';
import { SKILL_FILE } from '../../core/skills.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { readIfPresent } from '../../host/files.js';
import { entryAt, makeFolder } from '../../host/writer/disk.js';
import { applyChanges, createFolder, editing, type FileChange } from '../../host/writer/writer.js';
import { type SiteSkill, updateDiscoveryIndex } from './discovery.js';
import { isSpecifiedName } from './portable.js';
import { indexFile, readIndex, refuseTakenNames, type SiteEntry, type SiteUpdate } from './site-index.js';
import type { SkillBundle } from './skill.js';

const ROOT = '.well-known';
// Hermes reads the index of version 0.1.0 of the discovery RFC, which lists every file of a skill (tools/skills_hub.py
// in Hermes). The newer index is written by discovery.ts.
const FOLDER = `${ROOT}/skills`;
const INDEX_FORMAT = 1;

interface HermesEntry extends SiteEntry {
  files: string[];
}

/** Replaces this pack's skills in a site's two indexes, keeps everyone else's, and returns the files written. */
export function writeWellKnown(site: string, pack: string, bundles: readonly SkillBundle[]): Promise<PackFile[]> {
  const own = bundles.map(({ name, skill, tree }) => ({ name, description: skill.description, tree }));
  makeFolder(site);
  return editing(site, async () => {
    const { others, ...forHermes } = updateHermesIndex(site, pack, own);
    const discovery = await updateDiscoveryIndex(site, pack, own, (listed) =>
      others.filter(({ name }) => !listed.has(name)).flatMap((entry) => readSkill(site, entry)),
    );
    await writeSite(site, [discovery, forHermes].flatMap(changesOf));
    return [...discovery.files, ...forHermes.files];
  });
}

/** A new `.well-known/` is moved into place whole, which takes half as long as a transaction on each of its files. */
async function writeSite(site: string, changes: readonly FileChange[]): Promise<void> {
  if (entryAt(join(site, ROOT))) await applyChanges(site, changes);
  else
    await createFolder(
      join(site, ROOT),
      changes.map((change) => ({ ...change, path: change.path.slice(ROOT.length + 1) })),
    );
}

/**
 * Removes what an earlier export wrote and this one does not. Only those earlier files, and the index, which is the
 * last of `files`, may be overwritten.
 */
function changesOf({ files, earlier }: SiteUpdate): FileChange[] {
  const replaceable = new Set([...earlier, ...files.slice(-1).map(({ path }) => path)]);
  const written = new Set(files.map(({ path }) => path));
  return [
    ...[...replaceable].filter((path) => !written.has(path)).map((path) => ({ path, overwrite: true })),
    ...files.map(({ path, bytes }) => ({ path, after: bytes, overwrite: replaceable.has(path) })),
  ];
}

function updateHermesIndex(site: string, pack: string, own: SiteSkill[]): SiteUpdate & { others: HermesEntry[] } {
  const index = readIndex<HermesEntry>(site, FOLDER, { formatVersion: INDEX_FORMAT, skills: [] });
  const others = index.skills.filter((entry) => entry.pack !== pack);
  refuseTakenNames(join(site, FOLDER), others, own);
  const entries = own.map(({ tree, ...entry }) => ({ ...entry, files: tree.files.map(({ path }) => path), pack }));
  const files = own.flatMap(({ name, tree }) =>
    tree.files.map((file) => ({ ...file, path: sitePath(name, file.path) })),
  );
  const earlier = index.skills.filter((entry) => entry.pack === pack);
  return {
    files: [...files, indexFile(FOLDER, { ...index, skills: [...others, ...entries] })],
    earlier: earlier.flatMap((entry) => pathsOf(entry).map((path) => sitePath(entry.name, path))),
    others,
  };
}

function sitePath(name: string, path: string): string {
  return `${FOLDER}/${name}/${path}`;
}

/** The files of an entry. Someone may have edited the index, so a path that leaves the skill's folder is dropped. */
function pathsOf({ name, files }: HermesEntry): string[] {
  const paths = Array.isArray(files) ? files.filter((path) => typeof path === 'string') : [];
  return paths.filter((path) => !/\\|\/\.{0,2}(?:\/|$)/.test(sitePath(name, path)));
}

/** Reads someone else's skill from the site. Returns nothing if the `skills` CLI could not have installed it anyway. */
function readSkill(site: string, entry: HermesEntry): SiteSkill[] {
  const { name, description } = entry;
  if (!isSpecifiedName(name) || typeof description !== 'string') return [];
  const tree = new FileTree(
    pathsOf(entry).flatMap((path) => {
      const bytes = readIfPresent(join(site, sitePath(name, path)));
      return bytes ? [{ path, bytes, executable: false }] : [];
    }),
  );
  return tree.get(SKILL_FILE) ? [{ name, description, tree }] : [];
}
