import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { sha256 } from '../../core/bytes.js';
import { attempt } from '../../core/errors.js';
import { readSyncKey, saveSyncKey } from '../../host/sync-memory.js';

const KEY_BYTES = 16;
/** ECB is enough because each digest fits in one block. An unchanged digest also gives an unchanged line in git. */
const CIPHER = 'aes-128-ecb';
/** Pads a 12-byte digest to a full block. Each field has its own padding, so equal digests encrypt differently. */
const PADDING = { path: '00000001', profile: '00000002', pack: '00000003' };
const MOST_RECOVERY_COPIES = 4;

export type Field = keyof typeof PADDING;

/** What the committed state file records about its key. */
export interface KeyReference {
  id: string;
  /** Copies of the key, each encrypted with a secret that only the profile's owner has. See `recoverySecrets`. */
  recovery: string[];
}

/**
 * Encrypts the digests of the sync state. The state is committed, and with a plain digest of a file anyone could test
 * guesses at a password or a name that was removed from that file. A slow hash would only make that take longer.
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

  /** An empty digest means that the file does not exist, and it stays empty. */
  encrypt(digest: string, field: Field): string {
    return digest && this.#cipher.update(Buffer.from(digest + PADDING[field], 'hex')).toString('hex');
  }

  /** Returns undefined if the text was not encrypted with this key. */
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

  /** Saves the key on this machine. A failure to write is ignored if the key can be recovered from the profile. */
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

/** Recovers a key that is not saved on this machine, by trying each of the profile's secrets on each recovery copy. */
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
