import type { Code, RawFinding } from '../../core/finding.js';
import type { KeyPath } from '../../core/shape.js';
import { choices, problemFinding, type Source } from '../document.js';
import { type FactTest, type Match, type Predicate, ROOT } from './predicate.js';

export interface Fact {
  kind: 'bool' | 'scalar' | 'collection';
  /** Absent when any value will do. */
  values?: ReadonlySet<string> | undefined;
}

export type Registry = ReadonlyMap<string, Fact>;

/** The words that a predicate may use. */
export interface Vocabulary {
  /** Undefined where there is no usable registry. */
  registry: Registry | undefined;
  phases: ReadonlySet<string>;
  triggers: ReadonlySet<string>;
}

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
