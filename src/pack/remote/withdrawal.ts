import { attempt } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { valueAt } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { type PackFile, textFile } from '../../core/tree.js';
import type { ReleaseId } from './tags.js';

export const WITHDRAWAL_PATH = '.pack-withdrawn.json';
const FORMAT = 1;
export const LONGEST_REASON = 2000;

/** A publisher's notice that one release is called back. `pack withdraw` commits it to the remote, and tags it. */
export interface Withdrawal extends ReleaseId {
  /** The reason that the publisher gave. */
  reason: string;
  /** The stored record, which is what `signature` signs. */
  bytes: Buffer;
  signature: Buffer | undefined;
}

export function withdrawalFile({ name, version }: ReleaseId, reason: string): PackFile {
  return textFile(WITHDRAWAL_PATH, `${JSON.stringify({ formatVersion: FORMAT, name, version, reason }, null, 2)}\n`);
}

export function parseWithdrawal(bytes: Buffer | undefined, signature: Buffer | undefined): Withdrawal | undefined {
  const record: unknown = bytes && attempt(() => JSON.parse(textOf(bytes)));
  const [name, version, reason] = ['name', 'version', 'reason'].map((key) => valueAt(record, key));
  if (!bytes || typeof name !== 'string' || typeof version !== 'string' || typeof reason !== 'string') return undefined;
  return { name, version, reason: reason.slice(0, LONGEST_REASON), bytes, signature };
}

/**
 * The withdrawal that a tag announces. The tag is enough to withdraw the version, even if the record in its commit is
 * damaged or has a newer format. A record that names another version is ignored, so that nobody can reuse its signature
 * for this version.
 */
export function taggedWithdrawal({ name, version }: ReleaseId, record: Withdrawal | undefined): Withdrawal {
  if (record?.name === name && record.version === version) return record;
  return { name, version, reason: 'the reason cannot be read', bytes: Buffer.alloc(0), signature: undefined };
}

export function withdrawnFinding({ name, version, reason }: Withdrawal, hint?: string): RawFinding {
  return finding('release/withdrawn', '', { message: `${name} ${version} was withdrawn: ${reason}`, hint });
}
