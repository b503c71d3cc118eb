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

export interface Predicate {
  always: boolean;
  facts: FactTest[];
  mode: 'all' | 'any';
  phase: string | undefined;
  trigger: string | undefined;
}

export const ROOT = 'applies_when';

function closed(fields: Record<string, Shape>, required: string[] = []): Shape {
  const message = `is not a known key; the keys are ${Object.keys(fields).join(', ')}`;
  return mapping(fields, required, refused(message));
}

/** Besides true and false, the spellings that the contract's own Python model takes for them. */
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

/** The predicate, if it has the right form, and what is wrong with it whatever the vocabulary. */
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
  return { predicate, problems: axisProblems(predicate).concat(predicate.facts.flatMap(valueCountProblems)) };
}

function axisProblems({ always, facts, mode, phase, trigger }: Predicate): Problem[] {
  const gated = facts.length > 0 || phase !== undefined || trigger !== undefined;
  const problems: Problem[] = [];
  if (always && gated)
    problems.push({ at: [ROOT, 'always'], message: 'cannot be true beside facts, a phase or a trigger' });
  if (!always && !gated) problems.push({ at: [ROOT], message: 'states no condition' });
  if (mode === 'any' && facts.length === 0)
    problems.push({ at: [ROOT, 'profile_match'], message: 'cannot be any without profile_facts' });
  return problems;
}

function valueCountProblems({ match, values }: FactTest, index: number): Problem[] {
  const needsValues = match === 'equals' || match === 'contains';
  if (needsValues === values.length > 0) return [];
  const message = needsValues ? `must list at least one value for ${match}` : `must be left out for ${match}`;
  return [{ at: [ROOT, 'profile_facts', index, 'values'], message }];
}
