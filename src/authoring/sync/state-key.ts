import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { sha256 } from '../../core/bytes.js';
import { attempt } from '../../core/errors.js';
import { readSyncKey, saveSyncKey } from '../../host/sync-memory.js';

const KEY_BYTES = 16;
/** Each digest is one block, so no chaining is needed, and an unchanged digest gives an unchanged line in git. */
const CIPHER = 'aes-128-ecb';
/** Fills a digest of 12 bytes up to a block. It differs by field, so that equal digests do not look equal. */
const PADDING = { path: '00000001', profile: '00000002', pack: '00000003' };
const MOST_RECOVERY_COPIES = 4;

export type Field = keyof typeof PADDING;

/** What the committed file says about its key. */
export interface KeyReference {
  id: string;
  /** Copies of the key, each encrypted with a value that only the holder of the profile has. */
  recovery: string[];
}

/**
 * Encrypts the digests of the sync state. The state is committed, and a plain digest of a file would let anyone test
 * guesses at a password or a name that was taken out of it. A slow digest would only delay that.
 */
export class StateKey {
  readonly id: string;
  readonly #bytes: Buffer;
  readonly #cipher;
  readonly #decipher;

  constructor(bytes: Buffer = randomBytes(KEY_BYTES)) {
    this.id = idOf(bytes);
    this.#bytes = bytes;
    this.#cipher = createCipheriv(CIPHER, bytes, null).setAutoPadding(false);
    this.#decipher = createDecipheriv(CIPHER, bytes, null).setAutoPadding(false);
  }

  /** The empty digest, of a file that does not exist, stays empty. */
  encrypt(digest: string, field: Field): string {
    return digest && this.#cipher.update(Buffer.from(digest + PADDING[field], 'hex')).toString('hex');
  }

  /** Undefined if this key did not encrypt it. */
  decrypt(text: string, field: Field): string | undefined {
    if (!/^[\da-f]{32}$/.test(text)) return text === '' ? '' : undefined;
    const block = this.#decipher.update(Buffer.from(text, 'hex')).toString('hex');
    return block.endsWith(PADDING[field]) ? block.slice(0, -PADDING[field].length) : undefined;
  }

  recoveryCopies(secrets: readonly string[]): string[] {
    return secrets
      .slice(0, MOST_RECOVERY_COPIES)
      .map((secret) => xor(this.#bytes, padFor(secret, this.id)).toString('hex'));
  }

  /** A home folder that cannot be written to is no fault while the profile can recover the key. */
  save(isRecoverable: boolean): void {
    if (savedKey(this.id)) return;
    if (isRecoverable) attempt(() => saveSyncKey(this.id, this.#bytes));
    else saveSyncKey(this.id, this.#bytes);
  }
}

export function savedKey(id: string): StateKey | undefined {
  const bytes = attempt(() => readSyncKey(id));
  return bytes && idOf(bytes) === id ? new StateKey(bytes) : undefined;
}

export function recoveredKey({ id, recovery }: KeyReference, secrets: readonly string[]): StateKey | undefined {
  for (const secret of secrets) {
    const pad = padFor(secret, id);
    const bytes = recovery.map((copy) => xor(Buffer.from(copy, 'hex'), pad)).find((each) => idOf(each) === id);
    if (bytes) return new StateKey(bytes);
  }
  return undefined;
}

function idOf(key: Buffer): string {
  return sha256(key).slice(0, 24);
}

function padFor(secret: string, id: string): Buffer {
  return scryptSync(secret, id, KEY_BYTES, { N: 2 ** 13 });
}

function xor(bytes: Buffer, pad: Buffer): Buffer {
  return Buffer.from(bytes.map((byte, at) => byte ^ (pad[at] ?? 0)));
}
