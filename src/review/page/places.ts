import { baseName, folderOf, lineage } from '../../core/paths.js';
import { SKILL_FILE } from '../../core/skills.js';
import type { Review, ReviewedFile } from '../gather.js';
import { type Html, html } from './html.js';

/** Names a path, as a link to its preview if it is a file or a folder of the pack. */
export type FileLink = (path: string, options?: { line?: number | null; label?: string }) => Html;

/** The index of each file, and for each folder that of the file that stands for it: its SKILL.md, else its first. */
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
  return (path, { line, label = line ? `${path}:${line}` : path } = {}) => {
    const index = indexes.get(path);
    if (index === undefined) return html`<span class="path">${label}</span>`;
    return html`<a class="path" href="#f${index}"${line ? html` data-line="${line}"` : ''}>${label}</a>`;
  };
}

type Skill = Review['skills'][number];

/** Gives the skill that a file or a folder belongs to. */
export function skillLookup(skills: readonly Skill[]): (path: string) => Skill | undefined {
  const byFolder = new Map(skills.map((skill) => [skill.folder, skill]));
  const skillOf = (path: string): Skill | undefined =>
    byFolder.get(path) ?? (path === '' ? undefined : skillOf(folderOf(path)));
  return skillOf;
}
