import type { Entries } from './entry.js';

export const provenanceEntries = {} as const satisfies Entries;
