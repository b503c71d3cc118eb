import type { Entries } from './entry.js';

export const releaseEntries = {
  'signature/missing': {
    severity: 'error',
    summary: 'signers were given, but no signature lies beside the archive',
    hint: "Put the author's .sig file beside it, under the archive's name plus .sig.",
  },
  'signature/invalid': {
    severity: 'error',
    summary: 'the signature was not made for these bytes as a pack',
    hint: 'Do not use this archive. Download it and its .sig file again.',
  },
  'signature/unknown-signer': {
    severity: 'error',
    summary: 'the signature is sound, but the signers file does not allow its key',
    hint: 'Add the key only if its owner confirms it. A listed key may have expired, or be limited to other namespaces.',
  },
  'archive/local-change': {
    severity: 'error',
    summary: 'you changed or added this file, and the new version would overwrite it',
    hint: 'Move your copy out of the way, run this again, then carry your changes over.',
  },
  'archive/local-change-kept': {
    severity: 'note',
    summary: 'your own version of this file was kept',
    hint: "To get the pack's version back, remove yours and run this again.",
  },
  'skill/not-portable': {
    severity: 'warning',
    summary: 'the skill may not work outside its pack',
    hint: 'Keep what a skill needs inside its own folder.',
  },
  'skill/nothing-to-export': {
    severity: 'error',
    summary: 'the archive holds no skill',
    hint: 'A skill is a folder below skills/ with a SKILL.md.',
  },
  'classification/incomplete-record': {
    severity: 'error',
    summary: 'an OASF record needs at least one skill class',
    hint: 'Add `classification: {skills: [...]}` to pack.yaml, and build again.',
  },
} as const satisfies Entries;
