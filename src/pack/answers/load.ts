import { dirname, join, resolve } from 'node:path';
import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, joinPath, lineage } from '../../core/paths.js';
import { ANSWERS_FILE, SHARED_SKILL_FILE, type SourceFolder } from '../../core/recipe.js';
import type { FileTree } from '../../core/tree.js';
import type { Origin, Waiver } from '../../core/waivers.js';
import { kindOf } from '../../host/files.js';
import { layoutPath } from '../layout.js';
import { isDistribution, isPack } from '../locate.js';
import { isInside, pathFrom } from '../open/places.js';
import { settingsBytes } from '../recipe/settings.js';
import { parseAnswers } from './file.js';

/** The answers that `pack waive` saved in pack.answers.yaml files, as waivers for the folder or pack being checked. */
export interface Answers {
  waivers: Waiver[];
  /** The faults of the files that could not be parsed. No answer in such a file counts. */
  findings: RawFinding[];
}

/** An answers file, and how its folder maps to paths in the target. */
interface Source extends Omit<Origin, 'entry'> {
  bytes: Buffer | undefined;
  /** The target's folders that it covers. */
  covers: string[];
  /** Converts a path relative to the answers file into the matching paths in the target. */
  pathsOf(path: string): string[];
  /** Its answers may be for files that this run does not read, so an unused one is not reported as stale. */
  reachesFurther?: boolean;
}

function answersOf(sources: readonly Source[]): Answers {
  const findings: RawFinding[] = [];
  const waivers = sources.flatMap(({ bytes, covers, pathsOf, reachesFurther, ...file }) => {
    const parsed = parseAnswers(bytes);
    if ('message' in parsed) findings.push(finding('source/invalid-answers', file.path, parsed));
    return ('entries' in parsed ? parsed.entries : []).flatMap((entry): Waiver[] => {
      const waiver = { ...entry, origin: { ...file, entry }, reachesFurther };
      return entry.path === undefined
        ? covers.map((under) => ({ ...waiver, under }))
        : pathsOf(entry.path).map((path) => ({ ...waiver, path }));
    });
  });
  return { waivers, findings };
}

export function hasAnswers(folder: string): boolean {
  return kindOf(join(folder, ANSWERS_FILE)) === 'file';
}

function onDisk(folder: string): Pick<Source, 'location' | 'bytes'> {
  const location = resolve(folder, ANSWERS_FILE);
  return { location, bytes: settingsBytes(location) };
}

/** A folder and its parents, up to the top of its repository. Anything higher would not be in a clone. */
export function foldersUp(folder: string): string[] {
  const full = resolve(folder);
  const isTop = dirname(full) === full || kindOf(join(full, '.git')) !== 'missing';
  return isTop ? [full] : [full, ...foldersUp(dirname(full))];
}

/**
 * Whether a build reads this folder's answers. They may then be for generated or vendored files that only a build has.
 */
export function isBuiltFrom(folder: string): boolean {
  return isPack(folder) || isDistribution(folder) || kindOf(join(folder, SHARED_SKILL_FILE)) === 'file';
}

/** Loads the answers for a plain folder: from the folder itself, its parents, and the given `inner` folders. */
export function folderAnswers(root: string, inner: readonly string[]): Answers {
  const folders = new Set([...foldersUp(root).reverse(), ...inner.toSorted().map((path) => resolve(root, path))]);
  return answersOf(
    [...folders].filter(hasAnswers).map((folder) => ({
      ...onDisk(folder),
      path: pathFrom(root, join(folder, ANSWERS_FILE)),
      covers: [isInside(root, folder) ? pathFrom(root, folder) : ''],
      pathsOf: (path) => [pathFrom(root, join(folder, path)) || '.'],
      reachesFurther: !isInside(root, folder) || foldersUp(folder).some(isBuiltFrom),
    })),
  );
}

/** Loads the answers files in a tree that is not on disk, such as a git commit. */
export function treeAnswers(tree: FileTree): Answers {
  const files = tree.files.filter(({ path }) => baseName(path) === ANSWERS_FILE);
  return answersOf(
    files.map(({ path, bytes }) => ({
      location: path,
      path,
      bytes,
      covers: [folderOf(path)],
      pathsOf: (inner) => [inner === '.' ? folderOf(path) || '.' : joinPath(folderOf(path), inner)],
      reachesFurther: true,
    })),
  );
}

/**
 * The folders whose answers are loaded before a pack's files are read: the pack's, each shared skill's, and those
 * between the two.
 */
export function foldersWithAnswers(sourceFolders: readonly SourceFolder[]): string[] {
  const pack = sourceFolders[0]?.root ?? '.';
  const between = (root: string): string[] =>
    isInside(pack, root) ? lineage(pathFrom(pack, root)).map((path) => join(pack, path)) : [];
  return [...new Set(sourceFolders.flatMap(({ root }) => [root, ...between(root)]).map((folder) => resolve(folder)))];
}

/**
 * Loads answers for a pack, converting paths on disk to the paths that ship. The answers at the pack's root cover the
 * whole pack.
 */
export function packAnswers(sourceFolders: readonly SourceFolder[], folders: readonly string[]): Answers {
  const shippedAs = (location: string, among: readonly SourceFolder[]): string[] =>
    among
      .filter(({ root }) => isInside(root, location))
      .map(({ root, prefix }) => [prefix, pathFrom(root, location)])
      .map(([prefix = '', path = '']) =>
        prefix === '' ? layoutPath(path) : path === '' ? prefix : `${prefix}/${path}`,
      );
  return answersOf(
    folders.filter(hasAnswers).map((folder) => {
      const own = shippedAs(folder, sourceFolders);
      const below = sourceFolders.filter(({ root, prefix }) => prefix !== '' && isInside(folder, root));
      return {
        ...onDisk(folder),
        path: joinPath(own[0] ?? '', ANSWERS_FILE),
        covers: own[0] === '' ? [''] : [...new Set([...own, ...below.map(({ prefix }) => prefix)])],
        pathsOf: (path) => shippedAs(join(folder, path), sourceFolders).map((shipped) => shipped || '.'),
      };
    }),
  );
}
