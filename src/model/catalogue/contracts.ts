import type { Entries } from './entry.js';

export const contractsEntries = {} as const satisfies Entries;
