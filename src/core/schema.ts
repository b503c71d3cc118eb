import packSchema from '../../schemas/pack.schema.json' with { type: 'json' };
import { isMapping, listOf, mapping, type Problem, rule, type Shape, textRule } from './shape.js';
import { didYouMean } from './suggest.js';

/** The part of JSON Schema that the files in schemas/ use. */
export interface Schema {
  $schema?: string;
  title?: string;
  description?: string;
  definitions?: Record<string, Schema>;
  $ref?: string;
  allOf?: Schema[];
  type?: string | string[];
  const?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  pattern?: string;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: boolean;
}

export interface SchemaFault {
  /** The keys and indexes that lead to the fault. */
  keys: string[];
  /** For a required key that is absent: its name. `keys` then leads to the mapping that lacks it. */
  missingKey?: string;
  message: string;
}

interface UnknownKey extends Problem {
  known: string[];
}

const TYPES: Readonly<Record<string, [words: string, holds: (value: unknown) => boolean]>> = {
  string: ['text', (value) => typeof value === 'string'],
  array: ['a list', Array.isArray],
  object: ['a mapping of keys to values', isMapping],
  integer: ['a whole number', Number.isInteger],
  boolean: ['true or false', (value) => typeof value === 'boolean'],
};

/**
 * Validates a value against one of the files in schemas/. Messages use the schema's descriptions, and never quote the
 * value, which may be a secret.
 */
export function schemaFaults(value: unknown, schema: Schema, most = Infinity): SchemaFault[] {
  const faults: SchemaFault[] = [];
  shapeOf(schema)(value, [], (problem) => {
    if (faults.length < most) faults.push(toFault(problem));
  });
  return faults;
}

/** Every `$ref` names a definition in pack.schema.json. */
export function resolved(schema: Schema): Schema {
  if (schema.$ref === undefined) return schema;
  const definitions: Record<string, Schema> = packSchema.definitions;
  const definition = definitions[schema.$ref.split('/').at(-1) ?? ''];
  if (definition === undefined) throw new Error(`no definition for ${schema.$ref}`);
  return definition;
}

function shapeOf(schema: Schema): Shape {
  const { type, enum: choices, minimum, maximum, minLength, pattern, description, items, minItems, maxItems } = schema;
  const matcher = pattern === undefined ? undefined : new RegExp(pattern, 'u');
  const shapes = [
    schema.$ref !== undefined && shapeOf(resolved(schema)),
    type && typeShape([type].flat()),
    'const' in schema && rule('equal to constant', (value) => value === schema.const),
    choices && rule(`one of ${choices.join(', ')}`, (value) => choices.includes(value as string)),
    ...(schema.allOf ?? []).map(shapeOf),
    minimum !== undefined && rule(`>= ${minimum}`, (value) => typeof value !== 'number' || value >= minimum),
    maximum !== undefined && rule(`<= ${maximum}`, (value) => typeof value !== 'number' || value <= maximum),
    minLength && only('string', length('must not be empty', minLength, Infinity)),
    matcher &&
      only(
        'string',
        textRule(`${description}`, (text) => matcher.test(text)),
      ),
    maxItems && only('array', length(`must have at most ${maxItems} items`, 0, maxItems)),
    minItems && only('array', length('must not be empty', minItems, Infinity)),
    items && only('array', listOf(shapeOf(items))),
    (schema.properties || schema.required) && only('object', objectShape(schema)),
  ].filter((shape) => typeof shape === 'function');
  return (value, at, report) => {
    for (const shape of shapes) shape(value, at, report);
  };
}

function typeShape(types: readonly string[]): Shape {
  const words = types.map((type) => TYPES[type]?.[0]).join(' or ');
  return rule(words, (value) => types.some((type) => TYPES[type]?.[1](value)));
}

/**
 * Applies a shape only to values of one type. In JSON Schema, a keyword such as `minLength` ignores the other types.
 */
function only(type: string, shape: Shape): Shape {
  return (value, at, report) => (TYPES[type]?.[1](value) ? shape(value, at, report) : undefined);
}

function length(message: string, least: number, most: number): Shape {
  return (value, at, report) => {
    const { length } = value as string | unknown[];
    if (length < least || length > most) report({ at, message });
  };
}

function objectShape({ properties = {}, required, additionalProperties }: Schema): Shape {
  const known = Object.keys(properties);
  const unknown: Shape<never, UnknownKey> = (_, at, report) => void report({ at, kind: 'unknown', message: '', known });
  const fields = Object.entries(properties).map(([key, field]) => [key, shapeOf(field)]);
  return mapping(Object.fromEntries(fields), required, additionalProperties === false ? unknown : undefined);
}

function toFault(problem: Problem | UnknownKey): SchemaFault {
  const keys = problem.at.map(String);
  const name = keys.length === 0 ? 'the file' : `"${keys.join('.')}"`;
  if ('known' in problem)
    return { keys, message: `unknown key ${name}${didYouMean(keys.at(-1) ?? '', problem.known)}` };
  const message = `${name} ${problem.message}`;
  return problem.kind === 'missing' ? { keys: keys.slice(0, -1), missingKey: keys.at(-1), message } : { keys, message };
}
