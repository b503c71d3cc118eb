import type { Entries } from './entry.js';

export const componentEntries = {} as const satisfies Entries;
