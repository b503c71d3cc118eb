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
    hint: 'Correct the YAML at this line. A key may appear only once in a mapping.',
  },
  'capability/missing-group': {
    severity: 'error',
    summary: 'no schema file holds a group that the contract requires (V2)',
    hint: 'Add the group, with at least one numbered entry, to any of the schema files.',
  },
  'capability/empty-group': {
    severity: 'warning',
    summary: 'a group holds no numbered entries (V3)',
    hint: 'Write the entries as a mapping with the keys 1, 2, 3. Entries in a list are ignored.',
  },
  'capability/entry-key': {
    severity: 'error',
    summary: "an entry's key is not a whole number from 1 up (V3)",
    hint: 'Number the entries 1, 2, 3. Gaps are fine.',
  },
  'capability/invalid-entry': {
    severity: 'error',
    summary: 'an entry lacks a field, or has a value that the contract does not allow (V4)',
    hint: 'Add or correct the field. By default each entry needs an id and a description, and each trigger also needs a priority: high, medium or low.',
  },
  'capability/field-type': {
    severity: 'warning',
    summary: 'a field of an entry has the wrong type (V4)',
    hint: 'Write true or false for a flag (yes and no are text here), and a list of text for patterns.',
  },
  'capability/duplicate-id': {
    severity: 'error',
    summary: 'two entries of a group have the same id (V4)',
    hint: 'Give the newer entry an id that has never been used.',
  },
  'capability/wrong-prefix': {
    severity: 'warning',
    summary: "an id does not consist of its group's prefix and a number, such as T1 (V4)",
    hint: 'Change the id, unless something already refers to it.',
  },
  'capability/hidden-entry': {
    severity: 'error',
    summary: 'an entry is replaced by one with the same key in a later schema file',
    hint: 'Entries from all schema files are merged by key. Renumber one of the two, or delete the one that is replaced.',
  },
  'capability/deprecation': {
    severity: 'warning',
    summary: 'a deprecated entry names no replacement in its group (V5)',
    hint: 'Set replaced_by to the id of another entry of the same group.',
  },
  'capability/deprecation-cycle': {
    severity: 'warning',
    summary: 'deprecated entries replace each other in a circle, so none leads to a current entry (V5)',
    hint: 'Set replaced_by in one of them to an entry that is not deprecated.',
  },
  'capability/invalid-contract': {
    severity: 'error',
    summary: 'the capability contract is malformed, or breaks its own rules (V6)',
    hint: 'Correct it, or delete it to use the default contract.',
  },
  'capability/unportable-contract': {
    severity: 'warning',
    summary: "the contract renames instructions.md, which the format's own validator refuses",
    hint: 'Keep the name instructions.md, unless `pack` is the only program that reads the contract.',
  },
  'capability/unknown-alias-target': {
    severity: 'warning',
    summary: 'a route alias can never be reached, or leads to no capability',
    hint: "Set `capability` to the name of a folder under capabilities/, and choose an `alias` that is not another capability's name.",
  },
  'capability/unknown-primitive': {
    severity: 'error',
    summary: 'a value is not one that protocol.yaml defines for its field',
    hint: 'Use one of the defined values, or add this one to protocol.yaml.',
  },
  'capability/no-protocol': {
    severity: 'note',
    summary: 'there is no protocol.yaml, so fields that take their values from it were not checked',
    hint: 'Put protocol.yaml beside the capabilities folder, and check a folder that holds both.',
  },
  'capability/no-route': {
    severity: 'error',
    summary: 'the text matches no name, alias or trigger, and there is no fallback',
    hint: 'Add a phrase from the text to the `patterns` of a trigger, or mark one trigger with `fallback: true`.',
  },
  'capability/ambiguous-route': {
    severity: 'warning',
    summary: 'several capabilities match the text equally well',
    hint: 'Ask the user which one they mean, or give the triggers different priorities.',
  },
});
