import {
  filledText,
  listAt,
  listOf,
  mapping,
  oneOf,
  orNull,
  type Problem,
  problemsIn,
  refused,
  rule,
  type Shape,
  text,
  textRule,
  valueAt,
} from '../../core/shape.js';

export const MATCHES = ['present', 'absent', 'equals', 'contains', 'is_true', 'is_false'] as const;
export type Match = (typeof MATCHES)[number];

export interface FactTest {
  fact: string;
  match: Match;
  values: string[];
}

/** A parsed `applies_when`: the condition under which a skill applies. */
export interface Predicate {
  always: boolean;
  facts: FactTest[];
  mode: 'all' | 'any';
  phase: string | undefined;
  trigger: string | undefined;
}

export const ROOT = 'applies_when';

/** A mapping that allows no keys other than those in `fields`. */
function closed(fields: Record<string, Shape>, required: string[] = []): Shape {
  const message = `is not a known key; the keys are ${Object.keys(fields).join(', ')}`;
  return mapping(fields, required, refused(message));
}

/**
 * Reads a boolean. It accepts the same spellings as the format's Python model (https://github.com/nevenincs/cadrumo).
 */
function truthOf(value: unknown): boolean | undefined {
  const word = typeof value === 'object' ? '' : String(value).toLowerCase();
  if (['true', '1', 'yes', 'on', 't', 'y'].includes(word)) return true;
  return ['false', '0', 'no', 'off', 'f', 'n'].includes(word) ? false : undefined;
}

const factTest = closed(
  { fact: filledText, match: oneOf(...MATCHES), values: listOf(textRule('text; put it in quotes', () => true)) },
  ['fact', 'match'],
);

const shape = closed({
  profile_facts: listOf(factTest),
  profile_match: oneOf('all', 'any'),
  workflow_phase: orNull(text),
  temporal_trigger: orNull(text),
  always: rule('true or false', (value) => truthOf(value) !== undefined),
});

/** Parses an `applies_when`. It reports only faults of form; `checkVocabulary` checks the names and values used. */
export function parsePredicate(value: unknown): { predicate?: Predicate; problems: Problem[] } {
  const problems = problemsIn(value, shape, [ROOT]);
  if (problems.length > 0) return { problems };
  const predicate: Predicate = {
    always: truthOf(valueAt(value, 'always')) === true,
    facts: listAt(value, 'profile_facts').map((test) => ({ values: [], ...(test as Omit<FactTest, 'values'>) })),
    mode: valueAt(value, 'profile_match') === 'any' ? 'any' : 'all',
    phase: (valueAt(value, 'workflow_phase') ?? undefined) as string | undefined,
    trigger: (valueAt(value, 'temporal_trigger') ?? undefined) as string | undefined,
  };
  return { predicate, problems: conditionProblems(predicate).concat(predicate.facts.flatMap(valueCountProblems)) };
}

function conditionProblems({ always, facts, mode, phase, trigger }: Predicate): Problem[] {
  const hasCondition = facts.length > 0 || phase !== undefined || trigger !== undefined;
  const problems: Problem[] = [];
  if (always && hasCondition)
    problems.push({ at: [ROOT, 'always'], message: 'cannot be true together with facts, a phase or a trigger' });
  if (!always && !hasCondition) problems.push({ at: [ROOT], message: 'states no condition' });
  if (mode === 'any' && facts.length === 0)
    problems.push({ at: [ROOT, 'profile_match'], message: 'cannot be "any" without profile_facts' });
  return problems;
}

function valueCountProblems({ match, values }: FactTest, index: number): Problem[] {
  const needsValues = match === 'equals' || match === 'contains';
  if (needsValues === values.length > 0) return [];
  const message = needsValues ? `must list at least one value for ${match}` : `must be left out for ${match}`;
  return [{ at: [ROOT, 'profile_facts', index, 'values'], message }];
}
