import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml';

export type KeyPath = readonly (string | number)[];

/** A value as it was typed, before any schema gave it a type. */
export interface YamlNode {
  kind: 'scalar' | 'mapping' | 'sequence' | 'alias';
  /** The offset of its key, or of the value itself in a list; -1 for an empty list item. */
  start: number;
  /** A scalar's text: `1.10` stays "1.10". */
  text?: string;
  /** For a scalar with no quotes and no tag, the offset at which it ends. */
  plainEnd?: number;
  /** It has an anchor or a tag, or is written in brackets or braces. */
  decorated?: boolean;
  /** By key as typed, or by index. Of a repeated key, the last. */
  children?: Map<string, YamlNode>;
  /** The keys of a mapping in order, repeats included. */
  keys?: YamlNode[];
}

type NodeEvent = Exclude<Event, { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }>;

const FLOW_STYLE = 2;

export function nodeTree(source: string, events: readonly Event[]): YamlNode | undefined {
  let next = 1;
  const atEnd = (): boolean => (events[next]?.type ?? EVENT_ID.POP) === EVENT_ID.POP;
  const read = (): YamlNode => {
    const node = nodeOf(source, events[next++] as NodeEvent);
    if (!node.children) return node;
    while (!atEnd()) adopt(node, node.keys && read(), read());
    next++;
    return node;
  };
  return atEnd() ? undefined : read();
}

function adopt(parent: YamlNode, key: YamlNode | undefined, child: YamlNode): void {
  if (key) {
    parent.keys?.push(key);
    child.start = key.start;
  }
  parent.children?.set(key ? (key.text ?? '') : String(parent.children.size), child);
}

function nodeOf(source: string, event: NodeEvent): YamlNode {
  if (event.type === EVENT_ID.ALIAS) return { kind: 'alias', start: event.anchorStart, decorated: true };
  const marked = event.anchorStart >= 0 || event.tagStart >= 0;
  if (event.type === EVENT_ID.SCALAR) {
    const text = getScalarValue(source, event);
    const node: YamlNode = { kind: 'scalar', start: event.valueStart, text, decorated: marked };
    if (event.style === SCALAR_STYLE.PLAIN && event.tagStart < 0) node.plainEnd = event.valueEnd;
    return node;
  }
  const decorated = marked || event.style === FLOW_STYLE;
  return event.type === EVENT_ID.MAPPING
    ? { kind: 'mapping', start: event.start, decorated, children: new Map(), keys: [] }
    : { kind: 'sequence', start: event.start, decorated, children: new Map() };
}

/** Roughly the characters that the data would take with every alias written out; infinite if one loops. */
export function expandedSize(source: string, events: readonly Event[]): number {
  const anchored = new Map<string, { size: number }>();
  const open: { sizeBefore: number; node: { size: number } }[] = [];
  let size = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed) closed.node.size = size - closed.sizeBefore;
      continue;
    }
    const anchor = event.anchorStart < 0 ? undefined : source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      size += anchored.get(anchor ?? '')?.size ?? 0;
      if (size === Infinity) break;
      continue;
    }
    const isScalar = event.type === EVENT_ID.SCALAR;
    const node = { size: isScalar ? event.valueEnd - event.valueStart + 1 : Infinity };
    if (anchor !== undefined) anchored.set(anchor, node);
    if (!isScalar) open.push({ sizeBefore: size, node });
    size += isScalar ? node.size : 1;
  }
  return size;
}
