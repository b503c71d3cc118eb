import type { RawFinding } from '../../core/finding.js';
import type { FileChange } from '../../host/writer/writer.js';
import type { VerifyOptions, VerifyResult } from '../verify/result.js';

export const CONFLICT_CHOICES = ['stop', 'mine', 'pack'] as const;

export interface InstallOptions extends VerifyOptions {
  /** The profile's name; by default the pack's. */
  name?: string;
  /** Installs without asking. With neither this nor `confirm`, nothing is written. */
  yes?: boolean;
  /** Is called with the plan before anything is written, and returns whether to go ahead. */
  confirm?: (plan: InstallResult) => boolean | Promise<boolean>;
  dryRun?: boolean;
  /** Which change to keep if the operator and the pack both changed the same thing. By default the upgrade stops. */
  onConflict?: (typeof CONFLICT_CHOICES)[number];
  /** Puts back the pack's files that were edited or removed. It does not change settings or jobs. */
  restore?: boolean;
  /** Installs even if the Hermes on this machine is not a version that the pack asks for. */
  anyHermes?: boolean;
  /** The fingerprint of the key that the release must be signed with. It replaces the key that the profile remembers. */
  acceptKey?: string;
  /** Installs an unsigned release into a profile that remembers a key, and forgets that key. */
  acceptUnsigned?: boolean;
}

export interface ProfileChange {
  action: 'add' | 'update' | 'remove';
  kind: 'file' | 'setting' | 'job' | 'variable';
  /** A path, a key of config.yaml, or the name of a job or variable. */
  name: string;
}

export interface InstallPlan {
  profile: string;
  path: string;
  /** "take-over" is the first `pack install` into a profile that Hermes's own installer made from the pack. */
  action: 'install' | 'upgrade' | 'downgrade' | 'reinstall' | 'take-over' | 'none';
  /** The version that the profile held. */
  from: string | null;
  changes: ProfileChange[];
  /** The pack's variables that the profile's .env does not set. */
  variablesToSet: { name: string; required: boolean; description?: string | undefined }[];
  /** The Hermes versions that the pack asks for. */
  hermes: string | null;
  gatewayRunning: boolean;
  /** The path of the profile's saved archive of the previous release. Install that archive to go back. */
  previous: string | null;
}

export interface ShownSigner {
  /** From the signers file. Null when the key is known only by its fingerprint. */
  name: string | null;
  fingerprint: string;
}

/** What a profile remembers about where its releases come from. */
export interface ShownOrigin {
  /** A git URL without credentials, or a path. */
  source: string | null;
  signer: ShownSigner | null;
}

export interface InstallResult extends VerifyResult {
  /** Null when the release did not verify. */
  plan: InstallPlan | null;
  /** What the profile will remember once this release is installed. Null when the release did not verify. */
  origin: ShownOrigin | null;
  /** What the profile remembered before this release. Null for a new profile. */
  earlierOrigin: ShownOrigin | null;
  /** The publisher's changeNote, when this release replaces another. No signature covers it. */
  changeNote: string | null;
  /** One line for each change in behaviour since the installed release. Null if there is no release to compare with. */
  behaviourChanges: string[] | null;
  /** The release's plugins that do nothing until the operator enables them. */
  pluginsToEnable: string[];
  /** Whether the profile now holds this release. */
  installed: boolean;
  /** The folder with a copy of each file that was rewritten or replaced. */
  originals: string | null;
}

/** The result of merging one part of a profile, such as its files, its settings or its jobs. */
export interface Merged {
  writes: FileChange[];
  changes: ProfileChange[];
  findings: RawFinding[];
}
