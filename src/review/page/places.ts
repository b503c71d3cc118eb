import { placeText } from '../../core/finding.js';
import { baseName, folderOf, lineage } from '../../core/paths.js';
import { SKILL_FILE } from '../../core/skills.js';
import type { Review, ReviewedFile } from '../gather.js';
import { type Html, html, type Part } from './html.js';

/** Renders a path. It becomes a link to the preview if it is a file or folder of the pack. */
export type FileLink = (path: string, options?: LinkOptions) => Html;

interface LinkOptions {
  line?: number | null;
  label?: Part;
  /** The id of the element to link to if the path has no preview. */
  otherwise?: string;
}

/** For each path, the index of the file that its link opens. A folder opens its SKILL.md, or else its first file. */
export function previewIndexes(files: readonly ReviewedFile[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, { path }] of files.entries()) {
    for (const place of lineage(path)) if (!indexes.has(place)) indexes.set(place, index);
    if (baseName(path) === SKILL_FILE) indexes.set(folderOf(path), index);
  }
  return indexes;
}

export function fileLinks(files: readonly ReviewedFile[]): FileLink {
  const indexes = previewIndexes(files);
  return (path, { line, otherwise, label = placeText(path, line) } = {}) => {
    const index = indexes.get(path);
    if (index === undefined && otherwise) return html`<a class="path" href="#${otherwise}">${label}</a>`;
    if (index === undefined) return html`<span class="path">${label}</span>`;
    return html`<a class="path" href="#f${index}"${line ? html` data-line="${line}"` : ''}>${label}</a>`;
  };
}

/** Makes a lookup that returns the entry for a path, or else for the nearest folder above it. The pack's root is "". */
export function ownerLookup<Owner>(owners: ReadonlyMap<string, Owner>): (path: string) => Owner | undefined {
  const ownerOf = (path: string): Owner | undefined =>
    owners.get(path) ?? (path === '' ? undefined : ownerOf(folderOf(path)));
  return ownerOf;
}

type Skill = Review['skills'][number];

/** Gives the skill that a file or a folder belongs to. */
export function skillLookup(skills: readonly Skill[]): (path: string) => Skill | undefined {
  return ownerLookup(new Map(skills.map((skill) => [skill.folder, skill])));
}
