import type { Entries } from './entry.js';

export const manifestEntries = {} as const satisfies Entries;
