import type { RawFinding } from '../../core/finding.js';
import type { FileChange } from '../../host/writer/writer.js';
import type { VerifyOptions, VerifyResult } from '../verify/result.js';

export const CONFLICT_CHOICES = ['stop', 'mine', 'pack'] as const;

export interface InstallOptions extends VerifyOptions {
  /** The profile's name; by default the pack's. */
  name?: string;
  /** Installs without asking. With neither this nor `confirm`, nothing is written. */
  yes?: boolean;
  /** Is shown the plan, and says whether to go ahead. */
  confirm?: (plan: InstallResult) => boolean | Promise<boolean>;
  dryRun?: boolean;
  /** Whose change stays where both the operator and the pack made one. By default the upgrade stops. */
  onConflict?: (typeof CONFLICT_CHOICES)[number];
  /** Puts back the pack's files that were edited or removed. Settings and jobs stay. */
  restore?: boolean;
  /** Installs although the Hermes on this machine is not a version that the pack asks for. */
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
  /** "take-over" is the first install over a profile that Hermes made from the pack. */
  action: 'install' | 'upgrade' | 'downgrade' | 'reinstall' | 'take-over' | 'none';
  /** The version that the profile held. */
  from: string | null;
  changes: ProfileChange[];
  /** The pack's variables that the profile's .env does not set. */
  variablesToSet: { name: string; required: boolean; description?: string | undefined }[];
  /** The Hermes versions that the pack asks for. */
  hermes: string | null;
  gatewayRunning: boolean;
  /** The kept archive of the release before. Install it to go back. */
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
  /** What the profile remembers after this release. Null when the release did not verify. */
  origin: ShownOrigin | null;
  /** What it remembered before. Null for a new profile. */
  earlierOrigin: ShownOrigin | null;
  /** The publisher's changeNote, when this release replaces another. No signature covers it. */
  changeNote: string | null;
  /** How the behaviour differs from the installed release's, a line for each change. Null when there is none to compare. */
  behaviourChanges: string[] | null;
  /** The release's plugins that do nothing until the operator enables them. */
  pluginsToEnable: string[];
  /** Whether the profile now holds this release. */
  installed: boolean;
  /** The folder with a copy of each file that was rewritten or replaced. */
  originals: string | null;
}

/** What one part of a profile needs. */
export interface Merged {
  writes: FileChange[];
  changes: ProfileChange[];
  findings: RawFinding[];
}
