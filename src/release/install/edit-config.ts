import { isDeepStrictEqual } from 'node:util';
import { attempt, PackError } from '../../core/errors.js';
import { isMapping, type Mapping } from '../../core/shape.js';
import { readYaml } from '../../core/yaml.js';
import { type Document, isMap, isScalar, type Pair, parseDocument, stringify, visit } from '../../core/yaml-edit.js';
import type { Difference } from './merge.js';

/** Every scalar stays text with its quoting, so `off`, `0755` and a long id are written back as they were typed. */
function parse(text: string): Document {
  return parseDocument(text, { schema: 'failsafe', uniqueKeys: false });
}

function dataOf(text: string): unknown {
  return readYaml(text, { lastKeyWins: true }).value ?? {};
}

/** Applies the pack's changes to the operator's file, whose comments, order, BOM and line endings stay. */
export function editConfig(original: string, packText: string, edits: readonly Difference[]): string {
  const text = original.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const edited = attempt(() => {
    const [document, pack] = [parse(text), parse(packText)];
    for (const edit of edits) apply(document, pack, edit);
    // Hermes writes a list's dashes under its key, and people mostly indent them.
    const indentSeq = !/^( *)[^\s#-][^\n]*:\n\1- /m.test(text);
    const indent = /:\n( +)[^\s#-]/.exec(text)?.[1]?.length ?? 2;
    return document.toString({ lineWidth: 0, flowCollectionPadding: false, indentSeq, indent });
  });
  // An edit to an anchor, or through an alias, would change other keys too.
  if (edited === undefined || !isDeepStrictEqual(dataOf(edited), edits.reduce(withValue, dataOf(text)))) {
    const keys = edits.map((edit) => edit.keys.join('.')).join(', ');
    throw new PackError(
      'conflict',
      `config.yaml cannot be edited at ${keys} without changing other settings, so nothing was changed`,
      'Write out its anchors, aliases and repeated keys, then run this again.',
    );
  }
  const bom = original.startsWith('\ufeff') ? '\ufeff' : '';
  return bom + (original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}

function withValue(data: unknown, { keys: [key, ...rest], value }: Pick<Difference, 'keys' | 'value'>): unknown {
  if (key === undefined) return value;
  const copy: Mapping = isMapping(data) ? { ...data } : {};
  copy[key] = withValue(copy[key], { keys: rest, value });
  if (copy[key] === undefined) delete copy[key];
  return copy;
}

function apply(document: Document, pack: Document, { keys, value, theirs }: Difference): void {
  if (value === undefined) {
    document.deleteIn(keys);
    return;
  }
  for (let depth = 0; depth < keys.length; depth++) {
    const section = keys.slice(0, depth);
    const node = document.getIn(section, true);
    if (isMap(node) && node.items.length === 0) node.flow = false;
    else if (!node || isScalar(node)) document.setIn(section, withCommentsOf(node, document.createNode({})));
  }
  const shipped = value === theirs ? pairAt(pack, keys) : undefined;
  const node = shipped?.value ?? parse(stringify(value, { version: '1.1', aliasDuplicateObjects: false })).contents;
  const old = document.getIn(keys, true);
  if (old === undefined && shipped) document.addIn(keys.slice(0, -1), shipped);
  else document.setIn(keys, withCommentsOf(old, node as object));
}

function withCommentsOf(old: unknown, node: object): object {
  const { comment, commentBefore } = Object(old);
  return Object.assign(node, comment && { comment }, commentBefore && { commentBefore });
}

/** The pack's own lines for a key, with their comments, unless they lean on an anchor. */
function pairAt(pack: Document, keys: readonly string[]): Pair | undefined {
  const section = pack.getIn(keys.slice(0, -1), true);
  if (!isMap(section)) return undefined;
  const pair = section.items.findLast(({ key }) => isScalar(key) && key.value === keys.at(-1));
  // The parser gives the comment above a section's first key to the section.
  if (pair && pair === section.items[0]) withCommentsOf({ commentBefore: section.commentBefore }, pair.key as object);
  let standsAlone = true;
  visit(pair?.value as Parameters<typeof visit>[0], {
    Node(_, node) {
      if ('resolve' in node || node.anchor) standsAlone = false;
    },
  });
  return standsAlone ? pair : undefined;
}
