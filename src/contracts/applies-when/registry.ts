import { finding, type RawFinding } from '../../core/finding.js';
import {
  entriesAt,
  listAt,
  listOf,
  mapping,
  oneOf,
  orNull,
  problemsIn,
  type Shape,
  text,
  valueAt,
} from '../../core/shape.js';
import { dataMapping, problemFindings } from '../document.js';
import { factsFromSchema, isJsonSchema, SchemaRefusal } from './schema-facts.js';
import type { Fact, Registry } from './vocabulary.js';

const CODE = 'applies-when/invalid-registry';

const declaration = mapping(
  { kind: oneOf('bool', 'scalar', 'enum_scalar', 'collection'), values: orNull(listOf(text)) },
  ['kind'],
);

const declaredFact: Shape = (value, at, report) =>
  valueAt(value, 'kind') === 'enum_scalar' && listAt(value, 'values').length === 0
    ? report({ at: [...at, 'values'], message: 'must list the values of an enum_scalar' })
    : declaration(value, at, report);

/**
 * Reads a fact registry, which lists the facts about a user that a skill's `applies_when` condition may test. The file
 * is JSON or YAML. It holds either a mapping from each fact's name to `{kind, values}`, or a JSON Schema of the facts.
 */
export function readRegistry(path: string, source: string): { registry?: Registry; findings: RawFinding[] } {
  const document = dataMapping(path, source);
  if (document.fault) return { findings: [finding(CODE, path, document.fault)] };
  if (isJsonSchema(document.value)) return fromSchema(path, document.value);
  const findings = problemFindings(CODE, document, problemsIn(document.value, mapping({}, [], declaredFact)));
  if (findings.length > 0) return { findings };
  return { registry: new Map(entriesAt(document.value).map(([name, fact]) => [name, factOf(fact)])), findings };
}

function factOf(declared: unknown): Fact {
  const kind = valueAt(declared, 'kind') as Fact['kind'] | 'enum_scalar';
  const values = listAt(declared, 'values') as string[];
  return { kind: kind === 'enum_scalar' ? 'scalar' : kind, values: values.length > 0 ? new Set(values) : undefined };
}

function fromSchema(path: string, schema: unknown): { registry?: Registry; findings: RawFinding[] } {
  try {
    return { registry: factsFromSchema(schema), findings: [] };
  } catch (error) {
    if (!(error instanceof SchemaRefusal)) throw error;
    return { findings: [finding(CODE, path, { message: error.message })] };
  }
}
