import type { Entries } from './entry.js';

export const signatureEntries = {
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
} as const satisfies Entries;
