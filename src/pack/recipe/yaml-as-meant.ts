import packSchema from '../../../schemas/pack.schema.json' with { type: 'json' };
import type { SchemaFault } from '../../core/schema-faults.js';
import { isMapping } from '../../core/yaml.js';

export interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

const OTHER_SPELLINGS = new Map([
  ['licence', 'license'],
  ['author', 'authors'],
]);
const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** One spelling for keys that differ only in letter case, separators or dialect. */
export function keyAsMeant(key: string): string {
  const plain = key.toLowerCase().replace(/[-_ ]/g, '');
  return OTHER_SPELLINGS.get(plain) ?? plain;
}

/** Gives all-text YAML the keys and types of its schema. What does not fit is left for validation to report. */
export function asMeant(typed: unknown, schema: Schema): { value: unknown; faults: SchemaFault[] } {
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
    const known = new Map(Object.entries(properties).map((entry) => [keyAsMeant(entry[0]), entry]));
    const converted = new Map<string, unknown>();
    for (const [typedKey, value] of Object.entries(mapping)) {
      const [key, declared] = known.get(keyAsMeant(typedKey)) ?? [typedKey, undefined];
      if (converted.has(key))
        faults.push({ keys: [...keys, key], message: `"${key}" is given twice, in two spellings` });
      if (declared === undefined) converted.set(key, value);
      else if (!isEmpty(value)) converted.set(key, convert(value, declared, [...keys, key]));
    }
    return Object.fromEntries(converted);
  }

  return { value: convert(typed, schema, []), faults };
}

function resolved(schema: Schema): Schema {
  const definitions: Record<string, Schema> = packSchema.definitions;
  return definitions[schema.$ref?.split('/').at(-1) ?? ''] ?? schema;
}

function isEmpty(value: unknown): boolean {
  return value === null || value === '' || value === '~' || value === 'null';
}
