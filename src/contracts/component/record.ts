import {
  andThen,
  anything,
  type Fields,
  filledText,
  flag,
  isMapping,
  listOf,
  numberBetween,
  type Problem,
  rule,
  type Shape,
  type ShapeOf,
  section,
} from '../../core/shape.js';
import { didYouMean } from '../../core/suggest.js';

export const COMPONENT_TYPES = ['agent', 'command', 'skill', 'script', 'hook', 'workflow'] as const;
export const STATUSES = ['operational', 'beta', 'experimental', 'deprecated'] as const;
/** Least mature first. */
export const MATURITIES = ['experimental', 'beta', 'production', 'stable'] as const;
export const COMPLEXITIES = ['low', 'medium', 'high', 'enterprise'] as const;
export const RELATIONS = ['depends_on', 'invokes', 'invoked_by', 'alternatives', 'complements'] as const;

export type ComponentType = (typeof COMPONENT_TYPES)[number];
export type Relation = (typeof RELATIONS)[number];

/** Text, which may be written as a number: YAML reads `version: 1.2` as a number although it is meant as text. */
const text: Shape<string> = (value, at, report) => {
  const typed = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  return filledText(typed, at, report);
};

/** One of the choices, in any letter case. */
function oneOf<const T extends string>(choices: readonly T[]): Shape<T> {
  const choice = rule<T>(`one of ${choices.join(', ')}`, (value) => choices.includes(value as T));
  return (value, at, report) => choice(typeof value === 'string' ? value.toLowerCase() : value, at, report);
}

function oneOrMore<T>(item: Shape<T>): Shape<T[]> {
  const list = listOf(item);
  return (value, at, report) =>
    Array.isArray(value) ? list(value, at, report) : [item(value, at, report)].filter((read) => read !== undefined);
}

function fields<S extends Record<string, Shape>>(shapes: S): Shape<Fields<S>> {
  return andThen(
    rule('a mapping', isMapping),
    section(shapes, [], (key) => didYouMean(key, Object.keys(shapes))),
  );
}

/** A mapping that must have `key`. A plain string is short for that key alone: `deploy` means `{id: deploy}`. */
function named<Key extends string, S extends Record<string, Shape>>(
  key: Key,
  shapes: S,
): Shape<Fields<S> & Record<Key, string>> {
  const entry = fields({ ...shapes, [key]: text });
  return (value, at, report) => {
    const mapping = typeof value === 'string' ? { [key]: value } : value;
    const read = entry(mapping, at, report) as (Fields<S> & Record<Key, string>) | undefined;
    if (isMapping(mapping) && (mapping[key] ?? null) === null) report({ at: [...at, key], message: 'must be given' });
    return read?.[key] === undefined ? undefined : read;
  };
}

const texts = oneOrMore(text);
const amount = numberBetween(0, Infinity);
const ports = oneOrMore(named('name', { type: text, description: text, default: anything }));
const links = oneOrMore(named('id', { role: text, required: flag, difference: text, relationship: text, notes: text }));

/** The sections of a component record. docs/catalog.md lists them for authors. */
const SECTIONS = {
  component: fields({
    id: text,
    type: oneOf(COMPONENT_TYPES),
    name: text,
    description: text,
    version: text,
    status: oneOf(STATUSES),
    path: text,
    category: text,
    subcategory: text,
  }),
  capabilities: fields({ primary: texts, tags: texts, domains: texts, actions: texts }),
  triggers: fields({
    use_when: texts,
    avoid_when: texts,
    keywords: texts,
    complexity: oneOf(COMPLEXITIES),
    urgency: oneOf(['immediate', 'standard', 'batch', 'scheduled']),
  }),
  interface: fields({ inputs: fields({ required: ports, optional: ports }), outputs: ports, formats: texts }),
  relationships: fields({
    depends_on: links,
    invokes: links,
    invoked_by: links,
    alternatives: links,
    complements: links,
  }),
  quality: fields({
    maturity: oneOf(MATURITIES),
    confidence: numberBetween(0, 1),
    test_coverage: numberBetween(0, 100),
    documentation_quality: oneOf(['stub', 'partial', 'complete', 'comprehensive']),
    last_validated: text,
    usage: fields({
      invocation_count: amount,
      success_rate: numberBetween(0, 100),
      avg_duration: anything,
      last_used: text,
    }),
  }),
  use_cases: oneOrMore(named('name', { scenario: text, configuration: anything, expected_outcome: text })),
  agent_extensions: fields({
    model: text,
    tools: texts,
    auto_trigger: flag,
    token_budget: oneOf(['low', 'medium', 'high', 'unlimited']),
  }),
  command_extensions: fields({ syntax: text, aliases: texts, interactive: flag, background: flag }),
  skill_extensions: fields({ reusable: flag, composable: flag, standalone: flag }),
  workflow_extensions: fields({
    steps: amount,
    estimated_duration: text,
    parallelizable: flag,
    checkpoint_enabled: flag,
    industry: texts,
  }),
};

const record = fields(SECTIONS);

/** A component record as its author writes it. Every part is optional. */
export type ComponentRecord = NonNullable<ShapeOf<typeof record>>;

const SECTION_NAMES: readonly string[] = Object.keys(SECTIONS);

/**
 * Validates a record, and returns its valid fields. Set `inFrontMatter` if the record shares its mapping with other
 * keys, such as `name`, so that those are not reported as unknown.
 */
export function readRecord(
  data: Record<string, unknown>,
  inFrontMatter: boolean,
): { record: ComponentRecord; problems: Problem[] } {
  const problems: Problem[] = [];
  const sections = inFrontMatter ? Object.fromEntries(SECTION_NAMES.map((name) => [name, data[name]])) : data;
  return { record: record(sections, [], (problem) => problems.push(problem)) ?? {}, problems };
}

const TYPE_SUFFIX = new RegExp(` (?:${COMPONENT_TYPES.join('|')})$`, 'i');

/** Returns the id in a reference. Authors also write "/deploy command" or "deploy skill" for the id "deploy". */
export function referencedId(reference: string): string {
  return reference.replace(TYPE_SUFFIX, '').replace(/^\//, '');
}

const DISTINCTIVE_FIELDS: Readonly<Record<string, readonly string[]>> = {
  capabilities: ['primary', 'tags', 'domains', 'actions'],
  triggers: ['use_when', 'avoid_when'],
  relationships: ['depends_on', 'invokes', 'invoked_by', 'alternatives', 'complements'],
};

export interface RecordPlace {
  at: readonly string[];
  data: Record<string, unknown>;
}

/** Finds a record in front matter: at the top level, or under `metadata` for agents that allow no unknown keys. */
export function recordPlace(data: Record<string, unknown> | undefined): RecordPlace | undefined {
  if (data === undefined) return undefined;
  if (isMapping(data.component) || hasRecordFields(data)) return { at: [], data };
  const { metadata } = data;
  if (!isMapping(metadata)) return undefined;
  return isMapping(metadata.component) || hasRecordFields(metadata) ? { at: ['metadata'], data: metadata } : undefined;
}

/** Whether the data has fields that only a record has. A section name is not enough: other tools use `triggers` too. */
export function hasRecordFields(data: Record<string, unknown>): boolean {
  return Object.entries(DISTINCTIVE_FIELDS).some(([name, fields]) => {
    const section = data[name];
    return isMapping(section) && fields.some((field) => field in section);
  });
}
