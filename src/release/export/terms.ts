import { indexBy } from '../../core/groups.js';
import { baseName, folderOf, isUnder, lineage } from '../../core/paths.js';
import type { Skill } from '../../core/skills.js';
import { type FileTree, type PackFile, textFile } from '../../core/tree.js';
import { Annotations } from '../../license/annotations.js';
import type { Component } from '../../license/component.js';
import { idsOf, normalizeLicense } from '../../license/expression.js';
import { annotatedFolder, isNoticeName, isOthersNoticeName, isTermsName } from '../../license/file-names.js';
import { licenseText } from '../../license/spdx-list.js';
import { annotationTables, REUSE_PATH } from '../../pack/terms/annotations.js';

/**
 * Returns a function that finds the licence and notice files that apply to a skill but are outside its folder.
 * `components` are the pack's root and each folder or file that has licence terms of its own.
 */
export function termsLookup(pack: FileTree, components: readonly Component[]): (skill: Skill) => PackFile[] {
  const at = index(components, (part) => [pathOf(part)]);
  const within = index(components, (part) => lineage(pathOf(part)));
  const noticesIn = index(pack.files, ({ path }) => (isNotice(baseName(path)) ? [folderOf(path)] : []));
  const annotating = pack.files.filter(({ path }) => annotatedFolder(path) !== undefined);
  const annotations = new Annotations();
  for (const file of annotating) annotations.add(file, file.path);
  return (skill) => {
    const folders = [...lineage(skill.folder), ''];
    // Go up from the skill to the nearest folder with a licence text. Licences above that folder do not apply.
    const governed = folders.slice(0, folders.findIndex((folder) => at(folder).some(hasText)) + 1);
    const parts = [...governed.flatMap(at), ...within(skill.folder)];
    // The credits for vendored files are in the pack's own LICENSE, so a skill with such files needs that file too.
    const credits = [...folders.flatMap(at), ...parts].some(({ kind }) => kind === 'vendored') ? at('') : [];
    const texts = [...parts, ...credits]
      .flatMap(({ licenseFiles }) => licenseFiles)
      .flatMap((path) => pack.get(path) ?? []);
    const outside = [...new Set([...texts, ...governed.flatMap(noticesIn)])].filter(
      ({ path }) => !isUnder(path, skill.folder),
    );
    const isAnnotatedAbove = annotating.some(
      ({ path }) => isUnder(skill.folder, annotatedFolder(path) as string) && !isUnder(path, skill.folder),
    );
    return [
      ...outside,
      ...missingLicenseTexts(skill, parts),
      ...(isAnnotatedAbove ? annotationsFor(skill, pack, annotations) : []),
    ];
  };
}

function isNotice(name: string): boolean {
  return isNoticeName(name) || isOthersNoticeName(name) || isTermsName(name);
}

/**
 * Writes a REUSE.toml for the skill alone. The pack's REUSE annotations may be a file's only copyright notice, and they
 * cannot be copied as they are, because their paths start above the skill's folder.
 */
function annotationsFor({ folder }: Skill, pack: FileTree, annotations: Annotations): PackFile[] {
  const tables = annotationTables(
    pack.under(folder).flatMap(({ path }) => {
      const terms = annotations.over(path);
      return terms ? { path: path.slice(folder.length + 1), terms } : [];
    }),
  );
  return tables.length === 0 ? [] : [textFile(REUSE_PATH, ['version = 1\n', ...tables].join('\n'))];
}

function pathOf({ path }: Component): string {
  return path === '.' ? '' : path;
}

function hasText({ licenseFiles }: Component): boolean {
  return licenseFiles.length > 0;
}

function index<Item>(items: readonly Item[], keysOf: (item: Item) => string[]): (key: string) => Item[] {
  const byKey = indexBy(items, keysOf);
  return (key) => byKey.get(key) ?? [];
}

/** The standard SPDX text of each licence that the skill names, but whose text would not otherwise be in the zip. */
function missingLicenseTexts({ frontMatter }: Skill, parts: readonly Component[]): PackFile[] {
  const idsIn = (some: readonly Component[]) => some.flatMap(({ license }) => idsOf(license ?? ''));
  const field = typeof frontMatter?.license === 'string' ? normalizeLicense(frontMatter.license) : undefined;
  const present = new Set(idsIn(parts.filter(hasText)));
  const ids = [...new Set([...idsOf(field ?? ''), ...idsIn(parts)])].filter((id) => !present.has(id));
  const texts = ids.map(licenseText);
  return ids.flatMap((id, at) => (texts[at] === undefined ? [] : textFile(`LICENSE-${id}.txt`, texts[at])));
}
