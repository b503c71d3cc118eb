import type { Severity } from '../../core/finding.js';
import { entriesAt, listAt, valueAt } from '../../core/shape.js';
import { ALIASES_AT } from './contract-shape.js';

// A capability is one job that a pack's agent can do, such as preparing a release. It is a folder under capabilities/
// with instructions for the agent, and YAML schema files that describe the job in groups of numbered entries. Each
// entry of the group TRIGGERS is a trigger: it lists phrases that lead a user's request to this capability.
//
// A contract says what those folders must hold. This file turns its YAML into typed rules, which `pack` uses to check
// capabilities and, in `pack capability route`, to pick the one that fits a request.

export const CONTRACT_FILE = 'capability_schema_contract.yaml';
/** The file that lists the values which capabilities share, such as the names of phases. */
export const PROTOCOL_FILE = 'protocol.yaml';

/** The rules for one group, which is a top-level key of a schema file, such as TRIGGERS. */
export interface GroupRules {
  name: string;
  /** The start of the id of each entry in the group, such as the T of T1. */
  prefix: string;
  required: string[];
  /** Maps a field to the values that it may have. An empty list allows any value. */
  allowed: Map<string, unknown[]>;
}

/** How an entry is marked as deprecated, and how it names its replacement. */
export interface DeprecationRules {
  markerField: string;
  markerValue: unknown;
  replacementField: string;
  /** The field, such as `id`, by which a deprecated entry refers to the entry that replaces it. */
  targetField: string;
  needsReplacement: boolean;
  severity: Severity;
}

/** The rules that capabilities must follow, as read from a capability_schema_contract.yaml. */
export interface Contract {
  instructionFile: string;
  schemaFolder: string;
  schemaEnding: string;
  leastSchemaFiles: number;
  groups: GroupRules[];
  fieldTypes: Map<string, unknown>;
  deprecation: DeprecationRules;
  /**
   * Maps a field, such as `phase`, to the top-level keys of protocol.yaml, such as PHASES, that list its allowed
   * values. The contract format calls those shared values "primitives".
   */
  primitiveFields: Map<string, string[]>;
  /** Text that may open a request and is ignored in routing, such as "/steward" in "/steward ship". */
  routePrefix: string;
  /** An alias, such as "ship", leads to its capability when it is the whole request. */
  aliases: { alias: string; capability: string }[];
  /** The priorities that a trigger may have, highest first. If several triggers match, the highest wins. */
  priorities: string[];
}

/** Converts the data of a contract file in which `contractProblems` found no fault. */
export function contractFrom(data: unknown): Contract {
  const directory = (...keys: string[]): string => String(valueAt(data, 'DIRECTORY_REQUIREMENTS', ...keys));
  const textsAt = (root: unknown, ...keys: string[]): string[] => listAt(root, ...keys) as string[];
  const primitives = entriesAt(data, 'PRIMITIVE_REFERENCE_FIELDS', 'fields');
  return {
    instructionFile: directory('instruction_file', 'path'),
    schemaFolder: directory('schemas_directory', 'path').replace(/\/$/, ''),
    schemaEnding: directory('schema_files', 'glob').slice(1),
    leastSchemaFiles: Number(directory('schema_files', 'minimum_count')),
    groups: textsAt(data, 'REQUIRED_GROUPS').map((name) => groupRules(data, name)),
    fieldTypes: new Map(entriesAt(data, 'ENTRY_SCHEMA', 'fields').map(([name, rule]) => [name, valueAt(rule, 'type')])),
    deprecation: deprecationRules(valueAt(data, 'ENTRY_REQUIREMENTS', 'deprecation')),
    primitiveFields: new Map(primitives.map(([name, rule]) => [name, textsAt(rule, 'protocol_groups')])),
    routePrefix: String(valueAt(data, 'ROUTE_ALIASES', 'route_prefix')),
    aliases: listAt(data, ...ALIASES_AT) as Contract['aliases'],
    priorities: textsAt(data, 'FIELD_RULES', 'TRIGGERS', 'priority', 'allowed_values'),
  };
}

function groupRules(data: unknown, name: string): GroupRules {
  const requirements = valueAt(data, 'ENTRY_REQUIREMENTS');
  const listed =
    valueAt(requirements, 'groups', name, 'required_fields') ?? valueAt(requirements, 'default_required_fields');
  const fieldRules = entriesAt(data, 'FIELD_RULES', name);
  const marked = [...entriesAt(data, 'ENTRY_SCHEMA', 'fields'), ...fieldRules].filter(([, rule]) =>
    valueAt(rule, 'required'),
  );
  return {
    name,
    prefix: String(valueAt(data, 'GROUP_PREFIXES', name)),
    required: [...new Set([...(listed as string[]), ...marked.map(([field]) => field)])],
    allowed: new Map(fieldRules.map(([field, rule]) => [field, listAt(rule, 'allowed_values')])),
  };
}

function deprecationRules(rules: unknown): DeprecationRules {
  return {
    markerField: String(valueAt(rules, 'marker_field') ?? 'deprecated'),
    markerValue: valueAt(rules, 'marker_value') ?? true,
    replacementField: String(valueAt(rules, 'replacement_field') ?? 'replaced_by'),
    targetField: String(valueAt(rules, 'replacement_target_field') ?? 'id'),
    needsReplacement: valueAt(rules, 'replacement_required_when_deprecated') !== false,
    severity: valueAt(rules, 'unresolved_replacement_severity') === 'error' ? 'error' : 'warning',
  };
}
