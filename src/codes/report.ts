import { defineCodes } from './define.js';

export const codes = defineCodes('contracts', {
  'report/invalid-json': {
    severity: 'error',
    summary: 'the report is not valid JSON',
    hint: 'Look for a missing comma, quote or bracket. JSON allows no comments and no trailing comma.',
  },
  'report/invalid': {
    severity: 'error',
    summary: 'a field of the report is missing or has the wrong form',
    hint: 'Correct the field that the message names.',
  },
  'report/below-level': {
    severity: 'error',
    summary: 'the report does not reach the level asked for',
    hint: 'Add the field that the message names. To compute a fingerprint, run `pack report fingerprint`.',
  },
  'report/doubtful': {
    severity: 'warning',
    summary: 'a field of the report is allowed, but probably a mistake',
    hint: 'Correct the field that the message names.',
  },
  'report/schema': {
    severity: 'error',
    summary: 'the report does not satisfy the given JSON Schema',
    hint: 'Correct the field that the message names, or leave out --schema.',
  },
});
