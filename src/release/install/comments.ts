import { type Document, isMap, isScalar, type Pair, visit } from '../../core/yaml-edit.js';

type Visited = Parameters<typeof visit>[0];

/** The comment lines on a node and on everything inside it, without their "#". */
export function commentsIn(root: unknown): string[] {
  const found: string[] = [];
  const collect = (node: unknown): void => {
    const { commentBefore, comment } = Object(node);
    for (const text of [commentBefore, comment]) if (text) found.push(...text.split('\n'));
  };
  if (root && 'contents' in Object(root)) collect(root);
  visit(root as Visited, { Node: (_, node) => collect(node) });
  return found.filter((line) => line.trim() !== '');
}

/**
 * Keeps the operator's comments when their setting is removed. Call this before an edit, and the returned function
 * after it. Each lost comment is put above its top-level block, or at the end of the file if the block is gone.
 * Comments that came from the pack (`packs`) are not kept.
 */
export function rescueComments(document: Document, packs: ReadonlySet<string>): () => void {
  const pairs = (): Pair[] => (isMap(document.contents) ? document.contents.items : []);
  const linesOf = ({ key, value }: Pair): string[] => [...commentsIn(key), ...commentsIn(value)];
  const noted = pairs().map((pair) => ({ pair, lines: linesOf(pair).filter((line) => !packs.has(line)) }));
  return () => {
    const staying = new Set(pairs());
    for (const { pair, lines } of noted) {
      const kept = new Set(staying.has(pair) ? linesOf(pair) : []);
      const lost = lines.filter((line) => !kept.has(line));
      const joined = (there: string | null | undefined): string => [there ?? [], lost].flat().join('\n');
      if (lost.length === 0) continue;
      if (staying.has(pair) && isScalar(pair.key)) pair.key.commentBefore = joined(pair.key.commentBefore);
      else document.comment = joined(document.comment);
    }
  };
}
