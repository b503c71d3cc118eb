import { isDeepStrictEqual } from 'node:util';
import { attempt, PackError } from '../../core/errors.js';
import { plainLines, withLineEndingsOf } from '../../core/line-endings.js';
import { isMapping, valueAt } from '../../core/shape.js';
import {
  type Document,
  isMap,
  isScalar,
  isSeq,
  type Pair,
  parseDocument,
  stringify,
  visit,
} from '../../core/yaml-edit.js';
import { commentsIn, rescueComments } from './comments.js';
import { type Edit, withEdits } from './edits.js';
import { inOriginalLayout } from './original-layout.js';
import { readLikeHermes } from './read-config.js';

/** Parses every scalar as text with its quoting, so `off`, `0755` and a long id are written back as they were typed. */
function parse(text: string): Document {
  // Python accepts a quoted or bracketed value whose later lines are not indented, and the YAML library does not.
  // `readLikeHermes` returns the text with those lines indented.
  const document: Document = parseDocument(readLikeHermes(text).text, { schema: 'failsafe', uniqueKeys: false });
  // The library cannot print a file that is empty or has only comments.
  document.contents ??= document.createNode({});
  return document;
}

function dataOf(text: string): unknown {
  return readLikeHermes(text).value ?? {};
}

function nodeFor(value: unknown): object {
  return parse(stringify(value, { version: '1.1', aliasDuplicateObjects: false })).contents as object;
}

/**
 * Applies the pack's changes to the operator's config.yaml, keeping its comments, order, BOM and line endings. A
 * comment that came from the earlier release is removed with its setting. The result is parsed again, and an edit that
 * would change any other value is refused.
 */
export function editConfig(original: string, packText: string, edits: readonly Edit[], earlierText = ''): string {
  const text = plainLines(original);
  const wanted = withEdits(dataOf(text), edits, true);
  const isRight = (edited: string | undefined): boolean =>
    edited !== undefined && isDeepStrictEqual(dataOf(edited), wanted);
  const tryEditing = (prepare?: typeof writeOutAliases): string | undefined =>
    [attempt(() => edit(text, packText, edits, earlierText, prepare))]
      .flatMap((edited) =>
        edited === undefined ? [] : [inOriginalLayout(text, print(parse(text), text), edited), edited],
      )
      .find(isRight);
  // An edit to a YAML anchor, or through an alias, would change other keys too. If the aliases came from the pack, they
  // may be replaced by their values. The operator's own may not.
  const edited = tryEditing() ?? (usesAnchors(parse(earlierText).contents) ? tryEditing(writeOutAliases) : undefined);
  if (edited === undefined)
    throw new PackError(
      'conflict',
      `config.yaml cannot be edited at ${edits.map(({ keys }) => keys.join('.')).join(', ')} without changing other settings, so nothing was changed`,
      'Replace its YAML aliases (*name) by their values and remove any repeated keys, then run this again.',
    );
  return withLineEndingsOf(original, edited);
}

function edit(
  text: string,
  packText: string,
  edits: readonly Edit[],
  earlierText: string,
  prepare?: typeof writeOutAliases,
): string {
  const [document, pack, packData] = [parse(text), parse(plainLines(packText)), dataOf(packText)];
  const packComments = new Set(commentsIn(parse(plainLines(earlierText))));
  const rescue = rescueComments(document, packComments);
  prepare?.(document, dataOf(text));
  for (const { keys, value } of edits) {
    const shipped = isDeepStrictEqual(valueAt(packData, ...keys), value) ? pairAt(pack, keys) : undefined;
    if (value === undefined) document.deleteIn(keys);
    else put(document, keys, shipped?.value ?? nodeFor(value), shipped);
  }
  rescue();
  return print(document, text);
}

/** Prints the document with the indentation that the original text uses. */
function print(document: Document, text: string): string {
  // Hermes writes a list's dashes under its key, and people mostly indent them.
  const indentSeq = !/^( *)[^\s#-][^\n]*:\n\1- /m.test(text);
  const indent = /:\n( +)[^\s#-]/.exec(text)?.[1]?.length ?? 2;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, indentSeq, indent });
}

/** Sets a value, and creates the sections above it. A new key is copied from the pack (`shipped`) with its comments. */
function put(document: Document, keys: readonly string[], node: unknown, shipped: Pair | undefined): void {
  for (let depth = 0; depth < keys.length; depth++) {
    const section = keys.slice(0, depth);
    const there = document.getIn(section, true);
    if (isMap(there) && there.items.length === 0) there.flow = false;
    else if (!there || isScalar(there)) document.setIn(section, withCommentsOf(there, document.createNode({})));
  }
  const old = document.getIn(keys, true);
  if (old === undefined && shipped) document.addIn(keys.slice(0, -1), shipped);
  else if (isSeq(old) && isSeq(node) && old.items.length > 0) old.items = reusingItems(old.items, node.items);
  else document.setIn(keys, withCommentsOf(old, node as object));
}

/** An item that stays in a list keeps its comments and its quotes. */
function reusingItems(old: readonly unknown[], wanted: readonly unknown[]): unknown[] {
  const identity = (item: unknown): string => `${JSON.stringify(item)} ${isText(item)}`;
  const unused = new Map(old.map((item) => [identity(item), item]));
  return wanted.map((item) => {
    const kept = unused.get(identity(item));
    return unused.delete(identity(item)) ? kept : item;
  });
}

/** `8080` and `"8080"` are different items, while `web` and `"web"` are the same. */
function isText(item: unknown): boolean {
  return isScalar(item) && (item.type !== 'PLAIN' || typeof readLikeHermes(String(item.value)).value === 'string');
}

function withCommentsOf(old: unknown, node: object): object {
  const { comment, commentBefore } = Object(old);
  return Object.assign(node, comment && { comment }, commentBefore && { commentBefore });
}

/** The pack's own lines for a key, with their comments, unless they use an anchor. */
function pairAt(pack: Document, keys: readonly string[]): Pair | undefined {
  const section = pack.getIn(keys.slice(0, -1), true);
  if (!isMap(section)) return undefined;
  const pair = section.items.findLast(({ key }) => isScalar(key) && key.value === keys.at(-1));
  // The parser gives the comment above a section's first key to the section.
  if (pair && pair === section.items[0]) withCommentsOf({ commentBefore: section.commentBefore }, pair.key as object);
  return usesAnchors(pair?.value) ? undefined : pair;
}

function usesAnchors(root: unknown): boolean {
  let found = false;
  visit(root as Parameters<typeof visit>[0], {
    Node(_, node) {
      found ||= 'resolve' in node || Boolean(node.anchor);
    },
  });
  return found;
}

/** Rewrites each top-level block that has an anchor or an alias from its plain values. */
function writeOutAliases(document: Document, data: unknown): void {
  if (!isMap(document.contents) || !isMapping(data)) return;
  for (const pair of document.contents.items as Pair[])
    if (usesAnchors(pair.value)) pair.value = nodeFor(data[String(pair.key)]);
}
