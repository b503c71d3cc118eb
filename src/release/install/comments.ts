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
 * Notes the comments of each top-level block. The function that it returns puts back those that an edit has removed
 * with their setting: above their block, or at the end of the file if the block is gone. The pack's own are let go.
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

/** The YAML library evens out spaces, such as those before a comment. A line that differs in no other way is put back. */
export function withOriginalSpacing(edited: string, original: string): string {
  const essence = (line: string): string => `${line.search(/\S/)} ${line.replace(/\s+/g, '')}`;
  const lines = original.split('\n');
  const [exact, typed] = [new Set(lines), new Map(lines.map((line) => [essence(line), line]))];
  return edited
    .split('\n')
    .map((line) => (exact.has(line) || line === '' ? line : (typed.get(essence(line)) ?? line)))
    .join('\n');
}
