import { join, resolve } from 'node:path';
import { asPackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { shellWord } from '../../core/text.js';
import { isProfileName } from '../../hermes/identity.check.js';
import { hermesRoot } from '../../host/environment.js';
import { kindOf, listFolder } from '../../host/files.js';
import { stopIfAborted } from '../../host/run.js';
import { undoInterrupted } from '../../host/writer/writer.js';
import type { Origin } from '../install/origin.js';
import { manifestIn } from '../install/payload.js';
import { readRecord } from '../install/record.js';
import { rememberedSigner } from './signer.js';

/** A profile that holds a pack. */
export interface InstalledPack {
  profile: string;
  root: string;
  name: string;
  version: string | null;
  /** Null for a profile that Hermes installed, because Hermes keeps no archive. */
  sha256: string | null;
  origin: Origin;
}

export interface UnreadableProfile {
  profile: string;
  failure: RawFinding;
}

/** The profiles in this Hermes home that hold a pack, sorted by name. */
export async function readProfiles(): Promise<(InstalledPack | UnreadableProfile)[]> {
  const folder = resolve(hermesRoot(), 'profiles');
  const profiles: (InstalledPack | UnreadableProfile)[] = [];
  for (const profile of listFolder(folder).filter(isProfileName)) {
    const read = await readProfile(profile, join(folder, profile)).catch(async (error) => ({
      profile,
      failure: await failureOf(error),
    }));
    if (read) profiles.push(read);
  }
  return profiles;
}

async function readProfile(profile: string, root: string): Promise<InstalledPack | undefined> {
  if (kindOf(root) !== 'folder') return undefined;
  await undoInterrupted(root);
  const record = readRecord(root);
  const release = record ? { name: record.name, ...record.current } : manifestIn(root);
  if (!release) return undefined;
  const origin = record?.origin ?? { source: null, signer: await rememberedSigner(root, record) };
  return {
    profile,
    root,
    name: release.name,
    version: release.version,
    sha256: record?.current.sha256 ?? null,
    origin,
  };
}

const NO_LOGIN =
  'Check that the source can be reached. No password or token is remembered, so a private one needs an SSH key or a git credential helper.';

/** Turns one pack's exception into a finding, so that the command can go on with the other packs. */
export async function failureOf(thrown: unknown): Promise<RawFinding> {
  await stopIfAborted();
  const { code, message, hint = code === 'fetch-failed' ? NO_LOGIN : undefined } = asPackError(thrown);
  return finding('install/failed', '', { message, hint });
}

export function noSource({ name, profile }: Pick<InstalledPack, 'name' | 'profile'>, message: string): RawFinding {
  const command = `pack install URL${profile === name ? '' : ` --name ${shellWord(profile)}`}`;
  return finding('install/no-source', '', {
    message,
    hint: `To give it a source, run \`${command}\` once, with the git URL that the pack is published at.`,
  });
}
