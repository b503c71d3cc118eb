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
    hint: '`pack diff` shows how. If it is acceptable, record that with `pack approve`.',
    pending: true,
  },
});
