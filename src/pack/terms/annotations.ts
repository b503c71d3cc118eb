import { join, resolve } from 'node:path';
import type { RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { joinPath } from '../../core/paths.js';
import type { Recipe, SourceFolder } from '../../core/recipe.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { readIfPresent } from '../../host/files.js';
import { Annotations, type Terms } from '../../license/annotations.js';
import { normalizeLicense } from '../../license/expression.js';
import { isHeldBy } from '../../license/matching/holders.js';
import { pathFrom, sourceFolderOf } from '../open/places.js';
import { foldersAbove } from './inherited.js';

export const REUSE_PATH = 'REUSE.toml';
const ANNOTATION_FILES = [REUSE_PATH, '.reuse/dep5'];

export interface CarriedAnnotations {
  /** The tables to add to the pack's REUSE.toml, if any are needed. */
  section: string | undefined;
  findings: RawFinding[];
}

/**
 * Keeps the licence annotations from folders above a pack or a shared skill. A REUSE.toml or dep5 there uses paths that
 * the files do not have in the archive, so its entries are rewritten with the new paths. An entry that only repeats the
 * pack's own licence and authors is omitted.
 */
export function carriedAnnotations(
  recipe: Recipe,
  sourceFolders: readonly SourceFolder[],
  shipped: FileTree,
): CarriedAnnotations {
  const pack = sourceFolders[0]?.root ?? '.';
  const inherited = new Map(sourceFolders.map((sourceFolder) => [sourceFolder, annotationsAbove(sourceFolder, pack)]));
  if ([...inherited.values()].every((above) => above === undefined)) return { section: undefined, findings: [] };
  const alreadyShipped = new Annotations();
  for (const file of ANNOTATION_FILES.flatMap((path) => shipped.get(path) ?? [])) alreadyShipped.add(file, file.path);
  const carried = shipped.files.flatMap(({ path }) => {
    const [sourceFolder, rest] = sourceFolderOf(sourceFolders, path);
    const above = inherited.get(sourceFolder);
    const terms = above?.annotations.over(joinPath(above.within, rest));
    return terms && addsInformation(terms, alreadyShipped.over(path), recipe) ? { path, terms } : [];
  });
  const tables = annotationTables(carried);
  return {
    section: tables.length === 0 ? undefined : [HEADING, ...tables].join('\n'),
    findings: [...inherited.values()].flatMap((above) => above?.annotations.faults ?? []),
  };
}

const HEADING = '# Added by the build: what the source says of these files, by the paths that they have in the pack.\n';

/**
 * Reads the annotations in the folders above a pack or shared skill. `within` is the path from the outermost of those
 * folders down to it. The pack's own annotations are read too, because they go into the same REUSE.toml.
 */
function annotationsAbove(
  sourceFolder: SourceFolder,
  pack: string,
): { annotations: Annotations; within: string } | undefined {
  const above = foldersAbove(sourceFolder, pack);
  const [top, outer] = [above.at(-1), above.flatMap(annotationFilesIn)];
  if (top === undefined || outer.length === 0) return undefined;
  const annotations = new Annotations();
  for (const file of sourceFolder.prefix === '' ? outer.concat(annotationFilesIn(resolve(pack))) : outer)
    annotations.add({ ...file, path: pathFrom(pack, file.path) }, pathFrom(top, file.path));
  return { annotations, within: pathFrom(top, sourceFolder.root) };
}

/** The annotation files in a folder. Each `path` is a location on disk. */
function annotationFilesIn(folder: string): PackFile[] {
  return ANNOTATION_FILES.flatMap((name) => {
    const bytes = readIfPresent(join(folder, name));
    return bytes ? { path: join(folder, name), bytes, executable: false } : [];
  });
}

/** Whether these terms differ from what the archive would already say about the file. */
function addsInformation(terms: Terms, existing: Terms | undefined, { license, authors }: Recipe): boolean {
  if (existing) return JSON.stringify(existing) !== JSON.stringify(terms);
  return normalizeLicense(terms.license) !== normalizeLicense(license) || !isHeldBy(terms.copyright, authors);
}

/** The `[[annotations]]` tables for a REUSE.toml that assigns each file its terms. */
export function annotationTables(files: readonly { path: string; terms: Terms }[]): string[] {
  return [...groupBy(files, ({ terms }) => JSON.stringify(terms)).values()].map(tableFor);
}

/** A JSON string is a TOML string too. See https://reuse.software/spec-3.3/ for the keys, and for escaping `*`. */
function tableFor(files: readonly { path: string; terms: Terms }[]): string {
  const { precedence, copyright, license } = (files[0] as { terms: Terms }).terms;
  const paths = files.map(({ path }) => `  ${JSON.stringify(path.replace(/[*\\]/g, '\\$&'))},\n`);
  const keys = { precedence, 'SPDX-FileCopyrightText': copyright, 'SPDX-License-Identifier': license };
  const lines = Object.entries(keys).flatMap(([key, value]) => (value ? `${key} = ${JSON.stringify(value)}\n` : []));
  return `[[annotations]]\npath = [\n${paths.join('')}]\n${lines.join('')}`;
}
