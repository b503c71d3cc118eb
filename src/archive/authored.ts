import type { Subject } from '../model/subject.js';

/** Where the build's own text begins in each file that it writes or adds to. */
const GENERATED_FROM: ReadonlyMap<string, string> = new Map([
  ['README.md', '\n## Pack record'],
  ['LICENSE', '\n---\n'],
  ['distribution.yaml', ''],
]);

export const GENERATED_FILES: ReadonlySet<string> = new Set(GENERATED_FROM.keys());

/** The part of one of those files that the author wrote. */
export function authoredPart({ tree, record }: Subject, path: string): string | undefined {
  const text = tree.text(path);
  const marker = GENERATED_FROM.get(path);
  if (text === undefined || marker === undefined || record === undefined) return text;
  const end = marker === '' ? 0 : text.lastIndexOf(marker);
  return (end === -1 ? text : text.slice(0, end)).trimEnd();
}
