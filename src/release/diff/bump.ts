import { baseName } from '../../core/paths.js';
import type { Bump, Changes, ItemChange, ValueChange } from './changes.js';

type Found = Omit<Changes, 'suggestedBump' | 'bumpReasons'>;

/** From the largest bump to the smallest. */
const RULES: readonly (readonly [Bump, string, (found: Found) => boolean])[] = [
  [
    'major',
    'the name changed',
    ({ settings }) => settings.some(({ name, change }) => name === 'name' && change === 'changed'),
  ],
  ['major', 'a skill was removed', ({ skills }) => losesSkill(skills)],
  ['major', 'a variable is newly required', ({ variables }) => variables.some(isNewlyRequired)],
  ['major', 'a licence changed', ({ licenses }) => licenses.some(({ change }) => change === 'changed')],
  ['minor', 'a skill was added', ({ skills }) => skills.some(({ change }) => change === 'added')],
  ['minor', 'a script was added', ({ newScripts }) => newScripts.length > 0],
  ['minor', 'variables changed', ({ variables }) => variables.length > 0],
  ['minor', 'vendored references changed', ({ vendored }) => vendored.length > 0],
  ['minor', 'the Hermes requirement changed', ({ settings }) => settings.some(({ name }) => name === 'hermes')],
];

export function suggestBump(found: Found): Pick<Changes, 'suggestedBump' | 'bumpReasons'> {
  if (!found.authoredContentChanged) return { suggestedBump: 'none', bumpReasons: [] };
  const met = RULES.filter(([, , holds]) => holds(found));
  const suggestedBump = met[0]?.[0] ?? 'patch';
  return { suggestedBump, bumpReasons: met.filter(([bump]) => bump === suggestedBump).map(([, reason]) => reason) };
}

/** A skill that only moved to another category still loads by its name. */
function losesSkill(skills: readonly ItemChange[]): boolean {
  const added = new Set(skills.filter(({ change }) => change === 'added').map(({ name }) => baseName(name)));
  return skills.some(({ name, change }) => change === 'removed' && !added.has(baseName(name)));
}

function isNewlyRequired({ from, to }: ValueChange): boolean {
  return to?.startsWith('required') === true && !from?.startsWith('required');
}
