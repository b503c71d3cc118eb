import type { Entries } from './entry.js';

export const hermesEntries = {
  'skill/invalid-yaml': {
    severity: 'error',
    summary: 'the front matter is not valid YAML',
    hint: 'Correct the line named.',
  },
} as const satisfies Entries;
