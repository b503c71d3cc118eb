import { isMapping, valueAt } from '../../core/shape.js';
import type { FactTest, Match, Predicate } from './predicate.js';

/** What a predicate is tested against: the user's facts, the current phase and the active triggers. */
export interface Situation {
  /** The facts about the user, as parsed data. This is not a Hermes profile. */
  profile: unknown;
  phase: string | undefined;
  triggers: readonly string[];
}

export interface Verdict {
  holds: boolean;
  /** These never quote a value from the profile, because it may be personal. */
  reasons: string[];
}

/**
 * Tests a skill's `applies_when` condition against a user's situation. Its facts, its phase and its trigger must all
 * hold, where it has them. The reasons list the conditions that decided the result.
 */
export function evaluate(predicate: Predicate, situation: Situation): Verdict {
  if (predicate.always) return { holds: true, reasons: ['it always applies'] };
  const { facts, mode, phase, trigger } = predicate;
  const conditions: Verdict[] = [];
  if (facts.length > 0)
    conditions.push(
      combine(
        mode,
        facts.map((test) => testFact(test, situation.profile)),
      ),
    );
  if (phase !== undefined) conditions.push(verdict(situation.phase === phase, 'the phase', ['is', 'is not'], phase));
  if (trigger !== undefined)
    conditions.push(verdict(situation.triggers.includes(trigger), trigger, ['is', 'is not'], 'triggered'));
  return combine('all', conditions);
}

function combine(mode: Predicate['mode'], parts: readonly Verdict[]): Verdict {
  const holds = mode === 'all' ? parts.every((part) => part.holds) : parts.some((part) => part.holds);
  return { holds, reasons: parts.filter((part) => part.holds === holds).flatMap((part) => part.reasons) };
}

type Verbs = readonly [whenTrue: string, whenFalse: string];

function verdict(holds: boolean, subject: string, verbs: Verbs, object = ''): Verdict {
  return { holds, reasons: [`${subject} ${verbs[holds ? 0 : 1]} ${object}`.trimEnd()] };
}

const TESTS: Record<Match, { verbs: Verbs; holds(value: unknown, wanted: readonly string[]): boolean }> = {
  present: { verbs: ['is present', 'is absent'], holds: isPresent },
  absent: { verbs: ['is absent', 'is present'], holds: (value) => !isPresent(value) },
  is_true: { verbs: ['is true', 'is not true'], holds: (value) => value === true },
  is_false: { verbs: ['is false', 'is not false'], holds: (value) => value === false },
  equals: { verbs: ['is', 'is not'], holds: isAmong },
  contains: {
    verbs: ['includes', 'does not include'],
    holds: (value, wanted) => Array.isArray(value) && value.some((item) => isAmong(item, wanted)),
  },
};

function testFact({ fact, match, values }: FactTest, profile: unknown): Verdict {
  const value = factValue(profile, fact);
  const holds = TESTS[match].holds(value, values);
  if (!holds && !isPresent(value)) return verdict(false, fact, TESTS.present.verbs);
  return verdict(holds, fact, TESTS[match].verbs, values.join(' or '));
}

/** Looks up a fact. The name `a.b` means the key "a.b" if there is one, and otherwise the key `b` inside `a`. */
function factValue(profile: unknown, fact: string): unknown {
  return valueAt(profile, fact) ?? fact.split('.').reduce((value, key) => valueAt(value, key), profile);
}

/** False, zero and the empty string count as present. Null, an empty list and an empty mapping do not. */
function isPresent(value: unknown): boolean {
  if (Array.isArray(value) || isMapping(value)) return Object.keys(value).length > 0;
  return value !== undefined && value !== null;
}

function isAmong(value: unknown, wanted: readonly string[]): boolean {
  if (typeof value === 'number') return wanted.some((word) => word.trim() !== '' && Number(word) === value);
  return typeof value === 'string' && wanted.includes(value);
}
