import type { Mask } from './outcome.js';

/** A copy of plain data with every string value masked. */
export function maskStrings<Data>(data: Data, mask: Mask): Data {
  return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === 'string' ? mask(value) : value));
}
