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
  'source/not-fixed': {
    severity: 'warning',
    summary: 'the file was left as it is, because the replacements would break its syntax',
    hint: 'Edit it by hand.',
  },
  'source/profile-not-read': {
    severity: 'warning',
    summary: 'a link or special file in the profile was not read',
    hint: 'Copy in what it points to, or name a linked skill under `shared` in pack.yaml.',
  },
  'source/export-without-credentials': {
    severity: 'warning',
    summary: "the export holds no .env, so the profile's passwords could not be looked for in what was copied",
    hint: "Keys with a known shape are found anyway. To cover the rest, give the profile's folder to `pack sync`.",
  },
  'source/profile-no-soul': {
    severity: 'warning',
    summary: 'the profile has no SOUL of its own, so a starter was written',
    hint: 'Say in SOUL.md what the agent is for, how it works and what it may do.',
  },
  'source/profile-config': {
    severity: 'warning',
    summary: "the profile's config.yaml is not a valid YAML mapping, so no template was made",
    hint: 'Write config/config.template.yaml by hand. Keys in that config.yaml may not be known to the scrub.',
  },
  'source/profile-installed': {
    severity: 'warning',
    summary: "the profile was installed from a distribution, so its SOUL and skills may be someone else's",
    hint: 'Declare what you did not write under `vendor` in pack.yaml.',
  },
  'source/sync-conflict': {
    severity: 'error',
    summary: 'the file was edited both in the pack and in the profile',
    hint: "Merge by hand and pass --keep PATH to keep the pack's, or pass --take PATH to take the profile's.",
  },
  'source/sync-skill-gone': {
    severity: 'warning',
    summary: 'the profile no longer has this skill, and the pack keeps it',
    hint: 'Delete its folder if it should not ship.',
  },
} as const satisfies Entries;
