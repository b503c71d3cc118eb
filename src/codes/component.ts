import { defineCodes } from './define.js';

export const codes = defineCodes('contracts', {
  'component/invalid-record': {
    severity: 'error',
    summary: 'the component record is not valid',
    hint: 'Correct the field that the message names.',
  },
  'component/unknown-field': {
    severity: 'warning',
    summary: 'the component record has an unknown field, which is ignored',
    hint: 'Correct the spelling, or remove the field.',
  },
  'component/id-mismatch': {
    severity: 'error',
    summary: "a skill's record gives an id or type that is not the skill's own",
    hint: "Set `id` to the skill's name and `type` to skill, or leave both out of the record.",
  },
  'component/missing-file': {
    severity: 'warning',
    summary: 'the file that `path` names in the component record does not exist',
    hint: 'Give the path from the top of the pack, or from the folder of the record.',
  },
  'component/duplicate-id': {
    severity: 'warning',
    summary: 'two components have the same id, so the catalog offers only one of them',
    hint: 'Rename one, or give it another `component.id`.',
  },
  'component/dangling-relationship': {
    severity: 'warning',
    summary: 'a relationship names a component that was not found',
    hint: 'Correct the id, or index the pack that holds it into the same catalog.',
  },
  'component/unreadable': {
    severity: 'warning',
    summary: 'the YAML is not valid, so the component was indexed from what could still be read',
    hint: 'Correct the YAML. For a skill, `pack check` shows what is wrong.',
  },
  'component/unknown-id': {
    severity: 'error',
    summary: 'the catalog has no component with this id',
    hint: 'Find the id with `pack catalog search`, or index the pack that holds it.',
  },
  'component/invalid-usage': {
    severity: 'error',
    summary: 'the line is not a usage record, so it was not stored',
    hint: 'Write each line as a JSON object such as {"id": "meals", "task": "plan a week", "success": true}.',
  },
});
