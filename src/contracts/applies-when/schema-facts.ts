import { entriesAt, isMapping, listAt, type Mapping, valueAt } from '../../core/shape.js';
import type { Fact, Registry } from './vocabulary.js';

/** Thrown when a JSON Schema cannot be used as a fact registry. */
export class SchemaRefusal extends Error {}

// A `$ref` can form a loop, or make a small schema expand enormously, so the work is limited.
const MOST_STEPS = 100_000;
const MOST_DEPTH = 32;

/**
 * Tells a JSON Schema from a plain registry. In a plain registry every value is a mapping with a `kind`, even if a fact
 * happens to be named `type` or `properties`.
 */
export function isJsonSchema(value: unknown): boolean {
  if (['$schema', '$ref', 'type'].some((key) => typeof valueAt(value, key) === 'string')) return true;
  return isMapping(valueAt(value, 'properties')) && typeof valueAt(value, 'properties', 'kind') !== 'string';
}

/**
 * Reads from a JSON Schema the facts about a user that a skill's `applies_when` condition may test. Each property is
 * one fact. Properties of a nested object are named `outer.inner`, one level deep.
 */
export function factsFromSchema(schema: unknown): Registry {
  const reader = new SchemaReader(schema);
  const facts = reader.properties(schema).flatMap(([name, property]): [string, Fact][] => {
    const nested = reader.properties(property);
    if (nested.length === 0) return [[name, reader.fact(property)]];
    return nested.map(([inner, innerProperty]) => [`${name}.${inner}`, reader.fact(innerProperty)]);
  });
  if (facts.length === 0) throw new SchemaRefusal('the schema has no properties');
  return new Map(facts);
}

class SchemaReader {
  #steps = 0;

  constructor(private readonly root: unknown) {}

  properties(schema: unknown): [string, unknown][] {
    return this.#forms(schema).flatMap((form) => entriesAt(form, 'properties'));
  }

  fact(schema: unknown): Fact {
    const forms = this.#forms(schema);
    const types = new Set(forms.flatMap((form) => this.#typesOf(form)));
    if (types.has('array'))
      return { kind: 'collection', values: this.#values(forms.flatMap(({ items }) => this.#forms(items))) };
    return types.size === 1 && types.has('boolean')
      ? { kind: 'bool' }
      : { kind: 'scalar', values: this.#values(forms) };
  }

  #typesOf(form: Mapping): unknown[] {
    const types = form.type === undefined ? this.#listed(form).map((value) => typeof value) : [form.type].flat();
    this.#spend(types.length);
    return types.filter((type) => type !== 'null');
  }

  /** Returns the values that the alternatives allow, or undefined if one of them allows any value. */
  #values(forms: Mapping[]): Set<string> | undefined {
    const lists = forms.filter((form) => !isWrapper(form)).map((form) => this.#listed(form));
    return lists.length > 0 && lists.every((list) => list.length > 0) ? new Set(lists.flat().map(String)) : undefined;
  }

  #listed(form: Mapping): unknown[] {
    const values = 'const' in form ? [form.const] : listAt(form, 'enum');
    this.#spend(values.length);
    return values.filter((value) => typeof value !== 'object');
  }

  /** Returns a schema with all the schemas that it refers to or combines. Those that allow only null are left out. */
  #forms(schema: unknown, depth = 0): Mapping[] {
    this.#spend(1);
    if (depth > MOST_DEPTH) throw new SchemaRefusal("the schema's references loop, or nest too deep");
    if (!isMapping(schema) || schema.type === 'null' || schema.const === null) return [];
    const parts = COMBINERS.flatMap((key) => listAt(schema, key));
    if (typeof schema.$ref === 'string') parts.push(this.#resolve(schema.$ref));
    return [schema].concat(parts.flatMap((part) => this.#forms(part, depth + 1)));
  }

  #resolve(reference: string): unknown {
    this.#spend(reference.length / 100);
    const [start, ...steps] = reference.split('/', MOST_DEPTH);
    const keys = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    const target = start === '#' ? valueAt(this.root, ...keys) : undefined;
    if (target === undefined)
      throw new SchemaRefusal('a $ref points outside this file, or to a part that does not exist');
    return target;
  }

  #spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MOST_STEPS) throw new SchemaRefusal('the schema is too large once its references are expanded');
  }
}

const COMBINERS = ['anyOf', 'oneOf', 'allOf'];

/** Whether a schema lists no values itself, and only refers to other schemas or combines them. */
function isWrapper(form: Mapping): boolean {
  return !('enum' in form || 'const' in form) && ['$ref', ...COMBINERS].some((key) => key in form);
}
