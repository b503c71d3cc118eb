import { defineCodes } from './define.js';

export const codes = defineCodes('contracts', {
  'component/invalid-record': {
    severity: 'error',
    summary: 'the component record is not valid',
    hint: 'Correct the field named; docs/catalog.md lists every field.',
  },
  'component/unknown-field': {
    severity: 'warning',
    summary: 'the component record has a field that nothing reads',
    hint: 'Correct the spelling or remove it; docs/catalog.md lists every field.',
  },
  'component/id-mismatch': {
    severity: 'error',
    summary: "a skill's record gives an id or type that is not the skill's own",
    hint: "A skill's id is its name and its type is skill: make them agree, or leave them out of the record.",
  },
  'component/missing-file': {
    severity: 'warning',
    summary: 'the path in the component record names no file here',
    hint: 'Give the path from the top of the pack, or from the folder of the record.',
  },
  'component/duplicate-id': {
    severity: 'warning',
    summary: 'two components have one id, so the catalog offers only the first',
    hint: 'Rename one, or give it another `component.id`.',
  },
  'component/dangling-relationship': {
    severity: 'warning',
    summary: 'a relationship names a component that is not there',
    hint: 'Correct the id, or index the pack that holds it into the same catalog.',
  },
  'component/unreadable': {
    severity: 'warning',
    summary: 'the YAML is not valid, so the component was indexed from what could still be read',
    hint: 'Correct the YAML; `pack check` says more about a skill.',
  },
  'component/unknown-id': {
    severity: 'error',
    summary: 'the catalog has no component with this id',
    hint: 'Find the id with `pack catalog search`, or index the pack that holds it.',
  },
  'component/invalid-usage': {
    severity: 'error',
    summary: 'the line is not a usage record, so it was not stored',
    hint: 'Each line is a JSON object such as {"id": "meals", "task": "plan a week", "success": true}.',
  },
});
