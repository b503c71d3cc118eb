import type { Entries } from './entry.js';

export const authoringEntries = {
  'source/invalid-private-list': {
    severity: 'error',
    summary: 'the private list cannot be read',
    hint: 'It takes `terms: [...]`, `projects: [...]` and `rewrite: {from: to}`. Put quotes around text with # : @ or *.',
  },
  'source/private-list-required': {
    severity: 'error',
    summary: 'pack.yaml says `private: required`, and there is no private list',
    hint: 'Write pack.private.yaml in the pack or beside packs/, or name a file with --private or PACK_PRIVATE_FILE.',
  },
  'source/private-list-tracked': {
    severity: 'warning',
    summary: 'git tracks the private list, so everyone with the repository can read it',
    hint: 'Untrack it with `git rm --cached`, and add it to .gitignore. It stays in earlier commits.',
  },
} as const satisfies Entries;
