import { defineCodes } from './define.js';

export const codes = defineCodes('archive', {
  'review/new': {
    severity: 'error',
    summary: 'the reviews file has no decision on this',
    hint: 'Read it. If it is acceptable, record that with `pack approve`.',
    pending: true,
  },
  'review/changed': {
    severity: 'error',
    summary: 'this has changed since it was approved',
    hint: '`pack approve` shows the diff. If the change is acceptable, run it again with --reason and the place that it lists.',
    pending: true,
  },
  'review/removed': {
    severity: 'error',
    summary: 'this was in the approved release, but has been removed',
    hint: 'It may have been a safeguard. If the pack is acceptable without it, record that with `pack approve`.',
    pending: true,
  },
});
