import type { Entries } from './entry.js';

export const sourceEntries = {
  'source/invalid-recipe': {
    severity: 'error',
    summary: 'pack.yaml is not a valid recipe',
    hint: 'Correct the line named; docs/pack-yaml.md lists every key.',
  },
  'source/not-a-pack': {
    severity: 'warning',
    summary: 'this folder under packs/ has no pack.yaml, so it was not built',
    hint: 'Give it a pack.yaml, under exactly that name, or move it out of packs/.',
  },
  'source/limit': {
    severity: 'error',
    summary: 'the input is past a limit',
    hint: 'Leave large or numerous files out with `exclude` in pack.yaml, or split the pack.',
  },
  'source/link': {
    severity: 'error',
    summary: 'a symbolic link cannot ship, and its target was not read',
    hint: 'Put a copy in its place, name the folder under `shared`, or add the path to `exclude`.',
  },
  'source/special-file': {
    severity: 'error',
    summary: 'a pipe, socket or device cannot ship',
    hint: 'Remove it, or add the path to `exclude`.',
  },
  'source/not-read': {
    severity: 'note',
    summary: 'a link or special file was not read',
    hint: 'Run the command on its target to cover that too.',
  },
  'source/credential-store': {
    severity: 'warning',
    summary: 'a credential store was left out',
    hint: 'Keep it outside the pack, or add the path to `exclude` to say that you know. If it is no such thing, rename it.',
  },
  'source/reserved-name': {
    severity: 'error',
    summary: 'the build generates a file of this name',
    hint: 'Move its settings into pack.yaml and remove the file, or add it to `exclude`.',
  },
  'source/conflict': {
    severity: 'error',
    summary: 'two parts of the source give the same file',
    hint: 'Keep one of them.',
  },
  'source/shared-skill': {
    severity: 'error',
    summary: 'a shared skill was not found',
    hint: 'Name a skill that ships with the tool, or give a relative path to a folder with a SKILL.md.',
  },
  'source/unmatched-glob': {
    severity: 'warning',
    summary: 'a glob in pack.yaml matches nothing',
    hint: 'Correct or remove it. Globs are relative to the pack and use "/".',
  },
  'source/missing-license-text': {
    severity: 'error',
    summary: 'there is no LICENSE file, and none can be generated for this licence',
    hint: 'Add a LICENSE file with your terms, or use an id from the SPDX list.',
  },
  'source/not-utf8': {
    severity: 'error',
    summary: 'the build adds a section to this file, but it is not UTF-8 text',
    hint: 'Save it as UTF-8.',
  },
  'source/second-record': {
    severity: 'warning',
    summary: 'the README already has a "Pack record", and the build adds the checked one after it',
    hint: 'Remove that section from the source README.',
  },
  'source/stale-waiver': {
    severity: 'warning',
    summary: 'a waiver matches no finding, and does not ship',
    hint: 'Remove it from pack.yaml.',
  },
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
