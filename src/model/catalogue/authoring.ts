import type { Entries } from './entry.js';

export const authoringEntries = {} as const satisfies Entries;
