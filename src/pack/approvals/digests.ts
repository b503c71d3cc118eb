import { scryptSync } from 'node:crypto';
import { sha256 } from '../../core/bytes.js';

const DIGEST_BYTES = 16;

/** The digest by which a reviews file identifies approved content that holds nothing private. */
export function quickDigest(...fields: string[]): string {
  return `sha256:${sha256(JSON.stringify(fields)).slice(0, 2 * DIGEST_BYTES)}`;
}

/**
 * For content that may hold a password or a phone number. Those could be guessed from a quick digest, so scrypt (RFC
 * 7914) makes each guess cost time and memory.
 */
export function slowDigest(text: string, salt = 'reviews'): string {
  return `scrypt:${scryptSync(text, salt, DIGEST_BYTES, { N: 2 ** 13 }).toString('hex')}`;
}
