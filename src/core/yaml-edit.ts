import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isScalar, isSeq, type Node, parseDocument, stringify, type YAMLMap } from 'yaml';
import { PackError } from './errors.js';

// The `yaml` library keeps comments but is slow to load, so code that only reads must not import this file.
export { type Document, isMap, isScalar, isSeq, type Pair, parseDocument, type Scalar, stringify, visit } from 'yaml';

const STYLE = { lineWidth: 0, flowCollectionPadding: false } as const;

/** Adds items to a top-level list, making the list if need be. Comments, layout, BOM and line endings stay. */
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
      if (isSeq(list) && list.items.length > 0) return insertAfter(text, list, list.items.at(-1) as Node, items);
      const [start = 0, end = 0] = (list as Node).range ?? [];
      const lineEnd = text.indexOf('\n', end) + 1;
      const keyLine = text.slice(0, end > start ? start - 1 : start) + text.slice(end, lineEnd);
      return keyLine + indented(items, '  ') + text.slice(lineEnd);
    },
  });
}

/** Sets keys of one mapping in a top-level list; undefined removes a key. */
export function updateListItem(yamlText: string, key: string, index: number, values: object): string {
  return Object.entries(values).reduce((text, [name, value]) => setKey(text, [key, index], name, value), yamlText);
}

function setKey(yamlText: string, place: [string, number], name: string, value: unknown): string {
  return edit(yamlText, {
    change(document) {
      if (value === undefined) document.deleteIn([...place, name]);
      else document.setIn([...place, name], value);
    },
    splice(text, document) {
      const item = document.getIn(place, true) as YAMLMap<Node, Node>;
      if (value === undefined || !isMap(item)) return text;
      const old = item.get(name, true);
      if (old === undefined) return insertAfter(text, item, item.items.at(-1)?.value, { [name]: value });
      if (!isScalar(old) || !old.range) return text;
      return text.slice(0, old.range[0]) + stringify(value, STYLE).trimEnd() + text.slice(old.range[1]);
    },
  });
}

interface Edit {
  /** The edit on the parsed document, which keeps comments but may move spaces. */
  change(document: Document): void;
  /** The same edit on the text, which touches no other line. It is used only if it means the same. */
  splice(text: string, document: Document): string;
}

function edit(original: string, { change, splice }: Edit): string {
  const text = original
    .replace(/^\ufeff/, '')
    .replaceAll('\r\n', '\n')
    .replace(/(?<=[^\n])$/, '\n');
  const document = parseDocument(text);
  if (document.errors.length > 0)
    throw new PackError('invalid-input', 'the recipe is not valid YAML, so it was not edited');
  const spliced = splice(text, document);
  change(document);
  const reread = parseDocument(spliced);
  const same = reread.errors.length === 0 && isDeepStrictEqual(reread.toJS(), document.toJS());
  const edited = same ? spliced : document.toString(STYLE);
  const bom = original.startsWith('\ufeff') ? '\ufeff' : '';
  return bom + (original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}

function insertAfter(text: string, collection: Node, last: Node | null | undefined, value: unknown): string {
  if (!collection.range || !last?.range) return text;
  const indent = ' '.repeat(collection.range[0] - text.lastIndexOf('\n', collection.range[0]) - 1);
  const at = text.indexOf('\n', last.range[1] - 1) + 1;
  return text.slice(0, at) + indented(value, indent) + text.slice(at);
}

function indented(value: unknown, indent: string): string {
  return stringify(value, STYLE).replace(/^(?=.)/gm, indent);
}
