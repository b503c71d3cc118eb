import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'files/not-shipped': {
    severity: 'error',
    summary: 'the SOUL, the README, a job, a script or the config names a file that does not ship',
    hint: 'Ship the file (see `include` and `exclude` in pack.yaml), or remove the mention.',
  },
  'files/missing': {
    severity: 'warning',
    summary: 'the SOUL, the README, a job or the config names a file of the pack that does not exist',
    hint: 'Correct the path, or add the file.',
  },
});
