import {
  boolYaml11Tag,
  CORE_SCHEMA,
  constructFromEvents,
  type Event,
  FAILSAFE_SCHEMA,
  intYaml11Tag,
  mergeTag,
  NOT_RESOLVED,
  type ScalarTagDefinition,
  YAML11_SCHEMA,
  YAMLException,
} from 'js-yaml';
import { LIMITS, MIB } from './limits.js';
import type { KeyPath } from './shape.js';
import { locator, type Position } from './text.js';
import { expandedSize, nodeTree, parseLikePython, UnclosedValue, type YamlNode } from './yaml-syntax.js';

export { isMapping, type KeyPath } from './shape.js';
export { scalarRanges, type YamlNode } from './yaml-syntax.js';

export interface YamlFault extends Position {
  /** The reason never quotes the input, which may contain a secret. */
  reason: string;
  /** Set if the fault is a quote or bracket that is never closed. */
  isUnclosed?: true;
}

export interface YamlOptions {
  /** The line of the file on which the text starts. */
  firstLine?: number;
  /** A repeated key keeps its last value, as in PyYAML, instead of being a fault. */
  lastKeyWins?: boolean;
  /** Every scalar stays text, so 1.10 is never the number 1.1. */
  allText?: boolean;
  /** Scalars get the types that PyYAML gives them: `off` is false, and a long integer is a bigint. */
  likePython?: boolean;
  /** A higher size limit, for the user's own files, which may be larger than a pack's. */
  mostBytes?: number;
}

/** PyYAML leaves `y` and `n` as text. Source: https://github.com/yaml/pyyaml/blob/main/lib/yaml/resolver.py */
const BOOLEAN: ScalarTagDefinition = {
  ...boolYaml11Tag,
  resolve: (text, ...rest) => (text.length === 1 ? NOT_RESOLVED : boolYaml11Tag.resolve(text, ...rest)),
};

/** Python keeps every digit, so two chat ids that differ in the last one are different. */
const INTEGER: ScalarTagDefinition = {
  ...intYaml11Tag,
  resolve(text, ...rest) {
    const isLong = /^-?[1-9]\d{15,}$/.test(text) && !Number.isSafeInteger(Number(text));
    return isLong ? BigInt(text) : intYaml11Tag.resolve(text, ...rest);
  },
};

const PYTHON_SCHEMA = YAML11_SCHEMA.withTags(BOOLEAN, INTEGER);
const DEFAULT_SCHEMA = CORE_SCHEMA.withTags(mergeTag);
/** Text copied from a web page often has no-break spaces as indentation, or after a key or a dash. */
const NO_BREAK_SPACE = /\u00a0(?<=^ {0,80}(?:-|[\w.-]{1,80}:)?.)/m;
const MAX_ALIASES = 1000;
const MAX_EXPANDED_SIZE = 4 * LIMITS.yamlBytes;

/**
 * One YAML document, parsed into plain data with line numbers. It is safe on untrusted input: tags run no code, and the
 * expansion of aliases is limited.
 */
export class YamlDocument {
  /** Undefined for an empty or faulty document. */
  readonly value: unknown;
  readonly fault: YamlFault | undefined;
  /** The text that node offsets refer to. It has the same lines as the input, but the parser may have indented some. */
  text: string;
  readonly #firstLine: number;
  #locate: ((offset: number) => Position) | undefined;
  #events: Event[] = [];
  #root: YamlNode | undefined;

  constructor(text: string, options: YamlOptions = {}) {
    this.text = text;
    this.#firstLine = options.firstLine ?? 1;
    try {
      this.value = this.#load(options);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const lastCharacter = Math.max(0, this.text.trimEnd().length - 1);
      const offset = Math.min(error.mark?.position ?? 0, lastCharacter);
      const noBreakSpace = this.text.search(NO_BREAK_SPACE);
      this.fault =
        noBreakSpace !== -1 && this.positionAt(noBreakSpace).line <= this.positionAt(offset).line
          ? { ...this.positionAt(noBreakSpace), reason: 'there is a no-break space where an ordinary space is needed' }
          : {
              ...this.positionAt(offset),
              reason: withoutInput(error.reason),
              ...(error instanceof UnclosedValue && { isUnclosed: true }),
            };
    }
  }

  /** The document as it was typed; built on first use. */
  get root(): YamlNode | undefined {
    this.#root ??= nodeTree(this.text, this.#events);
    return this.#root;
  }

  nodeAt(keyPath: KeyPath): YamlNode | undefined {
    let node = this.root;
    for (const key of keyPath) node = node?.children?.get(String(key));
    return node;
  }

  /** The line of a key or list item. For a missing key, it is the line of the nearest parent. */
  lineOf(keyPath: KeyPath): number | null {
    if (keyPath.length === 0) return null;
    const node = this.nodeAt(keyPath);
    return node && node.start >= 0 ? this.positionAt(node.start).line : this.lineOf(keyPath.slice(0, -1));
  }

  positionAt(offset: number): Position {
    this.#locate ??= locator(this.text);
    const { line, column } = this.#locate(offset);
    return { line: line + this.#firstLine - 1, column };
  }

  #load(options: YamlOptions): unknown {
    const { allText, lastKeyWins = false, mostBytes = LIMITS.yamlBytes } = options;
    if (Buffer.byteLength(this.text) > mostBytes)
      throw new YAMLException(`a YAML document may be ${mostBytes / MIB} MiB at most`);
    const { source, events } = parseLikePython(this.text);
    this.text = source;
    this.#events = events;
    if (source.includes('&') && expandedSize(source, this.#events) > MAX_EXPANDED_SIZE)
      throw new YAMLException('its aliases loop, or expand too far');
    const schema = allText ? FAILSAFE_SCHEMA : options.likePython ? PYTHON_SCHEMA : DEFAULT_SCHEMA;
    const documents = constructFromEvents(this.#events, { source, schema, json: lastKeyWins, maxAliases: MAX_ALIASES });
    if (documents.length > 1) throw new YAMLException('there is more than one document');
    return documents[0];
  }
}

export function readYaml(text: string, options: YamlOptions = {}): YamlDocument {
  return new YamlDocument(text, options);
}

/** What an unquoted scalar means in a version of YAML. In 1.1, `no`, `on`, `y` and `1:30` are not text. */
export function plainValue(text: string, version: '1.1' | '1.2'): unknown {
  return (version === '1.1' ? YAML11_SCHEMA : CORE_SCHEMA).resolveImplicitScalarTag(text).value;
}

/** Removes the tag or alias that the parser quotes in its message, because it may really be an unquoted password. */
function withoutInput(reason: string): string {
  return reason.replace(/ (?:!<|"(?![:,\]}-]"))[\s\S]*|(?<=characters):[\s\S]*/, '');
}
