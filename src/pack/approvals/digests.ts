import { scryptSync } from 'node:crypto';
import { sha256 } from '../../core/bytes.js';
import { environmentVariable } from '../../host/environment.js';

const DIGEST_BYTES = 16;

/** A team's own secret. Without it, nobody can test a guess against a digest that was made with it. */
export const KEY_VARIABLE = 'PACK_REVIEWS_KEY';

export function quickDigest(...fields: string[]): string {
  return `sha256:${sha256(JSON.stringify(fields)).slice(0, 2 * DIGEST_BYTES)}`;
}

/** A password or a phone number could be guessed from a quick digest, so each guess is made to cost time and memory. */
export function slowDigest(text: string, salt = 'reviews'): string {
  return `scrypt:${scryptSync(text, salt, DIGEST_BYTES, { N: 2 ** 13 }).toString('hex')}`;
}

/** Undefined where no key is set. */
export function keyedDigest(text: string): string | undefined {
  const key = environmentVariable(KEY_VARIABLE);
  return key ? slowDigest(text, key).replace('scrypt', 'keyed') : undefined;
}
