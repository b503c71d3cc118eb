import type { RawFinding } from '../../core/finding.js';
import { type CommonOptions, combine, conclude, type Outcome } from '../../core/outcome.js';
import { redactor } from '../../scrub/redactor.js';
import { withdrawalWarnings } from '../install/origin.js';
import { saveLockFile } from './lock-file.js';
import { type InstalledPack, noSource, readProfiles } from './profiles.js';
import { showSigner } from './signer.js';
import { showSource } from './source.js';

export interface ListOptions extends CommonOptions {
  /** Writes a lock file of the installed packs to this path, for `installFrom`. */
  save?: string;
}

export interface ListedPack {
  name: string;
  profile: string;
  version: string | null;
  /** A git URL without credentials, or a path. Null when the profile has recorded none. */
  source: string | null;
  /** The signer's name, or the fingerprint of a key that has none. Null for an unsigned pack. */
  signer: string | null;
  fingerprint: string | null;
  /** The sha256 of the release's archive. Null for a profile that Hermes installed. */
  sha256: string | null;
}

export interface ListResult extends Outcome {
  packs: ListedPack[];
  /** The lock file that was written. */
  saved: string | null;
}

/** Lists the packs that are installed in the profiles of this Hermes home. It does not use the network. */
export async function list(options: ListOptions = {}): Promise<ListResult> {
  const profiles = await readProfiles();
  const packs = profiles.filter((each) => 'root' in each);
  const outcome = combine(
    profiles.map((each) => [each.profile, conclude('root' in each ? warningsFor(each) : [each.failure], options)]),
  );
  // If a profile could not be read, save nothing. The user would notice the missing pack only when restoring from the
  // file.
  const path = outcome.ok ? options.save : undefined;
  if (path !== undefined) await saveLockFile(path, packs);
  return { ...outcome, packs: packs.map(listed), saved: path === undefined ? null : redactor().location(path) };
}

function warningsFor(pack: InstalledPack): RawFinding[] {
  const sourceless = 'no source is recorded, so neither `pack upgrade` nor a lock file can fetch this pack';
  return [
    ...(pack.origin.source === null ? [noSource(pack, sourceless)] : []),
    ...withdrawalWarnings(pack.origin, pack.version),
  ];
}

function listed({ name, profile, version, sha256, origin }: InstalledPack): ListedPack {
  const shown = showSigner(origin.signer);
  const fingerprint = shown?.fingerprint ?? null;
  const signer = shown?.name ?? fingerprint;
  return { name, profile, version, source: showSource(origin.source), signer, fingerprint, sha256 };
}
