import { entriesAt, isMapping, type KeyPath, type Problem } from '../../core/shape.js';
import { choices } from '../document.js';
import type { Fact, Registry } from './vocabulary.js';
import { KIND_WORDS } from './vocabulary.js';

/** Where a profile departs from the registry, so that a slip in it cannot quietly change the selection. */
export function profileProblems(profile: unknown, registry: Registry): Problem[] {
  const groups = new Set([...registry.keys()].flatMap(groupsAbove));
  const visit = (value: unknown, at: string[]): Problem[] => {
    const name = at.join('.');
    const fact = registry.get(name);
    if (value === null) return [];
    if (fact) return valueProblems(value, fact, at);
    if (!groups.has(name) && at.length > 0) return [{ at, message: `is not a fact${choices(name, registry)}` }];
    if (!isMapping(value)) return [{ at, message: 'must be a mapping of facts' }];
    return entriesAt(value).flatMap(([key, inner]) => visit(inner, [...at, key]));
  };
  return visit(profile, []);
}

function groupsAbove(name: string): string[] {
  const steps = name.split('.', 8);
  return steps.slice(1).map((_, index) => steps.slice(0, index + 1).join('.'));
}

function valueProblems(value: unknown, { kind, values }: Fact, at: KeyPath): Problem[] {
  const actual = Array.isArray(value) ? 'collection' : typeof value === 'boolean' ? 'bool' : 'scalar';
  if (actual !== kind) return [{ at, message: `must be ${KIND_WORDS[kind]}` }];
  if (!values || kind === 'bool') return [];
  const words = [value].flat().map((item) => (typeof item === 'object' ? '' : String(item)));
  const stray = words.find((word) => !values.has(word));
  return stray === undefined
    ? []
    : [{ at, message: `has a value that the registry does not list${choices(stray, values)}` }];
}
