import { createHash } from 'node:crypto';

export const BASE62 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

/** The same bytes for the same seed. */
export function seededBytes(seed, length) {
  return createHash('shake256', { outputLength: length }).update(String(seed)).digest();
}

export function seededText(seed, length, alphabet = BASE62) {
  return Array.from(seededBytes(seed, length), (byte) => alphabet[byte % alphabet.length]).join('');
}

/** Made at run time, so that no token-shaped string is ever committed. */
export function fakeToken(seed = 'token') {
  return `ghp_${seededText(seed, 36)}`;
}
