import { defineCodes } from './define.js';

export const codes = defineCodes('archive', {
  'install/unsigned': {
    severity: 'error',
    summary: 'the installed release is signed, but this release is not',
    hint: 'If you copied an archive, copy its .sig file too. Without a signature, anyone could have made this release. If the publisher confirms that they no longer sign, pass --accept-unsigned.',
  },
  'install/other-key': {
    severity: 'error',
    summary: 'the release is not signed with the key that the profile remembers',
    hint: "Ask the publisher for their key's fingerprint. If the release is signed with that key, pass the fingerprint to --accept-key. To go back to a release that you had before the key changed, pass that release's fingerprint.",
  },
  'install/withdrawn': {
    severity: 'error',
    summary: 'the publisher has withdrawn this release',
    hint: 'Install a release that is not withdrawn. `pack upgrade` looks for one.',
  },
  'install/no-source': {
    severity: 'warning',
    summary: 'the profile does not record where its releases come from',
    hint: 'Run `pack install` once with the git URL of the pack. The profile remembers it.',
  },
  'install/failed': {
    severity: 'error',
    summary: 'this pack could not be read, fetched or written; the other packs were not affected',
    hint: 'Correct the cause, then run this again.',
  },
});
