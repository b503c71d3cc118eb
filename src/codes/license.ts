import { defineCodes } from './define.js';

export const codes = defineCodes('license', {
  'license/no-redistribution': {
    severity: 'error',
    summary: 'the terms forbid passing this on',
    hint: 'Remove it from the pack. If the holder has given you leave, waive this and say so in the reason.',
  },
  'license/non-commercial': {
    severity: 'error',
    summary: 'the terms forbid commercial use',
    hint: 'Remove it, or accept such terms with `policy: {nonCommercial: allow}`.',
  },
  'license/no-derivatives': {
    severity: 'error',
    summary: 'the terms forbid passing on a changed version',
    hint: 'Ship the original unmodified, or remove it.',
  },
  'license/limited-use': {
    severity: 'error',
    summary: 'the licence withholds some uses',
    hint: 'Read it, then remove the content or name the licence under `policy: {allow: [...]}`.',
  },
  'license/denied': {
    severity: 'error',
    summary: 'the policy refuses this licence',
    hint: 'Remove the content, or change the policy.',
  },
  'license/altered-text': {
    severity: 'error',
    summary: 'the text differs from the listed licence that it resembles',
    hint: 'Restore the listed text. If the words are meant and acceptable, answer the question with `pack waive`.',
  },
  'license/extra-text': {
    severity: 'error',
    summary: 'the licence file has words beside the listed text that look like a name or a credit',
    hint: 'Read them. If they set no term, answer the question with `pack waive`, or move your own credits to a NOTICE file.',
  },
  'license/unknown': {
    severity: 'error',
    summary: 'the text is not that of a listed licence',
    hint: 'Read it. If its terms are acceptable, answer the question with `pack waive`.',
  },
  'license/missing': {
    severity: 'error',
    summary: 'third-party content has no licence file',
    hint: "Put its upstream's licence file in the folder, or remove the content.",
  },
  'license/unlicensed': {
    severity: 'warning',
    summary: 'there is no licence file at the top, so nothing licenses the content that has none of its own',
    hint: 'Add a LICENSE.',
  },
  'license/contradiction': {
    severity: 'error',
    summary: 'a declared licence is not the one that the text gives',
    hint: 'Correct the declaration, or ship the right text.',
  },
  'license/differs': {
    severity: 'warning',
    summary: 'a file or skill names another licence than the content around it',
    hint: "Correct it, or put that licence's text beside it.",
  },
  'license/vague': {
    severity: 'warning',
    summary: "the skill's license field names no one licence",
    hint: 'Use an SPDX id such as MIT, or put the text in a LICENSE file beside the skill.',
  },
  'license/invalid-id': {
    severity: 'error',
    summary: 'this is not an SPDX expression',
    hint: 'Use an id from https://spdx.org/licenses/, or LicenseRef-<name> for terms of your own.',
  },
  'license/notice-dropped': {
    severity: 'error',
    summary: 'a NOTICE or licence file does not travel with its content',
    hint: 'Ship the file with the rest of its folder.',
  },
  'license/no-attribution': {
    severity: 'error',
    summary: 'the licence asks for credit, but no holder is named',
    hint: "Add `copyright` to its entry under `vendor` in pack.yaml, and keep upstream's copyright line.",
  },
  'license/unrecorded': {
    severity: 'error',
    summary: "someone else's content has no provenance record",
    hint: 'Run `pack vendor record <pack> [--source URL]`, which records all of these at once. If it is your own, name its holder under `authors`.',
  },
  'license/copyleft': {
    severity: 'note',
    summary: 'the licence is copyleft',
    hint: 'Meet the obligation, or refuse such licences with `policy: {copyleft: deny}`.',
  },
  'license/uncommon': {
    severity: 'warning',
    summary: 'the policy does not know the terms of this licence',
    hint: 'Read it, then name it under `policy: {allow: [...]}`.',
  },
  'license/notice-only': {
    severity: 'note',
    summary: 'this is a notice, not the full text',
    hint: 'A notice is enough for Creative Commons; most software licences ask for their full text.',
  },
});
