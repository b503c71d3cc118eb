import { isMapping, plainValue, type YamlNode } from '../../core/yaml.js';

// `metadata` is "a map from string keys to string values": https://agentskills.io/specification#metadata-field

/** A nested key joins its parents with dots, as in `hermes.tags`. A list becomes JSON, so that nothing is lost. */
export function stringEntries(fields: object, prefix = ''): [key: string, value: string][] {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (isMapping(value)) return stringEntries(value, `${prefix}${key}.`);
    return [[`${prefix}${key}`, Array.isArray(value) ? JSON.stringify(value) : String(value)]];
  });
}

/** Whether every reader takes a mapping's keys and values for strings. `yes` and `2026-01-31` are not, in YAML 1.1. */
export function holdsOnlyStrings({ kind, keys = [], children }: YamlNode): boolean {
  return kind === 'mapping' && [...keys, ...(children?.values() ?? [])].every(isString);
}

function isString({ kind, text = '', plainEnd }: YamlNode): boolean {
  const isPlainString = plainValue(text, '1.1') === text && plainValue(text, '1.2') === text;
  return kind === 'scalar' && text !== '' && (plainEnd === undefined || isPlainString);
}
