import type { VendoredRecord } from '../model/record.js';
import type { FileTree } from '../model/tree.js';

const FOLDER = /(?<![\w./:-])(?:\.\/)?([\w.-]+(?:\/[\w.-]+)+)/g;

/** Third-party folders that the README describes in prose, with a URL and a commit. */
export function proseRecords(tree: FileTree): VendoredRecord[] {
  return (tree.text('README.md') ?? '').split(/\n(?=\s*[-*•] |\s*\n)/).flatMap((item): VendoredRecord[] => {
    const source = /https?:\/\/[^\s)>`]+/.exec(item)?.[0];
    const pin = /\b[0-9a-f]{40}\b/.exec(item)?.[0];
    const path = [...item.matchAll(FOLDER)].map((match) => match[1] as string).find((at) => tree.under(at).length > 0);
    return source && pin && path ? [{ path, type: 'git', source, pin, files: [] }] : [];
  });
}
