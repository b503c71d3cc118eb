import { isMapping } from '../../core/yaml.js';
import {
  anything,
  fields,
  flag,
  listOf,
  named,
  numberUpTo,
  oneOf,
  type ShapeOf,
  type ShapeProblem,
  text,
} from './shapes.js';

export const COMPONENT_TYPES = ['agent', 'command', 'skill', 'script', 'hook', 'workflow'] as const;
export const STATUSES = ['operational', 'beta', 'experimental', 'deprecated'] as const;
/** Least mature first. */
export const MATURITIES = ['experimental', 'beta', 'production', 'stable'] as const;
export const COMPLEXITIES = ['low', 'medium', 'high', 'enterprise'] as const;
export const RELATIONS = ['depends_on', 'invokes', 'invoked_by', 'alternatives', 'complements'] as const;

export type ComponentType = (typeof COMPONENT_TYPES)[number];
export type Relation = (typeof RELATIONS)[number];

const texts = listOf(text);
const amount = numberUpTo(Infinity);
const ports = listOf(named('name', { type: text, description: text, default: anything }));
const links = listOf(named('id', { role: text, required: flag, difference: text, relationship: text, notes: text }));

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
    confidence: numberUpTo(1),
    test_coverage: numberUpTo(100),
    documentation_quality: oneOf(['stub', 'partial', 'complete', 'comprehensive']),
    last_validated: text,
    usage: fields({ invocation_count: amount, success_rate: numberUpTo(100), avg_duration: anything, last_used: text }),
  }),
  use_cases: listOf(named('name', { scenario: text, configuration: anything, expected_outcome: text })),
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

/** A record as its author may write it: every part is optional. */
export type ComponentRecord = NonNullable<ShapeOf<typeof record>>;

const SECTION_NAMES: readonly string[] = Object.keys(SECTIONS);

/** Front matter has keys of its own beside the record's sections; `shared` passes over those. */
export function readRecord(
  data: Record<string, unknown>,
  shared: boolean,
): { record: ComponentRecord; problems: ShapeProblem[] } {
  const problems: ShapeProblem[] = [];
  const sections = shared ? Object.fromEntries(SECTION_NAMES.map((name) => [name, data[name]])) : data;
  return { record: record(sections, [], problems) ?? {}, problems };
}

const TYPE_SUFFIX = new RegExp(` (?:${COMPONENT_TYPES.join('|')})$`, 'i');

/** Relationships also name a component as "/deploy command" or "deploy skill". */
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

/** Where front matter keeps a record: at its top, or under `metadata` for hosts that allow no other keys. */
export function recordPlace(data: Record<string, unknown> | undefined): RecordPlace | undefined {
  if (data === undefined) return undefined;
  if (isMapping(data.component) || hasRecordFields(data)) return { at: [], data };
  const { metadata } = data;
  if (!isMapping(metadata)) return undefined;
  return isMapping(metadata.component) || hasRecordFields(metadata) ? { at: ['metadata'], data: metadata } : undefined;
}

/** Other tools also use keys such as `triggers`; these fields are the record's own. */
export function hasRecordFields(data: Record<string, unknown>): boolean {
  return Object.entries(DISTINCTIVE_FIELDS).some(([name, fields]) => {
    const section = data[name];
    return isMapping(section) && fields.some((field) => field in section);
  });
}
