import type { Code, RawFinding } from '../../core/finding.js';
import { entriesAt, isMapping, type KeyPath, type Problem } from '../../core/shape.js';
import { choices, problemFinding, type Source } from '../document.js';
import { type FactTest, type Match, type Predicate, ROOT } from './predicate.js';

export interface Fact {
  kind: 'bool' | 'scalar' | 'collection';
  /** The allowed values. Undefined if any value is allowed. */
  values?: ReadonlySet<string> | undefined;
}

/** The facts about a user that a predicate, which is a skill's `applies_when` condition, may test. */
export type Registry = ReadonlyMap<string, Fact>;

/** The facts, phases and triggers that a predicate may name. */
export interface Vocabulary {
  /** Undefined if the pack has no registry, or it cannot be read. */
  registry: Registry | undefined;
  phases: ReadonlySet<string>;
  triggers: ReadonlySet<string>;
}

/** The default phases and triggers are those of https://github.com/nevenincs/cadrumo, where the format comes from. */
export const DEFAULT_PHASES: readonly string[] = [
  'onboarding',
  'ledger_upkeep',
  'classification',
  'modelo_preparation',
  'export',
  'reconciliation',
];

export const DEFAULT_TRIGGERS: readonly string[] = [
  'backlog_overdue',
  'quarter_boundary',
  'annual_window',
  'amendment_requested',
  'activity_start',
  'activity_end',
];

const KIND_NEEDED: Partial<Record<Match, Fact['kind']>> = {
  is_true: 'bool',
  is_false: 'bool',
  equals: 'scalar',
  contains: 'collection',
};

export const KIND_WORDS: Readonly<Record<Fact['kind'], string>> = {
  bool: 'true or false',
  scalar: 'a single value',
  collection: 'a list',
};

interface Fault {
  code: Code;
  at: KeyPath;
  message: string;
}

/** Reports each fact, value, phase or trigger that a predicate names but the pack does not declare. */
export function checkVocabulary(skill: Source, predicate: Predicate, vocabulary: Vocabulary): RawFinding[] {
  const { registry, phases, triggers } = vocabulary;
  const faults = [
    unlisted(predicate.phase, phases, [ROOT, 'workflow_phase'], 'a known phase'),
    unlisted(predicate.trigger, triggers, [ROOT, 'temporal_trigger'], 'a known trigger'),
    registry
      ? predicate.facts.flatMap((test, index) => factFaults(test, registry, [ROOT, 'profile_facts', index]))
      : [],
  ];
  return faults.flat().map((fault) => problemFinding(fault.code, skill, fault));
}

function factFaults({ fact: name, match, values }: FactTest, registry: Registry, at: KeyPath): Fault[] {
  const fact = registry.get(name);
  if (!fact) {
    const message = `"${name}" is not in the registry${choices(name, registry)}`;
    return [{ code: 'applies-when/unknown-fact', at: [...at, 'fact'], message }];
  }
  if ((KIND_NEEDED[match] ?? fact.kind) !== fact.kind) {
    const message = `cannot be ${match}, as this fact is ${KIND_WORDS[fact.kind]}`;
    return [{ code: 'applies-when/wrong-match', at: [...at, 'match'], message }];
  }
  return values.flatMap((value, index) =>
    unlisted(value, fact.values, [...at, 'values', index], 'a value of this fact'),
  );
}

function unlisted(
  word: string | undefined,
  known: ReadonlySet<string> | undefined,
  at: KeyPath,
  what: string,
): Fault[] {
  if (word === undefined || known === undefined || known.has(word)) return [];
  return [{ code: 'applies-when/unknown-value', at, message: `is not ${what}${choices(word, known)}` }];
}

/**
 * Checks a user's facts (`profile`) against the registry, so that a typing mistake in them cannot silently change which
 * skills are selected.
 */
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

/** The groups that contain a nested fact. For `a.b.c` they are `a` and `a.b`. */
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
