import { defineCodes } from './define.js';

const RESTORE_OR_DECLARE =
  'Run `pack vendor sync <pack> --restore`, or say what you changed with `modified` in its vendor entry.';

export const codes = defineCodes('license', {
  'provenance/incomplete-record': {
    severity: 'error',
    summary: 'a vendor entry lacks its source, licence or copyright holder',
    hint: 'Run `pack vendor record <pack>`, or fill in the missing keys under `vendor` in pack.yaml.',
  },
  'provenance/unreadable-origins': {
    severity: 'warning',
    summary: "an installer's lock is not valid JSON, so the skills that it lists are treated as your own work",
    hint: 'Repair the file, or remove it and record each of those skills with `pack vendor record <pack> <folder>`.',
  },
  'provenance/duplicate-record': {
    severity: 'error',
    summary: 'two vendor entries name one folder',
    hint: 'Keep one of them, or give each source a folder of its own.',
  },
  'provenance/invalid-lock': {
    severity: 'error',
    summary: 'pack.lock cannot be read',
    hint: 'Restore it from version control, or remove it and run `pack vendor sync <pack>` to pin again.',
    reading: true,
  },
  'provenance/not-locked': {
    severity: 'error',
    summary: 'a vendor entry has no pin in pack.lock',
    hint: 'Run `pack vendor sync <pack>` to pin it. If its upstream cannot be fetched, add `type: record` to the entry.',
    reading: true,
  },
  'provenance/stale-lock': {
    severity: 'error',
    summary: 'a vendor entry has changed since it was pinned',
    hint: 'Run `pack vendor sync <pack>` to pin it again, or undo the edit.',
    reading: true,
  },
  'provenance/invalid-pin': {
    pin: true,
    severity: 'error',
    summary: 'the pin does not name one fixed set of bytes',
    hint: 'A branch, a tag or a short id can move. `pack vendor update <pack>` writes a full pin.',
    reading: true,
  },
  'provenance/changed-file': {
    pin: true,
    severity: 'error',
    summary: 'a vendored file differs from its pin',
    hint: RESTORE_OR_DECLARE,
  },
  'provenance/line-endings': {
    pin: true,
    severity: 'error',
    summary: 'a vendored file differs from its pin in line endings only',
    hint: 'Mark the folder `-text` in .gitattributes, then run `pack vendor sync <pack> --restore`.',
  },
  'provenance/added-file': {
    pin: true,
    severity: 'error',
    summary: 'a file was added to a vendored folder, and its record does not list it',
    hint: 'Move it out of the folder, or say what you changed with `modified` in its vendor entry.',
  },
  'provenance/missing-file': {
    pin: true,
    severity: 'error',
    summary: 'a file that the record lists is missing from its vendored folder',
    hint: RESTORE_OR_DECLARE,
  },
  'provenance/unavailable': {
    severity: 'error',
    summary: 'the pinned bytes could not be fetched',
    hint: 'Check the address, the network and your credentials. Offline, run `pack vendor sync <pack> --from DIR`.',
    reading: true,
  },
  'provenance/unsafe-source': {
    severity: 'error',
    summary: 'the source is not an address that may be fetched, so nothing was run',
    hint: 'A source is an https, ssh or git URL, or npm:name@version.',
    reading: true,
  },
  'provenance/upstream-differs': {
    severity: 'error',
    summary: 'a file is not what upstream holds at the pin',
    hint: "Do not treat the file as upstream's. If the pack is yours, check the source and the ref in its vendor entry.",
    reading: true,
  },
  'provenance/unknown-commit': {
    severity: 'error',
    summary: 'the pinned commit is on no branch or tag of upstream',
    hint: 'It may come from a fork, or history was rewritten. Pin a commit that upstream publishes.',
  },
  'provenance/wrong-label': {
    severity: 'warning',
    summary: 'the version label does not name the pinned commit',
    hint: 'The commit is what counts. Correct the label, or pin the commit that it names.',
  },
  'provenance/not-compared': {
    severity: 'warning',
    summary: 'a folder could not be compared with its upstream',
    hint: 'Only the author vouches for its record. If you rely on the folder, compare it with its source yourself.',
  },
  'provenance/outdated': {
    severity: 'warning',
    summary: 'upstream has a newer version than the pinned one',
    hint: '`pack vendor update <pack> --dry-run` shows what changed.',
  },
  'provenance/license-changed': {
    severity: 'error',
    summary: "upstream's licence has changed, so the reference was not updated",
    hint: 'Read the new terms, then accept them with `pack vendor update <pack> <folder> --license ID`.',
  },
  'provenance/local-changes': {
    severity: 'error',
    summary: 'you changed or added this file, so the folder was not replaced',
    hint: 'Run `pack vendor update <pack> --force`, which keeps a backup of your version, then make your changes again.',
  },
  'provenance/supplied-license': {
    severity: 'note',
    summary: 'upstream has no licence file, so this one was added for the declared licence',
    hint: 'Make sure that upstream really offers its files under that licence.',
  },
  'provenance/not-taken': {
    severity: 'note',
    summary: 'an upstream file was not taken',
    hint: 'If you need it, take it under another name with --file FROM:TO. For a link, take the file that it points to.',
  },
});
