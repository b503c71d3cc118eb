import { CORE_SCHEMA, YAML11_SCHEMA } from 'js-yaml';
import type { YamlNode } from '../core/yaml.js';

export type Reading = 'text' | 'a boolean' | 'a number' | 'a date' | 'nothing' | 'a list' | 'a mapping';

export function readingOf(value: unknown): Reading {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'a boolean';
  if (typeof value === 'number') return 'a number';
  if (value instanceof Date) return 'a date';
  return Array.isArray(value) ? 'a list' : 'a mapping';
}

/** Hermes reads YAML 1.1, in which `no`, `on`, `y` and `1:30` are not text. */
export function readingInYaml11(node: YamlNode | undefined): Reading | undefined {
  if (node?.plainEnd === undefined) return undefined;
  return readingOf(YAML11_SCHEMA.resolveImplicitScalarTag(node.text ?? '').value);
}

/** `1.10` is read as 1.1, and `010` as 8 or 10. */
export function losesDigits(node: YamlNode | undefined): boolean {
  const text = node?.plainEnd === undefined ? '' : (node.text ?? '');
  const { value } = CORE_SCHEMA.resolveImplicitScalarTag(text);
  return typeof value === 'number' && text !== String(value) && text !== `${value}.0`;
}

/** Calls `visit` on every node, with its key or index. */
export function walk(node: YamlNode | undefined, visit: (node: YamlNode, key: string) => void, key = ''): void {
  if (!node) return;
  visit(node, key);
  node.children?.forEach((child, childKey) => {
    walk(child, visit, childKey);
  });
}
