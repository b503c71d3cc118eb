import type { Entries } from './entry.js';

export const hermesEntries = {} as const satisfies Entries;
