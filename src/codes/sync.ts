import { defineCodes } from './define.js';

export const codes = defineCodes('source', {
  'source/old-sync-state': {
    severity: 'note',
    summary:
      'an earlier version of pack wrote this file with unencrypted digests, which let anyone test guesses at a value that you removed from the pack',
    hint: 'Run `pack sync` or `pack scrub --fix`, which encrypt the digests, and commit the file.',
    reading: true,
  },
  'source/sync-state-migrated': {
    severity: 'warning',
    summary:
      'the digests in this file are now encrypted, but git history still has the old ones if you ever committed it',
    hint: 'Commit the new file. With the old digests, anyone can test guesses at a password or name that you removed from the pack. Change such passwords, and remove the old file from the history before you make it public.',
    reading: true,
  },
  'source/sync-key-missing': {
    severity: 'note',
    summary:
      'the key that decrypts this file is not on this machine and cannot be recovered from this profile, so every file that differs counts as a conflict',
    hint: "Copy the folder sync-keys from pack's state folder on the machine that synced before, or resolve the conflicts once with --keep and --take.",
    reading: true,
  },
  'source/sync-not-copied': {
    severity: 'warning',
    summary: "the profile's version differs, but was not copied because this folder is pinned to an upstream version",
    hint: 'To ship your edit, say what you changed with `modified` in the vendor entry, then sync again.',
    reading: true,
  },
});
