import { isUtf8 } from 'node:buffer';
import type { ValidateFunction } from 'ajv';
import { FAILSAFE_SCHEMA } from 'js-yaml';
import { type FindingDetail, finding, type RawFinding } from '../../core/finding.js';
import { LIMITS } from '../../core/limits.js';
import type { LineFinder } from '../../core/recipe.js';
import { type SchemaFault, schemaFaults } from '../../core/schema-faults.js';
import { byteSize, type Position, textOf } from '../../core/text.js';
import { isMapping, readYaml, type YamlDocument } from '../../core/yaml.js';
import { readWithin } from '../../host/files.js';
import { asMeant, keyAsMeant, type Schema } from './yaml-as-meant.js';

export interface Settings<T> {
  /** Absent when a finding is an error. */
  value?: T;
  /** Present with the value. */
  lineOf?: LineFinder;
  findings: RawFinding[];
}

export interface SettingsFormat {
  schema: Schema;
  validate: ValidateFunction;
  /** Rewrites other spellings in place, before validation, and returns those that it cannot settle. */
  respell?: (value: Record<string, unknown>) => SchemaFault[];
}

const QUOTING_HINT = 'Put quotes around a value that holds ": " or starts with one of > | * & ! % @ `.';

/** Undefined where the file is too large. */
export function settingsBytes(location: string): Buffer | undefined {
  return readWithin(location, LIMITS.yamlBytes);
}

/** Reads one of our own YAML files as it was meant, and checks it against its schema. */
export function readSettings<T>(path: string, bytes: Buffer | undefined, format: SettingsFormat): Settings<T> {
  const invalid = (detail: FindingDetail): RawFinding => finding('source/invalid-recipe', path, detail);
  if (bytes === undefined)
    return { findings: [invalid({ message: `the file is over ${byteSize(LIMITS.yamlBytes)}` })] };
  if (!isUtf8(bytes) || bytes.includes(0))
    return { findings: [invalid({ message: 'the file is not UTF-8 text; save it as UTF-8' })] };
  // Every scalar stays text, so 1.10 is never the number 1.1.
  const document = readYaml(textOf(bytes), { schema: FAILSAFE_SCHEMA });
  if (document.fault) {
    const { line, column, reason } = document.fault;
    return { findings: [invalid({ line, column, message: `not valid YAML: ${reason}`, hint: QUOTING_HINT })] };
  }
  const { value, faults } = asMeant(document.value || {}, format.schema);
  if (isMapping(value)) faults.push(...(format.respell?.(value) ?? []));
  const reported = new Set(faults.map(({ keys }) => keys.join('/')));
  format.validate(value);
  const all = faults.concat(schemaFaults(format.validate.errors).filter(({ keys }) => !reported.has(keys.join('/'))));
  const findings = all.map(({ keys, message }) => invalid({ ...positionOf(document, keys), message }));
  if (findings.length > 0) return { findings };
  return { value: value as T, lineOf: (keys) => positionOf(document, keys.map(String)).line, findings };
}

function positionOf(document: YamlDocument, keys: readonly string[]): Position {
  let node = document.root;
  let offset = 0;
  for (const key of keys) {
    node = [...(node?.children ?? [])].findLast(([typed]) => keyAsMeant(typed) === keyAsMeant(key))?.[1];
    offset = Math.max(offset, node?.start ?? 0);
  }
  return document.positionAt(offset);
}
