import { isMapping } from '../../core/shape.js';

/** Where a profile's releases come from, and who signs them. It is kept in the install record. */
export interface Origin {
  source: string | null;
}

export function isOrigin(value: unknown): value is Origin {
  return isMapping(value) && (value.source === null || typeof value.source === 'string');
}
