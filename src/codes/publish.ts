import { defineCodes } from './define.js';

export const codes = defineCodes('archive', {
  'publish/foreign-branch': {
    severity: 'error',
    summary: 'the branch holds something other than a release of this pack, which publishing would replace',
    hint: 'Publish to an empty repository, or name a new branch with --branch.',
  },
  'publish/older-version': {
    severity: 'error',
    summary: 'the branch holds a later version, so publishing this one would downgrade its users',
    hint: 'Raise `version`, or publish this one to another branch with --branch.',
  },
  'publish/unsigned-release': {
    severity: 'warning',
    summary:
      "this release is not signed, so `pack upgrade` refuses it for operators who have one of the pack's signed releases",
    hint: 'Build again with --sign. If this version is published already, run `pack bump` first. If you no longer sign, tell operators to pass --accept-unsigned.',
  },
  'publish/unsigned-withdrawal': {
    severity: 'error',
    summary: "the pack's releases are signed, so its withdrawal must be signed too",
    hint: 'Give --sign the key that signs the releases.',
  },
  'publish/other-key': {
    severity: 'error',
    summary: 'this key has signed no release of the pack, so operators would not trust the withdrawal',
    hint: 'Give --sign the key that signs the releases. If you have changed keys, add --signers with the file that lists the new one.',
  },
  'publish/converted-file': {
    severity: 'error',
    summary: 'a .gitattributes in the pack lets git change this file at checkout',
    hint: 'Leave that .gitattributes out with `exclude` in pack.yaml.',
  },
  'publish/signature-left': {
    severity: 'warning',
    summary: 'the signature is left out of the published release, because nobody could check it against a clone',
    hint: 'Publish the archive as `pack build --sign` wrote it.',
  },
});
