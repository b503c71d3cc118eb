import type { Entries } from './entry.js';

export const licenseEntries = {} as const satisfies Entries;
