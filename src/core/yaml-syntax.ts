import {
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from 'js-yaml';
import { LIMITS } from './limits.js';

// This file turns YAML text into parser events and a syntax tree. Only yaml.ts imports it.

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
  /** The children by key as written, or by list index. If a key is repeated, the last one is kept. */
  children?: Map<string, YamlNode>;
  /** The keys of a mapping in order, repeats included. */
  keys?: YamlNode[];
}

type NodeEvent = Exclude<Event, { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }>;

const PADDING = ' '.repeat(32);
/** A `---` or `...` line ends a document, so no value can continue past it, even in PyYAML. */
const DOCUMENT_MARKER = /^\n(?:---|\.{3})(?!\S)/;
/** Each repair costs two more parses, so the total amount of text that is parsed again is limited. */
const REPAIR_BUDGET = 2 * LIMITS.yamlBytes;

/** A quoted or bracketed value that never ends. */
export class UnclosedValue extends YAMLException {}

function parseStrictly(text: string): Event[] | YAMLException {
  try {
    return parseEvents(text, {});
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

/**
 * Parses YAML as leniently as PyYAML, which Hermes uses. YAML 1.2 requires the continuation lines of a quoted or
 * bracketed value to be indented, even a lone closing bracket, and PyYAML does not. So when the parser stops inside
 * such a value, the line is indented and the text is parsed again. The added indentation does not change the value.
 */
export function parseLikePython(text: string): { source: string; events: Event[] } {
  let source = text;
  let parsed = parseStrictly(source);
  let firstRepair: number | undefined;
  for (let spent = 0; parsed instanceof YAMLException; spent += source.length) {
    const stop = parsed.mark?.position ?? 0;
    const repaired = indentedAt(source, stop);
    // If the text before the fault parses by itself, no quote or bracket is open there, so indenting cannot help.
    if (repaired === source || Array.isArray(parseStrictly(source.slice(0, stop)))) break;
    const next = parseStrictly(repaired);
    const samePlace = stop + repaired.length - source.length;
    if (next instanceof YAMLException && next.mark?.position === samePlace && next.reason === parsed.reason) break;
    firstRepair ??= source.lastIndexOf('\n', stop - 1) + 1;
    if (stop >= source.length || DOCUMENT_MARKER.test(source.slice(stop - 1, stop + 4)) || spent >= REPAIR_BUDGET)
      break;
    [source, parsed] = [repaired, next];
  }
  if (Array.isArray(parsed)) return { source, events: parsed };
  if (firstRepair === undefined) throw parsed;
  // Indenting did not help, so the real fault is an unclosed quote or bracket before the first line that was indented.
  const position = Math.max(0, text.slice(0, firstRepair).trimEnd().length - 1);
  throw new UnclosedValue('a quote or bracket is not closed', { buffer: '', position, line: 0, column: 0 });
}

function indentedAt(source: string, offset: number): string {
  const lineStart = source.lastIndexOf('\n', offset - 1) + 1;
  const line = source.slice(lineStart, offset);
  // A tab between brackets counts as too little indentation as well.
  return (
    source.slice(0, lineStart) + (line.trim() === '' ? PADDING : line.replaceAll('\t', ' ')) + source.slice(offset)
  );
}

export function nodeTree(source: string, events: readonly Event[]): YamlNode | undefined {
  let next = 1;
  const atEnd = (): boolean => (events[next]?.type ?? EVENT_ID.POP) === EVENT_ID.POP;
  const read = (): YamlNode => {
    const node = nodeOf(source, events[next++] as NodeEvent);
    if (!node.children) return node;
    while (!atEnd()) addChild(node, node.keys && read(), read());
    next++;
    return node;
  };
  return atEnd() ? undefined : read();
}

function addChild(parent: YamlNode, key: YamlNode | undefined, child: YamlNode): void {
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
  const decorated = marked || event.style === COLLECTION_STYLE.FLOW;
  return event.type === EVENT_ID.MAPPING
    ? { kind: 'mapping', start: event.start, decorated, children: new Map(), keys: [] }
    : { kind: 'sequence', start: event.start, decorated, children: new Map() };
}

/** Estimates the size in characters with every alias written out. It is infinite if an alias refers to itself. */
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

export interface ScalarRange {
  start: number;
  end: number;
  quoting: 'plain' | 'single' | 'double';
}

/** Where each scalar lies, inside its quotes; block scalars are left out. Undefined if the text does not parse. */
export function scalarRanges(text: string): ScalarRange[] | undefined {
  const quotings = new Map<number, ScalarRange['quoting']>([
    [SCALAR_STYLE.PLAIN, 'plain'],
    [SCALAR_STYLE.SINGLE_QUOTED, 'single'],
    [SCALAR_STYLE.DOUBLE_QUOTED, 'double'],
  ]);
  const events = parseStrictly(text);
  if (events instanceof YAMLException) return undefined;
  return events.flatMap((event) => {
    if (event.type !== EVENT_ID.SCALAR || event.valueStart < 0) return [];
    const quoting = quotings.get(event.style);
    return quoting ? [{ start: event.valueStart, end: event.valueEnd, quoting }] : [];
  });
}
