import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'classification/incomplete-record': {
    severity: 'error',
    summary: 'an OASF record needs at least one skill class',
    hint: 'Add `classification: {skills: [...]}` to pack.yaml, and build again.',
  },
  'classification/unknown': {
    severity: 'error',
    summary: 'not a class of OASF 1.1.0',
    hint: 'Give the full name of a leaf, with "/" between its levels.',
  },
  'classification/not-a-leaf': {
    severity: 'error',
    summary: 'the class has narrower classes below it',
    hint: 'Choose one of its leaves.',
  },
});
