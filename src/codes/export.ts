import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'skill/not-exportable': {
    severity: 'error',
    summary: 'the skill cannot be exported in this form',
    hint: "Fix it in the pack's source and build again, or export only the other skills with --skill.",
  },
});
