import { defineCodes } from './define.js';

export const codes = defineCodes('contracts', {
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
});
