import { defineCodes } from './define.js';

export const codes = defineCodes('contracts', {
  'applies-when/invalid': {
    severity: 'error',
    summary: 'applies_when is not a valid condition',
    hint: 'Give profile_facts, workflow_phase or temporal_trigger, or else `always: true`.',
  },
  'applies-when/unknown-fact': {
    severity: 'error',
    summary: 'applies_when names a fact that is not in the fact registry',
    hint: 'Correct the name, or add the fact to the registry.',
  },
  'applies-when/wrong-match': {
    severity: 'error',
    summary: 'this `match` cannot be used with this kind of fact',
    hint: 'Use is_true or is_false on a boolean, contains on a collection, and equals on anything else.',
  },
  'applies-when/unknown-value': {
    severity: 'error',
    summary: 'applies_when names a value, phase or trigger that the pack does not declare',
    hint: 'Correct it (letter case counts). Or declare it: a value in the fact registry, and a phase or trigger under `contracts` in pack.yaml.',
  },
  'applies-when/missing': {
    severity: 'error',
    summary: 'the skill has no applies_when, and the pack demands one on every skill',
    hint: 'Add applies_when to the front matter. If the skill always applies, write `applies_when: {always: true}`.',
  },
  'applies-when/unloadable': {
    severity: 'error',
    summary: 'a router that reads applies_when would refuse this skill',
    hint: 'Save SKILL.md without a byte order mark, and give it front matter with a name and a description.',
  },
  'applies-when/invalid-registry': {
    severity: 'error',
    summary: 'the fact registry cannot be used',
    hint: 'Give a mapping of fact names to {kind, values}, or a JSON Schema of the profile.',
  },
  'applies-when/no-registry': {
    severity: 'note',
    summary: 'there is no fact registry, so the names and values of facts were not checked',
    hint: 'To have them checked, list the facts in a file, and name it with `contracts.facts` in pack.yaml or with --facts.',
  },
  'applies-when/profile': {
    severity: 'warning',
    summary: 'the profile does not fit the fact registry',
    hint: 'Correct the profile: a misspelt fact counts as absent, and a wrong value matches nothing.',
  },
});
