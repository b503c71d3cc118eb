import { isAbsolute } from 'node:path';
import { PackError } from '../../core/errors.js';
import { combine, conclude, type Outcome } from '../../core/outcome.js';
import { expectValidOptions, installRelease } from '../install/install.js';
import type { InstallResult } from '../install/result.js';
import { type LockedPack, readLockFile } from './lock-file.js';
import { targetOf } from './offers.js';
import { failureOf, noSource, readProfiles } from './profiles.js';
import { storableAddress } from './source.js';
import type { SharedOptions } from './upgrade.js';

export type InstallFromOptions = Omit<SharedOptions, 'acceptKey' | 'acceptUnsigned'> & { restore?: boolean };

export interface RestoredPack {
  name: string;
  profile: string;
  version: string | null;
  /** "available": a dry run found that it can be installed. "current": the profile has this release already. */
  status: 'installed' | 'available' | 'current' | 'no-source' | 'refused' | 'failed';
  /** The result of installing this pack. Null if no install was tried, or if it could not run. */
  install: InstallResult | null;
}

export interface InstallFromResult extends Outcome {
  packs: RestoredPack[];
}

type Restored = [pack: RestoredPack, outcome: Outcome];

const FOR_ONE_RELEASE = {
  name: '--name',
  sha256: '--sha256',
  changeNote: '--change-note',
  source: '--source',
  acceptKey: '--accept-key',
  acceptUnsigned: '--accept-unsigned',
};

/** Installs exactly the releases in a lock file that `list` saved. Profiles that it does not name are left alone. */
export async function installFrom(file: string, options: InstallFromOptions = {}): Promise<InstallFromResult> {
  const misplaced = Object.entries(FOR_ONE_RELEASE).find(([key]) => Reflect.get(options, key));
  if (misplaced) {
    const hint = 'Install that pack by its own URL or archive first.';
    throw new PackError('usage', `${misplaced[1]} applies to one release, so it cannot be used with --from`, hint);
  }
  expectValidOptions(options);
  const all: Restored[] = [];
  for (const locked of readLockFile(file)) all.push(await restoreOne(locked, options));
  return { ...combine(all.map(([{ profile }, outcome]) => [profile, outcome])), packs: all.map(([pack]) => pack) };
}

async function restoreOne(locked: LockedPack, options: InstallFromOptions): Promise<Restored> {
  const { name, profile, version, source } = locked;
  const shown = { name, profile, version, install: null };
  try {
    if (source === null) {
      if (await isInstalled(locked)) return [{ ...shown, status: 'current' }, conclude([])];
      const missing = noSource(locked, `the lock file has no source for ${name} ${version}`);
      return [{ ...shown, status: 'no-source' }, conclude([{ ...missing, severity: 'error' }])];
    }
    const install = await installLocked(locked, source, options);
    return [{ ...shown, status: statusOf(install), install }, install];
  } catch (error) {
    return [{ ...shown, status: 'failed' }, conclude([await failureOf(error)])];
  }
}

async function isInstalled({ profile, name, version, sha256 }: LockedPack): Promise<boolean> {
  const found = (await readProfiles()).find((each) => each.profile === profile);
  return (
    found !== undefined &&
    'root' in found &&
    found.name === name &&
    found.version === version &&
    found.sha256 === sha256
  );
}

async function installLocked(locked: LockedPack, source: string, options: InstallFromOptions): Promise<InstallResult> {
  const { profile, version, sha256, branch, signer } = locked;
  const target = await targetOf(source, locked);
  // Someone may have typed a token into the lock file's URL, and the profile must not store it.
  const remembered = { source: isAbsolute(target) ? target : storableAddress(source), branch };
  const pinned = { ...options, name: profile, sha256: sha256 ?? '' };
  return installRelease(target, pinned, { version, signer, source: remembered });
}

function statusOf({ ok, installed, plan }: InstallResult): RestoredPack['status'] {
  if (!ok) return 'refused';
  if (plan?.action === 'none') return 'current';
  return installed ? 'installed' : 'available';
}
