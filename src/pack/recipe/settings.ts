import { isUtf8 } from 'node:buffer';
import { type FindingDetail, finding, type RawFinding } from '../../core/finding.js';
import { LIMITS } from '../../core/limits.js';
import type { LineFinder } from '../../core/recipe.js';
import { resolved, type Schema, type SchemaFault, schemaFaults } from '../../core/schema.js';
import { byteSize, type Position, textOf } from '../../core/text.js';
import { isMapping, readYaml, type YamlDocument } from '../../core/yaml.js';
import { readWithin } from '../../host/files.js';

export interface Settings<T> {
  /** Absent when a finding is an error. */
  value?: T;
  /** Present with the value. */
  lineOf?: LineFinder;
  findings: RawFinding[];
}

export interface SettingsFormat {
  schema: Schema;
  /** Normalises alternative spellings of values in place, before validation. Returns a fault for each ambiguous one. */
  respell?: (value: Record<string, unknown>) => SchemaFault[];
  /** Returns the hint for a fault, in place of the general one. */
  hintFor?: (fault: SchemaFault) => string;
}

const QUOTING_HINT = 'Put quotes around a value that holds ": " or starts with one of > | * & ! % @ `.';

/** Undefined where the file is too large. */
export function settingsBytes(location: string): Buffer | undefined {
  return readWithin(location, LIMITS.yamlBytes);
}

/**
 * Reads one of our YAML files and validates it against its schema. Other spellings, such as `licence` or `yes`, are
 * accepted.
 */
export function readSettings<T>(path: string, bytes: Buffer | undefined, format: SettingsFormat): Settings<T> {
  const invalid = (detail: FindingDetail): RawFinding => finding('source/invalid-recipe', path, detail);
  if (bytes === undefined)
    return { findings: [invalid({ message: `the file is over ${byteSize(LIMITS.yamlBytes)}` })] };
  if (!isUtf8(bytes) || bytes.includes(0))
    return { findings: [invalid({ message: 'the file is not UTF-8 text; save it as UTF-8' })] };
  const document = readYaml(textOf(bytes), { allText: true });
  if (document.fault) {
    const { line, column, reason } = document.fault;
    return { findings: [invalid({ line, column, message: `not valid YAML: ${reason}`, hint: QUOTING_HINT })] };
  }
  const { value, faults } = applySchema(document.value || {}, format.schema);
  if (isMapping(value)) faults.push(...(format.respell?.(value) ?? []));
  const reported = new Set(faults.map(({ keys }) => keys.join('/')));
  const all = faults.concat(schemaFaults(value, format.schema).filter(({ keys }) => !reported.has(keys.join('/'))));
  const findings = all.map((fault) =>
    invalid({ ...positionOf(document, fault.keys), message: fault.message, hint: format.hintFor?.(fault) }),
  );
  if (findings.length > 0) return { findings };
  return { value: value as T, lineOf: (keys) => positionOf(document, keys.map(String)).line, findings };
}

function positionOf(document: YamlDocument, keys: readonly string[]): Position {
  let node = document.root;
  let offset = 0;
  for (const key of keys) {
    node = [...(node?.children ?? [])].findLast(([typed]) => normalizeKey(typed) === normalizeKey(key))?.[1];
    offset = Math.max(offset, node?.start ?? 0);
  }
  return document.positionAt(offset);
}

const OTHER_SPELLINGS = new Map([
  ['licence', 'license'],
  ['author', 'authors'],
]);
const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** Normalises a key, so that letter case, separators and spellings such as `licence` make no difference. */
function normalizeKey(key: string): string {
  const plain = key.toLowerCase().replace(/[-_ ]/g, '');
  return OTHER_SPELLINGS.get(plain) ?? plain;
}

/**
 * Converts YAML that was parsed as text into the keys and types of its schema. Anything that does not fit is left for
 * validation to report.
 */
function applySchema(typed: unknown, schema: Schema): { value: unknown; faults: SchemaFault[] } {
  const faults: SchemaFault[] = [];

  function convert(value: unknown, declared: Schema, keys: string[]): unknown {
    const { type, items, properties, enum: choices } = resolved(declared);
    if (items) return [value].flat().map((item, index) => convert(item, items, [...keys, String(index)]));
    if (properties && isMapping(value)) return convertMapping(value, properties, keys);
    if (typeof value !== 'string') return value;
    if (type === 'boolean') return BOOLEANS.get(value.toLowerCase()) ?? value;
    if (type === 'integer') return /^\d+(?:[_,]\d{3})*$/.test(value) ? Number(value.replace(/\D/g, '')) : value;
    return choices ? value.toLowerCase() : value.trim();
  }

  function convertMapping(mapping: object, properties: Record<string, Schema>, keys: string[]): object {
    const known = new Map(Object.entries(properties).map((entry) => [normalizeKey(entry[0]), entry]));
    const converted = new Map<string, unknown>();
    for (const [typedKey, value] of Object.entries(mapping)) {
      const [key, declared] = known.get(normalizeKey(typedKey)) ?? [typedKey, undefined];
      if (converted.has(key))
        faults.push({ keys: [...keys, key], message: `"${key}" is given twice, in two spellings` });
      if (declared === undefined) converted.set(key, value);
      else if (!isEmpty(value)) converted.set(key, convert(value, declared, [...keys, key]));
    }
    return Object.fromEntries(converted);
  }

  return { value: convert(typed, schema, []), faults };
}

function isEmpty(value: unknown): boolean {
  return value === null || value === '' || value === '~' || value === 'null';
}
