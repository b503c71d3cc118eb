import { defineCodes } from './define.js';

export const codes = defineCodes('license', {
  'license/no-redistribution': {
    severity: 'error',
    summary: 'the terms forbid redistribution',
    hint: 'Remove it from the pack. If the copyright holder has given you permission, run `pack waive` and give that as the reason.',
  },
  'license/non-commercial': {
    severity: 'error',
    summary: 'the terms forbid commercial use',
    hint: 'Remove the content, or accept such terms with `policy: {nonCommercial: allow}` in pack.yaml.',
  },
  'license/no-derivatives': {
    severity: 'error',
    summary: 'the terms forbid redistributing a changed version',
    hint: 'Ship the original unmodified, or remove it.',
  },
  'license/limited-use': {
    severity: 'error',
    summary: 'the licence forbids some kinds of use',
    hint: 'Read the licence. Then remove the content, or accept the licence with `policy: {allow: [ID]}` in pack.yaml.',
  },
  'license/denied': {
    severity: 'error',
    summary: 'the policy refuses this licence',
    hint: 'Remove the content, or change the policy.',
  },
  'license/altered-text': {
    severity: 'error',
    summary: 'the licence text differs from the standard text that it resembles',
    hint: 'Restore the standard text. If the changes are intended and acceptable, answer the question with `pack waive`.',
  },
  'license/extra-text': {
    severity: 'error',
    summary: 'the licence file adds words to the standard text, and they look like a name or a credit',
    hint: 'Read the added words. If they set no condition, answer the question with `pack waive`, or move your own credits to a NOTICE file.',
  },
  'license/unknown': {
    severity: 'error',
    summary: 'the licence text is not on the SPDX list',
    hint: 'Read the text. If its terms are acceptable, answer the question with `pack waive`.',
  },
  'license/missing': {
    severity: 'error',
    summary: 'third-party content has no licence file',
    hint: "Put its upstream's licence file in the folder, or remove the content.",
  },
  'license/unlicensed': {
    severity: 'warning',
    summary: 'there is no licence file in the top folder, so only content with a licence of its own is licensed',
    hint: 'Add a LICENSE file to the top folder.',
  },
  'license/contradiction': {
    severity: 'error',
    summary: 'the declared licence does not match the licence text',
    hint: 'Correct the declaration, or ship the right text.',
  },
  'license/differs': {
    severity: 'warning',
    summary: 'a file or skill names another licence than the content around it',
    hint: "Correct the name. If it is right, put that licence's text beside the file or skill.",
  },
  'license/vague': {
    severity: 'warning',
    summary: "the skill's license field does not identify a specific licence",
    hint: 'Use an SPDX id such as MIT, or put the text in a LICENSE file beside the skill.',
  },
  'license/invalid-id': {
    severity: 'error',
    summary: 'this is not an SPDX expression',
    hint: 'Use an id from https://spdx.org/licenses/, or LicenseRef-<name> for terms of your own.',
  },
  'license/notice-dropped': {
    severity: 'error',
    summary: 'a NOTICE or licence file is left out, although the content that it applies to ships',
    hint: 'Ship the file with the rest of its folder.',
  },
  'license/no-attribution': {
    severity: 'error',
    summary: 'the licence requires credit, but no copyright holder is named',
    hint: "Add `copyright` to its entry under `vendor` in pack.yaml, and keep upstream's copyright line.",
  },
  'license/unrecorded': {
    severity: 'error',
    summary: "someone else's content has no provenance record",
    hint: 'Run `pack vendor record <pack> [--source URL]`, which records all of these at once. If the content is your own, add its copyright holder to `authors` in pack.yaml.',
  },
  'license/copyleft': {
    severity: 'note',
    summary: 'the licence is copyleft',
    hint: 'Meet the obligation, or refuse such licences with `policy: {copyleft: deny}` in pack.yaml.',
  },
  'license/uncommon': {
    severity: 'warning',
    summary: 'the licence is uncommon, and pack does not know what it requires',
    hint: 'Read the licence. If it is acceptable, add `policy: {allow: [ID]}` to pack.yaml.',
  },
  'license/notice-only': {
    severity: 'note',
    summary: 'the file names a licence, but does not have its full text',
    hint: 'Add the full text, which most software licences require. For Creative Commons a notice is enough.',
  },
});
