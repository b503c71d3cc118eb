import type { Entries } from './entry.js';

export const hygieneEntries = {} as const satisfies Entries;
