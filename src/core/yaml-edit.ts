import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isScalar, isSeq, type Node, parseDocument, stringify } from 'yaml';
import { PackError } from './errors.js';
import { plainLines, withLineEndingsOf } from './line-endings.js';

// The `yaml` library keeps comments but is slow to load, so code that only reads must not import this file.
export { type Document, isMap, isScalar, isSeq, type Pair, parseDocument, type Scalar, stringify, visit } from 'yaml';

const STYLE = { lineWidth: 0, flowCollectionPadding: false } as const;

/**
 * Adds items to a top-level list, and creates the list if it is missing. Comments, layout, BOM and line endings are
 * kept.
 */
export function appendToList(yamlText: string, key: string, items: readonly unknown[]): string {
  if (items.length === 0) return yamlText;
  return edit(yamlText, {
    change(document) {
      const list = document.get(key, true);
      // Comments after a bare `key:` belong to its empty value.
      const comment = isScalar(list) ? list.comment : undefined;
      if (!isSeq(list)) return document.set(key, Object.assign(document.createNode(items), { comment }));
      if (list.items.length === 0) list.flow = false;
      for (const item of items) list.add(document.createNode(item));
    },
    splice(text, document) {
      const list = document.get(key, true);
      if (list === undefined) return `${text}${stringify({ [key]: items }, STYLE)}`;
      if (isSeq(list) && list.items.length > 0)
        return withSplices(text, insertionAfter(text, list, list.items.at(-1) as Node, items));
      const [start = 0, end = 0] = (list as Node).range ?? [];
      const lineEnd = text.indexOf('\n', end) + 1;
      const keyLine = text.slice(0, end > start ? start - 1 : start) + text.slice(end, lineEnd);
      return keyLine + indented(items, '  ') + text.slice(lineEnd);
    },
  });
}

/** Removes items from a top-level list by index. If none is left, the list's key is removed too. */
export function removeFromList(yamlText: string, key: string, indexes: readonly number[]): string {
  if (indexes.length === 0) return yamlText;
  const removed = new Set(indexes);
  return edit(yamlText, {
    change(document) {
      const list = document.get(key, true);
      if (isSeq(list)) list.items = list.items.filter((_, index) => !removed.has(index));
      if (!isSeq(list) || list.items.length === 0) document.delete(key);
    },
    splice(text, document) {
      const list = document.get(key, true);
      const items = isSeq<Node>(list) ? list.items : [];
      const pairs = isMap<Node>(document.contents) && items.length === removed.size ? document.contents.items : [];
      const nodes = pairs.map((pair) => pair.key).filter((name) => isScalar(name) && name.value === key);
      const linesOf = ({ range }: Node): Splice => {
        const [start = 0, end = 0] = range ?? [];
        return [text.lastIndexOf('\n', start) + 1, text.indexOf('\n', end - 1) + 1, ''];
      };
      return withSplices(text, [...nodes, ...items.filter((_, index) => removed.has(index))].map(linesOf));
    },
  });
}

/** Sets keys of mappings in a top-level list, by their index; undefined removes a key. */
export function updateListItems(yamlText: string, key: string, updates: ReadonlyMap<number, object>): string {
  const settings = [...updates].flatMap(([index, values]) =>
    Object.entries(values).map(([name, value]) => ({ index, name, value })),
  );
  if (settings.length === 0) return yamlText;
  return edit(yamlText, {
    change(document) {
      for (const { index, name, value } of settings) {
        if (value === undefined) document.deleteIn([key, index, name]);
        else document.setIn([key, index, name], value);
      }
    },
    splice: (text, document) =>
      withSplices(
        text,
        settings.flatMap(({ index, name, value }) => keySplices(text, document.getIn([key, index], true), name, value)),
      ),
  });
}

type Splice = [start: number, end: number, text: string];

function keySplices(text: string, item: unknown, name: string, value: unknown): Splice[] {
  if (value === undefined || !isMap<Node, Node>(item)) return [];
  const old = item.get(name, true);
  if (old === undefined) return insertionAfter(text, item, item.items.at(-1)?.value, { [name]: value });
  return isScalar(old) && old.range ? [[old.range[0], old.range[1], stringify(value, STYLE).trimEnd()]] : [];
}

function withSplices(text: string, splices: readonly Splice[]): string {
  const sorted = splices.toSorted(([a], [b]) => a - b);
  const pieces = sorted.map(([start, , inserted], index) => text.slice(sorted[index - 1]?.[1], start) + inserted);
  return pieces.join('') + text.slice(sorted.at(-1)?.[1]);
}

interface Edit {
  /** The edit on the parsed document, which keeps comments but may move spaces. */
  change(document: Document): void;
  /**
   * The same edit on the raw text, which leaves all other lines untouched. It is used only if it gives the same data as
   * `change`.
   */
  splice(text: string, document: Document): string;
}

function edit(original: string, { change, splice }: Edit): string {
  const text = plainLines(original).replace(/(?<=[^\n])$/, '\n');
  const document = parseDocument(text);
  if (document.errors.length > 0)
    throw new PackError(
      'invalid-input',
      'the file to edit is not valid YAML, so it was not edited',
      'Run `pack check` to see the line with the fault, correct it, and try again.',
    );
  const spliced = splice(text, document);
  change(document);
  const reread = parseDocument(spliced);
  const same = reread.errors.length === 0 && isDeepStrictEqual(reread.toJS(), document.toJS());
  return withLineEndingsOf(original, same ? spliced : document.toString(STYLE));
}

function insertionAfter(text: string, collection: Node, last: Node | null | undefined, value: unknown): Splice[] {
  if (!collection.range || !last?.range) return [];
  const indent = ' '.repeat(collection.range[0] - text.lastIndexOf('\n', collection.range[0]) - 1);
  const at = text.indexOf('\n', last.range[1] - 1) + 1;
  return [[at, at, indented(value, indent)]];
}

function indented(value: unknown, indent: string): string {
  return stringify(value, STYLE).replace(/^(?=.)/gm, indent);
}
