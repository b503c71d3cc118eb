import { CATALOGUE, digestOf, finding, type RawFinding } from '../../core/finding.js';
import type { Trial, ValueChoice } from './choice.js';
import type { Obstacle } from './safe-edits.js';

const REASONS: Record<Obstacle | 'structure' | 'closed' | 'hides', string> = {
  address: 'it is part of an address or a package name, and anybody could register the new name',
  credit: 'it is part of a credit or a licence',
  encoded: 'it is inside encoded data',
  'in-use': 'a script uses it, and may need it to work',
  name: 'it is a name that something else may depend on',
  'no-placeholder': 'there is no reserved example value to replace it with',
  'unknown-end': 'the words after it may be part of it',
  structure: 'the edits would change the structure of the file',
  hides: 'the edit would hide another finding from the scrub',
  closed: 'it is in a place that a fix does not edit',
};

const BY_HAND = 'Edit it by hand, then run this again. If it is public or made up, say so with `pack waive`.';

function notFixed(path: string, what: string, reason: keyof typeof REASONS): RawFinding {
  return finding('source/not-fixed', path, { message: `${what}, because here ${REASONS[reason]}`, hint: BY_HAND });
}

/** One finding for each value that was left in all files because one of its places could not be edited. */
function leftEverywhere(choice: ValueChoice): RawFinding[] {
  const obstacles = new Map<Trial, Map<string, Obstacle | undefined>>();
  return Array.from(choice.leftEverywhere, ([value, { trial, hides }]) => {
    const { file, fixed, isEditable } = trial;
    if (!obstacles.has(trial)) {
      const left = fixed.edits.filter(({ obstacle }) => obstacle);
      obstacles.set(trial, new Map(left.map(({ place, obstacle }) => [choice.valueOf(place?.digest), obstacle])));
    }
    const reason = isEditable && (fixed.refused ? 'structure' : obstacles.get(trial)?.get(value));
    return notFixed(file.path, 'a value was not replaced anywhere', hides ? 'hides' : reason || 'closed');
  });
}

/**
 * Warns once about each login that is left because it is also a public account. Its other places are listed as repeats.
 */
function publicAccounts(trials: readonly Trial[], choice: ValueChoice): RawFinding[] {
  const reported = new Set<string>();
  return trials.flatMap(({ remaining }) =>
    remaining.flatMap(({ path, line, column, repeatOf }) => {
      if (!repeatOf || !choice.isPublicAccount(repeatOf)) return [];
      const value = choice.valueOf(repeatOf);
      const link = reported.has(value) ? { repeatOf: digestOf(value) } : { value };
      reported.add(value);
      return finding('source/repeat-left', path, { line, column, ...link });
    }),
  );
}

function inFile({ file: { path }, fixed, isEditable }: Trial): RawFinding[] {
  if (!isEditable) return [];
  if (fixed.refused) return [finding('source/not-fixed', path)];
  const reasons = new Set(fixed.edits.flatMap(({ obstacle }) => obstacle ?? []));
  const breaks = fixed.edits.some(
    ({ obstacle, isInScriptCode, place }) => !obstacle && isInScriptCode && place && CATALOGUE[place.code].leak,
  );
  return [
    ...Array.from(reasons, (reason) => notFixed(path, 'a finding was not fixed', reason)),
    ...(breaks ? [finding('source/placeholder-in-script', path)] : []),
  ];
}

/**
 * Reports what the diff of `pack scrub --fix` cannot show: what was not fixed and why, and which scripts may no longer
 * work. Each trial is the result of fixing one file in memory, and `choice` says which values were to be replaced.
 */
export function notices(trials: readonly Trial[], choice: ValueChoice): RawFinding[] {
  return [...leftEverywhere(choice), ...publicAccounts(trials, choice), ...trials.flatMap(inFile)];
}
