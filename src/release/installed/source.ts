import { dirname, isAbsolute, join, resolve } from 'node:path';
import { CATALOGUE } from '../../core/finding.js';
import { kindOf, realLocation } from '../../host/files.js';
import { isGitUrl, splitUrl } from '../../pack/remote/address.js';
import { redactor } from '../../scrub/redactor.js';
import { looksLikeCommit } from '../../vendor/fetch/git-repository.js';
import { publicAddress } from '../../vendor/sources.js';
import type { Origin } from '../install/origin.js';
import { type InstallRecord, type KeptRelease, RECORD_PATH } from '../install/record.js';

export type Source = Pick<Origin, 'source' | 'branch'>;

/** An SSH address keeps its login: SSH needs the login to connect, and such an address holds no password. */
const SSH_ADDRESS = /^(?:ssh:\/\/)?[\w.-]+@/i;

/** The address without its password or token. Null if it would still contain a secret, for example in its path. */
export function storableAddress(address: string): string | null {
  const stored = SSH_ADDRESS.test(address) ? address : publicAddress(address);
  const spans = redactor().spans(stored);
  return spans.some(({ code }) => CATALOGUE[code].leak === 'secret') ? null : stored;
}

export function showSource(source: string | null | undefined): string | null {
  if (!source) return null;
  return isAbsolute(source) ? redactor().location(source) : redactor().allow(source);
}

/** Where the profile's releases come from once `target` is installed. */
export function nextSource(root: string, target: string, record: InstallRecord | undefined, next: KeptRelease): Source {
  const earlier = { source: record?.origin?.source ?? null, branch: record?.origin?.branch };
  if (isGitUrl(target)) {
    const { address, ref } = splitUrl(target);
    const source = storableAddress(address);
    if (!namesOneRelease(ref, next.version)) return { source, branch: ref };
    return source === earlier.source ? earlier : { source, branch: undefined };
  }
  // Downgrading to the profile's saved archive, or repairing the profile from a copy of its release, says nothing about
  // where new releases appear. The earlier source stays.
  const isKept = realLocation(dirname(target)) === realLocation(dirname(join(root, RECORD_PATH)));
  if (isKept || (next.sha256 === record?.current.sha256 && isStillThere(earlier.source))) return earlier;
  return { source: resolve(target), branch: undefined };
}

function namesOneRelease(ref: string | undefined, version: string | null): boolean {
  return ref !== undefined && (looksLikeCommit(ref) || `/${ref}`.endsWith(`/v${version}`));
}

function isStillThere(source: string | null | undefined): boolean {
  return typeof source === 'string' && (!isAbsolute(source) || kindOf(source) !== 'missing');
}

/**
 * The path of the reviews file or policy that the profile should remember: the one given for this install, or else the
 * earlier one if that file still exists.
 */
export function fileToRemember(given: string | undefined, earlier: string | undefined): string | undefined {
  if (given !== undefined) return resolve(given);
  return isStillThere(earlier) ? earlier : undefined;
}
