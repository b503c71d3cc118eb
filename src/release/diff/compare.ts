import { comparePaths, folderOf, isUnderAny } from '../../core/paths.js';
import { MANIFEST_PATH, type PackRecord } from '../../core/record.js';
import type { Subject } from '../../core/subject.js';
import { isScript } from '../../hermes/behaviour/code.js';
import type { Changes, FileChange, ItemChange } from './changes.js';
import { suggestBump } from './changes.js';
import { compareBehaviour } from './compare-behaviour.js';
import { compareRecords } from './compare-records.js';

export type { Changes } from './changes.js';

const SUPPORT_FILE = /\/(?:references|templates|assets|scripts)\/.*/;

/**
 * Compares two versions of a pack: their files, skills, declarations and behaviour. It also suggests a version bump.
 */
export function compareSubjects(old: Subject, next: Subject): Changes {
  const files = fileChanges(old, next);
  const declared = compareRecords(old.record, next.record);
  const { settings, variables, vendored, licenses } = declared;
  const redeclared =
    settings.length + variables.length > 0 || [...vendored, ...licenses].some(({ change }) => change === 'changed');
  const found = {
    versions: { from: old.record?.version ?? null, to: next.record?.version ?? null },
    files,
    soul: files.find(({ path }) => path === 'SOUL.md')?.change ?? null,
    skills: skillChanges(old, next, files),
    newScripts: files.map(({ path }) => path).filter((path) => hasScript(next, path) && !hasScript(old, path)),
    behaviour: compareBehaviour(old, next),
    ...declared,
    authoredContentChanged: redeclared || files.some(isAuthored(old, next)),
  };
  return { ...found, ...suggestBump(found) };
}

function fileChanges(old: Subject, next: Subject): FileChange[] {
  const paths = new Set([...old.tree.files, ...next.tree.files].map(({ path }) => path));
  paths.delete(MANIFEST_PATH);
  return [...paths].sort(comparePaths).flatMap((path): FileChange[] => {
    const [before, after] = [old.tree.get(path), next.tree.get(path)];
    if (!before || !after) return [{ path, change: after ? 'added' : 'removed' }];
    const mode = before.executable === after.executable ? undefined : after.executable ? '755' : '644';
    return mode || !before.bytes.equals(after.bytes) ? [{ path, change: 'changed', ...(mode && { mode }) }] : [];
  });
}

function hasScript({ tree }: Subject, path: string): boolean {
  const file = tree.get(path);
  return file !== undefined && isScript(file);
}

/**
 * Returns a test of whether the author made a change. Generated text changes with the version and the tool, and an
 * optional reference comes and goes with `--with`, so neither counts.
 */
function isAuthored(old: Subject, next: Subject): (file: FileChange) => boolean {
  const optional = [...chosenOnlyIn(old.record, next.record), ...chosenOnlyIn(next.record, old.record)];
  return ({ path, mode }) => {
    if (isUnderAny(path, optional)) return false;
    const [before, after] = [authoredPart(old, path), authoredPart(next, path)];
    return mode !== undefined || !before || !after || !before.equals(after);
  };
}

function authoredPart({ tree, record }: Subject, path: string): Buffer | undefined {
  const generated = record?.generated?.find((part) => part.path === path);
  return tree.get(path)?.bytes.subarray(0, generated?.authoredBytes);
}

/** The vendored folders that only `record` has, if it was built with a `--with` choice that `other` lacks. */
function chosenOnlyIn(record: PackRecord | undefined, other: PackRecord | undefined): string[] {
  if (!record || !other || record.with.every((name) => other.with.includes(name))) return [];
  const shared = new Set(other.vendored.map(({ path }) => path));
  return record.vendored.map(({ path }) => path).filter((path) => !shared.has(path));
}

/** The folders that are skills. A SKILL.md under another skill's `references/` or the like is just a file. */
function skillFolders({ tree }: Subject): Set<string> {
  const paths = tree.files.map(({ path }) => path).filter((path) => path.endsWith('/SKILL.md'));
  return new Set(
    paths
      .filter((path) => !(SUPPORT_FILE.test(path) && tree.get(path.replace(SUPPORT_FILE, '/SKILL.md'))))
      .map(folderOf),
  );
}

function skillChanges(old: Subject, next: Subject, files: readonly FileChange[]): ItemChange[] {
  const [before, after] = [skillFolders(old), skillFolders(next)];
  const touched = new Set<string>();
  for (const { path } of files) {
    let folder = folderOf(path);
    while (folder !== '' && !before.has(folder) && !after.has(folder)) folder = folderOf(folder);
    if (folder !== '') touched.add(folder);
  }
  return [...touched].sort(comparePaths).map((folder) => ({
    name: folder.replace(/^skills\//, ''),
    change: before.has(folder) ? (after.has(folder) ? 'changed' : 'removed') : 'added',
  }));
}
