import type { Entries } from './entry.js';

export const contractsEntries = {
  'capability/structure': {
    severity: 'error',
    summary: 'a capability lacks its instructions or its schema files (V1)',
    hint: 'Each folder under capabilities/ needs instructions.md and at least one schemas/*.yaml.',
  },
  'capability/invalid-yaml': {
    severity: 'error',
    summary: 'the file is not a valid YAML mapping',
    hint: 'Correct the line named. A key may appear only once in a mapping.',
  },
  'capability/missing-group': {
    severity: 'error',
    summary: 'no schema file holds a group that the contract requires (V2)',
    hint: 'Add the group, with at least one numbered entry, to any of the schema files.',
  },
  'capability/empty-group': {
    severity: 'warning',
    summary: 'a group holds no numbered entries (V3)',
    hint: 'Write the entries as a mapping with the keys 1, 2, 3; a list is never read.',
  },
  'capability/entry-key': {
    severity: 'error',
    summary: "an entry's key is not a whole number from 1 up (V3)",
    hint: 'Number the entries 1, 2, 3. Gaps are fine.',
  },
  'capability/invalid-entry': {
    severity: 'error',
    summary: 'an entry lacks a field, or has a value that the contract does not allow (V4)',
    hint: 'By default each entry has an id and a description, and each trigger a priority: high, medium or low.',
  },
  'capability/field-type': {
    severity: 'warning',
    summary: 'a field of an entry is not of the type that its readers expect (V4)',
    hint: 'Write true or false for a flag (yes and no are text here), and a list of text for patterns.',
  },
  'capability/duplicate-id': {
    severity: 'error',
    summary: 'two entries of a group have one id (V4)',
    hint: 'Give the newer entry an id that has never been used.',
  },
  'capability/wrong-prefix': {
    severity: 'warning',
    summary: "an id is not its group's prefix and a number (V4)",
    hint: 'Rename it, unless something already refers to it.',
  },
  'capability/hidden-entry': {
    severity: 'error',
    summary: 'an entry is replaced by one with the same key in a later schema file',
    hint: 'Groups merge by key across files. Renumber one of the two, or delete the hidden one.',
  },
  'capability/deprecation': {
    severity: 'warning',
    summary: 'a deprecated entry names no replacement in its group (V5)',
    hint: 'Set replaced_by to the id of another entry of the same group.',
  },
  'capability/deprecation-cycle': {
    severity: 'warning',
    summary: 'replacements lead in a circle and never reach a current entry (V5)',
    hint: 'Point one of them at an entry that is not deprecated.',
  },
  'capability/invalid-contract': {
    severity: 'error',
    summary: 'the capability contract is malformed, or breaks its own rules (V6)',
    hint: 'Correct it, or delete it to use the default contract.',
  },
  'capability/unportable-contract': {
    severity: 'warning',
    summary: "the contract renames instructions.md, which the format's own validator refuses",
    hint: 'Keep that name, unless only this tool reads the contract.',
  },
  'capability/unknown-alias-target': {
    severity: 'warning',
    summary: 'a route alias can never be reached, or leads to no capability',
    hint: "Make `capability` a folder's name, and `alias` a word that is no other capability's name.",
  },
  'capability/unknown-primitive': {
    severity: 'error',
    summary: 'a value is not one that protocol.yaml defines for its field',
    hint: 'Use one of the defined values, or add this one to protocol.yaml.',
  },
  'capability/no-protocol': {
    severity: 'note',
    summary: 'there is no protocol.yaml, so references to its primitives were not checked',
    hint: 'Put protocol.yaml beside the capabilities folder, and check a folder that holds both.',
  },
  'capability/no-route': {
    severity: 'error',
    summary: 'the text matches no name, alias or trigger, and there is no fallback',
    hint: 'Add a pattern for it, or mark one trigger with `fallback: true`.',
  },
  'capability/ambiguous-route': {
    severity: 'warning',
    summary: 'several capabilities match the text equally well',
    hint: 'Ask the user which one they mean, or give the triggers different priorities.',
  },
  'applies-when/invalid': {
    severity: 'error',
    summary: 'applies_when is not a valid predicate',
    hint: 'Give profile_facts, workflow_phase or temporal_trigger, or else `always: true`; see docs/contracts.md.',
  },
  'applies-when/unknown-fact': {
    severity: 'error',
    summary: 'a predicate names a fact that the registry does not have',
    hint: 'Correct the name, or add the fact to the registry.',
  },
  'applies-when/wrong-match': {
    severity: 'error',
    summary: 'the match does not suit the kind of fact',
    hint: 'Use is_true or is_false on a boolean, contains on a collection, and equals on anything else.',
  },
  'applies-when/unknown-value': {
    severity: 'error',
    summary: 'a value is not among those listed for its fact, phase or trigger',
    hint: 'Correct it (letter case counts), or add it to the registry.',
  },
  'applies-when/missing': {
    severity: 'error',
    summary: 'the skill has no applies_when, and the pack demands one on every skill',
    hint: 'Say when the skill applies; a helper that always does takes `applies_when: {always: true}`.',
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
    hint: 'Name one with `contracts.facts` in pack.yaml, or with --facts.',
  },
  'applies-when/profile': {
    severity: 'warning',
    summary: 'the profile does not fit the fact registry',
    hint: 'Correct the profile: a misspelt fact counts as absent, and a wrong value matches nothing.',
  },
  'adapter/invalid': {
    severity: 'error',
    summary: "an adapter's front matter does not fit the adapter schema",
    hint: 'Correct the field named; docs/contracts.md lists them all.',
  },
  'adapter/invalid-regex': {
    severity: 'error',
    summary: 'a pattern is not a valid regular expression',
    hint: 'Correct the pattern. In single quotes YAML keeps each backslash as it is.',
  },
  'adapter/doubtful-regex': {
    severity: 'note',
    summary: 'a pattern is valid, but probably does not match what it is meant to',
    hint: 'In single quotes YAML keeps each backslash, so write one, not two.',
  },
  'adapter/unknown-field': {
    severity: 'warning',
    summary: 'an adapter has a field that the schema does not',
    hint: 'Correct its name, or start it with "x-" to mark it as your own.',
  },
  'adapter/no-language': {
    severity: 'warning',
    summary: "the adapter names no language, so its file's name stands in",
    hint: 'Add `language`.',
  },
  'adapter/duplicate-language': {
    severity: 'error',
    summary: 'two adapters in one folder are for one language',
    hint: 'Merge them, or give one another `language`.',
  },
  'adapter/slow-regex': {
    severity: 'warning',
    summary: 'a detection pattern took too long to run, and counts as not matching',
    hint: 'Simplify the pattern: nested repeats such as (a+)+ are the usual cause.',
  },
  'adapter/ignored-override': {
    severity: 'warning',
    summary: "a project's override is malformed and was passed over",
    hint: 'Correct the file; until then the commands come from the next source.',
  },
  'report/invalid-json': {
    severity: 'error',
    summary: 'the report is not valid JSON',
    hint: 'Look for a missing comma, quote or bracket. JSON allows no comments and no trailing comma.',
  },
  'report/invalid': {
    severity: 'error',
    summary: 'a field of the report is missing or has the wrong form',
    hint: 'Correct the field named.',
  },
  'report/below-level': {
    severity: 'error',
    summary: 'the report does not reach the level asked for',
    hint: 'Add the field named; `pack report fingerprint` computes fingerprints.',
  },
  'report/doubtful': {
    severity: 'warning',
    summary: 'a field of the report is allowed, but probably a mistake',
    hint: 'Correct the field named.',
  },
  'report/schema': {
    severity: 'error',
    summary: 'the report does not satisfy the given JSON Schema',
    hint: 'Correct the field named, or leave out --schema.',
  },
} as const satisfies Entries;
