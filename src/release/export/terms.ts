import { indexBy } from '../../core/groups.js';
import { baseName, folderOf, isUnder, lineage } from '../../core/paths.js';
import type { Skill } from '../../core/skills.js';
import { type FileTree, type PackFile, textFile } from '../../core/tree.js';
import type { Component } from '../../license/component.js';
import { idsOf, normalizeLicense } from '../../license/expression.js';
import { isNoticeName } from '../../license/file-names.js';
import { licenseText } from '../../license/spdx-list.js';

/** Gives a function that finds the licence and notice files which a skill is under but does not hold. */
export function termsLookup(pack: FileTree, components: readonly Component[]): (skill: Skill) => PackFile[] {
  const at = index(components, (part) => [placeOf(part)]);
  const within = index(components, (part) => lineage(placeOf(part)));
  const noticesIn = index(pack.files, ({ path }) => (isNoticeName(baseName(path)) ? [folderOf(path)] : []));
  return (skill) => {
    const folders = [...lineage(skill.folder), ''];
    // The nearest licence text governs, and nothing above it does.
    const governed = folders.slice(0, folders.findIndex((folder) => at(folder).some(hasText)) + 1);
    const parts = [...governed.flatMap(at), ...within(skill.folder)];
    // The rider of the pack's own LICENSE gives the credits for third-party material.
    const credits = [...folders.flatMap(at), ...parts].some(({ kind }) => kind === 'vendored') ? at('') : [];
    const texts = [...parts, ...credits]
      .flatMap(({ licenseFiles }) => licenseFiles)
      .flatMap((path) => pack.get(path) ?? []);
    const outside = [...new Set([...texts, ...governed.flatMap(noticesIn)])].filter(
      ({ path }) => !isUnder(path, skill.folder),
    );
    return [...outside, ...onlyDeclared(skill, parts)];
  };
}

function placeOf({ path }: Component): string {
  return path === '.' ? '' : path;
}

function hasText({ licenseFiles }: Component): boolean {
  return licenseFiles.length > 0;
}

function index<Item>(items: readonly Item[], keysOf: (item: Item) => string[]): (key: string) => Item[] {
  const byKey = indexBy(items, keysOf);
  return (key) => byKey.get(key) ?? [];
}

/** The listed text of each licence that is named, but whose text would not otherwise be in the zip. */
function onlyDeclared({ frontMatter }: Skill, parts: readonly Component[]): PackFile[] {
  const idsIn = (some: readonly Component[]) => some.flatMap(({ license }) => idsOf(license ?? ''));
  const field = typeof frontMatter?.license === 'string' ? normalizeLicense(frontMatter.license) : undefined;
  const present = new Set(idsIn(parts.filter(hasText)));
  const ids = [...new Set([...idsOf(field ?? ''), ...idsIn(parts)])].filter((id) => !present.has(id));
  const texts = ids.map(licenseText);
  return ids.flatMap((id, at) => (texts[at] === undefined ? [] : textFile(`LICENSE-${id}.txt`, texts[at])));
}
