import { isMapping, plainValue, type YamlNode } from '../../core/yaml.js';

// In the Agent Skills specification, `metadata` is "a map from string keys to string values":
// https://agentskills.io/specification#metadata-field

/** Flattens fields to strings. Nested keys are joined with dots, as in `hermes.tags`, and a list becomes JSON. */
export function stringEntries(fields: object, prefix = ''): [key: string, value: string][] {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (isMapping(value)) return stringEntries(value, `${prefix}${key}.`);
    return [[`${prefix}${key}`, Array.isArray(value) ? JSON.stringify(value) : String(value)]];
  });
}

/**
 * Whether all keys and values are strings in both YAML 1.1 and 1.2. In 1.1, `yes` is a boolean and `2026-01-31` a date.
 */
export function holdsOnlyStrings({ kind, keys = [], children }: YamlNode): boolean {
  return kind === 'mapping' && [...keys, ...(children?.values() ?? [])].every(isString);
}

function isString({ kind, text = '', plainEnd }: YamlNode): boolean {
  const isPlainString = plainValue(text, '1.1') === text && plainValue(text, '1.2') === text;
  return kind === 'scalar' && text !== '' && (plainEnd === undefined || isPlainString);
}
