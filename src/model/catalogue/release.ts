import type { Entries } from './entry.js';

export const releaseEntries = {} as const satisfies Entries;
