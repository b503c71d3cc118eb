import { defineCodes } from './define.js';

/**
 * The findings about a pack's source. `reading` marks those after which the scrub may not have seen every file, and
 * `listUnusable` those that keep the private list from being applied in full.
 */
export const codes = defineCodes('source', {
  'source/invalid-recipe': {
    severity: 'error',
    summary: 'pack.yaml is not valid',
    hint: 'Correct this line as the message says, then run this again.',
    reading: true,
  },
  'source/not-a-pack': {
    severity: 'warning',
    summary: 'this folder under packs/ has no pack.yaml, so it was not built',
    hint: 'Give it a pack.yaml, under exactly that name, or move it out of packs/.',
    reading: true,
  },
  'source/limit': {
    severity: 'error',
    summary: 'the input exceeds a limit on size, depth or number of files',
    hint: 'Leave large or numerous files out with `exclude` in pack.yaml, or split the pack.',
    reading: true,
  },
  'source/link': {
    severity: 'error',
    summary: 'a symbolic link cannot ship, and its target was not read',
    hint: 'Replace the link with a copy, or add its path to `exclude` in pack.yaml. If it points to a skill, list that folder under `shared`.',
    reading: true,
  },
  'source/special-file': {
    severity: 'error',
    summary: 'a pipe, socket or device cannot ship',
    hint: 'Remove it, or add its path to `exclude` in pack.yaml.',
    reading: true,
  },
  'source/not-read': {
    severity: 'note',
    summary: 'a link or special file was not read',
    hint: 'If it is a link, run the command on the path that it points to as well.',
    reading: true,
  },
  'source/credential-store': {
    severity: 'warning',
    summary: 'a credential store was left out',
    hint: 'Move it out of the pack, or add its path to `exclude` in pack.yaml to silence this warning. If it holds no credentials and should ship, rename it.',
    reading: true,
  },
  'source/reserved-name': {
    severity: 'error',
    summary: 'the build generates a file of this name',
    hint: 'Move its settings into pack.yaml and remove the file, or add it to `exclude`.',
    reading: true,
  },
  'source/conflict': {
    severity: 'error',
    summary: 'two files in the source would have the same path in the archive',
    hint: 'Remove or rename one of them.',
    reading: true,
  },
  'source/shared-skill': {
    severity: 'error',
    summary: 'a shared skill was not found',
    hint: 'Name a skill that ships with the tool, or give a relative path to a folder with a SKILL.md.',
    reading: true,
  },
  'source/unmatched-glob': {
    severity: 'warning',
    summary: 'a glob in pack.yaml matches nothing',
    hint: 'Correct or remove it. Globs are relative to the pack and use "/".',
    reading: true,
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
    reading: true,
  },
  'source/second-record': {
    severity: 'warning',
    summary: 'the README already has a "Pack record" section, and the build adds its own after it',
    hint: 'Remove that section from the source README.',
    reading: true,
  },
  'source/stale-waiver': {
    severity: 'warning',
    summary: 'a waiver or an answer matches no finding, and does not ship',
    hint: 'Run `pack waive <target> --prune` to remove the entries that are no longer needed.',
    reading: true,
  },
  'source/invalid-answers': {
    severity: 'error',
    summary: 'pack.answers.yaml cannot be read, so none of its answers count',
    hint: 'Correct the line or delete it. An entry looks like `- {rule: CODE, digest: HEX, reason: "why"}`.',
    reading: true,
  },
  'source/invalid-private-list': {
    severity: 'error',
    summary: 'the private list cannot be read',
    hint: 'Correct the file. It takes `terms: [...]`, `projects: [...]` and `rewrite: {from: to}`. Put quotes around text with # : @ or *.',
    reading: true,
    listUnusable: true,
  },
  'source/private-list-required': {
    severity: 'error',
    summary: 'pack.yaml says `private: required`, and there is no private list',
    hint: 'Write pack.private.yaml in the pack or beside packs/, or name a file with --private or PACK_PRIVATE_FILE.',
    reading: true,
    listUnusable: true,
  },
  'source/private-list-tracked': {
    severity: 'warning',
    summary: 'git tracks the private list, so everyone with the repository can read it',
    hint: 'Untrack it with `git rm --cached`, and add it to .gitignore. It stays in earlier commits.',
    reading: true,
  },
  'source/not-checked-out': {
    severity: 'error',
    summary: 'git tracks this, but the sparse checkout does not have it on disk, so it could not be read',
    hint: 'Check it out with `git sparse-checkout add FOLDER`, or everything with `git sparse-checkout disable`.',
    reading: true,
  },
  'source/ignored-by-git': {
    severity: 'error',
    summary:
      "git ignores this only on this machine, through .git/info/exclude, the user's own list, or a rule in another letter case",
    hint: 'To leave it out, add it to a .gitignore or to `exclude` in pack.yaml. To ship it, name it under `include`, or track it with `git add --force`.',
    reading: true,
  },
  'source/not-fixed': {
    severity: 'warning',
    summary: 'this was not fixed automatically, because the edit could change the meaning or the structure of the file',
    hint: 'Edit it by hand.',
    reading: true,
  },
  'source/profile-not-read': {
    severity: 'warning',
    summary: 'a link or special file in the profile was not read',
    hint: 'Copy what it points to into the pack. If it is a linked skill, you can instead list its folder under `shared` in pack.yaml.',
    reading: true,
  },
  'source/export-without-credentials': {
    severity: 'warning',
    summary: "the export holds no .env, so the profile's passwords could not be looked for in what was copied",
    hint: "Keys in a known format are still found. To search for the other passwords too, run `pack sync` with the profile's folder.",
    reading: true,
  },
  'source/profile-no-soul': {
    severity: 'warning',
    summary: 'the profile has no SOUL of its own, so a starter was written',
    hint: 'Say in SOUL.md what the agent is for, how it works and what it may do.',
    reading: true,
  },
  'source/profile-config': {
    severity: 'warning',
    summary: "the profile's config.yaml is not a valid YAML mapping, so no template was made",
    hint: 'Write config/config.template.yaml by hand. The scrub may not recognise API keys from that config.yaml, so check that none was copied.',
    reading: true,
  },
  'source/profile-installed': {
    severity: 'warning',
    summary: "the profile was installed from a distribution, so its SOUL and skills may be someone else's",
    hint: 'Declare what you did not write under `vendor` in pack.yaml.',
    reading: true,
  },
  'source/sync-conflict': {
    severity: 'error',
    summary: 'the file was edited both in the pack and in the profile',
    hint: "Merge by hand and pass --keep PATH to keep the pack's, or pass --take PATH to take the profile's.",
    reading: true,
  },
  'source/sync-skill-gone': {
    severity: 'warning',
    summary: 'the profile no longer has this skill, and the pack keeps it',
    hint: 'Delete its folder if it should not ship.',
    reading: true,
  },
});
