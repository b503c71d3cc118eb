import type { ReviewedFile } from '../gather.js';
import { type Html, html } from './html.js';

/** Names a path, as a link to its preview if it is a file of the archive. */
export type FileLink = (path: string, options?: { line?: number | null; label?: string }) => Html;

export function fileLinks(files: readonly ReviewedFile[]): FileLink {
  const indexes = new Map(files.map(({ path }, index) => [path, index]));
  return (path, { line, label = line ? `${path}:${line}` : path } = {}) => {
    const index = indexes.get(path);
    if (index === undefined) return html`<span class="path">${label}</span>`;
    return html`<a class="path" href="#f${index}"${line ? html` data-line="${line}"` : ''}>${label}</a>`;
  };
}
