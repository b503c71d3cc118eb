import type { Entries } from './entry.js';

export const archiveEntries = {} as const satisfies Entries;
