import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'soul/missing': {
    severity: 'warning',
    summary: 'there is no SOUL.md, so the agent keeps its default identity',
    hint: 'Add a SOUL.md, or set `soul` in pack.yaml to the path of one.',
  },
  'soul/misnamed': {
    severity: 'error',
    summary: 'Hermes reads the SOUL only from a file named exactly SOUL.md',
    hint: 'Rename it to SOUL.md.',
  },
  'soul/empty': {
    severity: 'error',
    summary: 'the SOUL is empty, so Hermes uses its default identity',
    hint: 'Say who the agent is and what it is for.',
  },
  'soul/not-utf8': {
    severity: 'error',
    summary: 'the SOUL is not UTF-8, so Hermes uses its default identity',
    hint: 'Save it as UTF-8 without a byte order mark.',
  },
  'soul/too-long': {
    severity: 'error',
    summary: 'the SOUL is so long that Hermes may cut out the middle',
    hint: 'Move procedures into skills. If every user has a model with a large context, record that with `pack waive`.',
  },
  'soul/blocked-phrase': {
    severity: 'error',
    summary: 'a phrase makes Hermes drop the whole SOUL',
    hint: 'Reword the sentence. Adding "never" or "not" does not help.',
  },
  'soul/blocked-character': {
    severity: 'error',
    summary: 'an invisible character makes Hermes drop the whole SOUL',
    hint: 'Delete the character.',
  },
});
