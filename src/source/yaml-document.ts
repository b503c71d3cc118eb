import { isUtf8 } from 'node:buffer';
import type { ValidateFunction } from 'ajv';
import { type Document, type ErrorCode, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { finding, type RawFinding } from '../model/finding.js';
import { LIMITS } from '../model/limits.js';
import { type SchemaFault, schemaFaults } from '../model/schema-faults.js';
import { byteSize, locator, textOf } from '../model/text.js';
import { asMeant, keyAsMeant, type Schema } from './yaml-as-meant.js';

export interface Settings<T> {
  /** Absent when a finding is an error. */
  value?: T;
  findings: RawFinding[];
}

export interface SettingsFormat {
  schema: Schema;
  validate: ValidateFunction;
  /** Rewrites other spellings in place, before validation, and returns those that it cannot settle. */
  respell?: (value: Record<string, unknown>) => SchemaFault[];
}

// The parser's own messages can quote the line, which may hold a secret.
const NEEDS_QUOTES = 'put quotes around a value that holds ": " or starts with one of > | * & ! % @ `';
const SYNTAX_CAUSES: Partial<Record<ErrorCode, string>> = {
  DUPLICATE_KEY: 'this key is given twice',
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  BAD_INDENT: 'the indentation does not line up, or a bracket is not closed',
  MISSING_CHAR: 'a quote, bracket, colon or space is missing',
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts an escape; use single quotes',
  MULTIPLE_DOCS: 'there is more than one document',
  MULTILINE_IMPLICIT_KEY: 'a key needs a colon and a space after it',
};

/** Reads one of our own YAML files as it was meant, and checks it against its schema. */
export function readSettings<T>(path: string, bytes: Buffer, format: SettingsFormat): Settings<T> {
  const refuse = (message: string): Settings<T> => ({
    findings: [finding('source/invalid-recipe', path, { message })],
  });
  if (bytes.length > LIMITS.yamlBytes) return refuse(`the file is over ${byteSize(LIMITS.yamlBytes)}`);
  if (!isUtf8(bytes) || bytes.includes(0)) return refuse('the file is not UTF-8 text; save it as UTF-8');
  const text = textOf(bytes);
  const locate = locator(text);
  const at = (offset: number, message: string): RawFinding =>
    finding('source/invalid-recipe', path, { ...locate(offset), message });

  // Every scalar stays text, so 1.10 is never the number 1.1.
  const document = parseDocument(text, { schema: 'failsafe', prettyErrors: false, logLevel: 'silent' });
  const [syntax] = document.errors;
  if (syntax) return { findings: [at(syntax.pos[0], `not valid YAML: ${SYNTAX_CAUSES[syntax.code] ?? NEEDS_QUOTES}`)] };
  const typed = plainData(document);
  if (typed === undefined) return refuse(`not valid YAML: an alias is unknown or repeats too often; ${NEEDS_QUOTES}`);

  const { value, faults } = asMeant(typed, format.schema);
  if (typeof value === 'object' && value !== null)
    faults.push(...(format.respell?.(value as Record<string, unknown>) ?? []));
  const reported = new Set(faults.map(({ keys }) => keys.join('/')));
  format.validate(value);
  const all = faults.concat(schemaFaults(format.validate.errors).filter(({ keys }) => !reported.has(keys.join('/'))));
  const findings = all.map(({ keys, message }) => at(offsetOf(document, keys), message));
  return findings.length > 0 ? { findings } : { value: value as T, findings };
}

function plainData(document: Document): unknown {
  try {
    return document.toJS() || {};
  } catch {
    return undefined;
  }
}

function offsetOf(document: Document, keys: readonly string[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.findLast((item) => isScalar(item.key) && keyAsMeant(String(item.key.value)) === keyAsMeant(key))
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const anchor = pair?.key ?? node;
    if (isNode(anchor)) offset = anchor.range?.[0] ?? offset;
  }
  return offset;
}
