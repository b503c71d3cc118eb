import type { CommonOptions, Outcome } from '../../core/outcome.js';
import type { Behaviour } from '../../hermes/behaviour/fact.js';
import type { ReviewStatus } from '../../pack/approvals/judge.js';
import type { UnreadFile } from '../../scrub/unread.js';
import type { ArchiveSummary } from '../build/result.js';
import type { UpstreamProof } from './upstream.js';

export interface VerifyOptions extends CommonOptions {
  /** The sha256 that the archive must have. */
  sha256?: string;
  /** The path of a changeNote that must describe the archive; free prose will do. */
  changeNote?: string;
  /** An OpenSSH allowed-signers file; the signature must lie beside the archive. */
  signers?: string;
  /** A pack that must rebuild to this archive. */
  source?: string;
  /** Compares each vendored folder with its upstream. This uses the network. */
  upstream?: boolean;
  /** Accepts an archive that has no manifest. */
  foreign?: boolean;
  /** The reviewer's own licence policy file. */
  policy?: string;
  /** The reviewer's decisions, from `approve`. What they do not cover blocks. */
  reviews?: string;
  /** Lets the archive's own waivers and policy count. */
  acceptWaivers?: boolean;
  /** A private list to scrub against. */
  privateFile?: string;
}

/** What a verdict can rest on. Only what the user gave, and what then held, is listed. */
export type Basis = 'self-consistent' | 'sha256' | 'change-note' | 'signature' | 'source' | 'upstream';

export interface VerifyResult extends Outcome {
  archive: ArchiveSummary;
  /** From the manifest; null without one. */
  name: string | null;
  version: string | null;
  basis: Basis[];
  /** The basis as one line of prose. */
  restsOn: string;
  signer?: string;
  /** With the `upstream` option: each vendored folder, and what the comparison showed. */
  upstream?: UpstreamProof[];
  /** Folders with files that only the manifest calls upstream's, where names and paths are not findings. */
  takenOnTrust: string[];
  /** Third-party folders with no pin, which were recorded and never compared with an upstream. */
  notCompared: string[];
  /** Files with parts that the scrub cannot read, such as pixels. */
  unread: UnreadFile[];
  /** Their paths alone. */
  notDecoded: string[];
  /** What the pack will do, as far as reading it can tell. */
  behaviour: Behaviour[];
  /** With the `reviews` option: what is approved, and what is new since. */
  reviews?: ReviewStatus;
  /** For an installed profile: how it differs from its release. */
  profile?: ProfileDrift;
}

export interface ProfileDrift {
  path: string;
  /** The pack's files that were edited, and those that are gone. */
  changed: string[];
  missing: string[];
  /** The operator's own files, by name. None of them is read or checked. */
  added: string[];
  /** Settings and jobs that are not as the pack has them, such as `config.yaml: model.default`. No value is given. */
  settings: string[];
  /** Files that Hermes rewrites, where the profile holds no copy of the release to compare them with. */
  notCompared: string[];
}

/** The one line that says what a verdict rests on. */
export function describeBasis(
  basis: readonly Basis[],
  signer: string | undefined,
  upstream: readonly UpstreamProof[],
): string {
  const words: Record<Basis, string> = {
    'self-consistent': 'self-consistent',
    sha256: 'pinned by sha256',
    'change-note': 'pinned by changeNote',
    signature: `signed by ${signer}`,
    source: 'rebuilt from source',
    upstream: `compared with upstream${reservations(upstream)}`,
  };
  if (basis.length === 0) return 'the content checks only; nothing vouches for these bytes';
  if (basis.length === 1 && basis[0] === 'self-consistent')
    return 'self-consistent only; nothing outside the archive vouches for it';
  return basis.map((ground) => words[ground]).join(', ');
}

function reservations(folders: readonly UpstreamProof[]): string {
  const identical = folders.filter(({ status }) => status === 'identical').length;
  const caveats = [
    ...(identical < folders.length ? [`${identical} of ${folders.length} folders`] : []),
    ...(folders.some(({ wrongLabel }) => wrongLabel) ? ['a version label is wrong'] : []),
  ];
  return caveats.length > 0 ? ` (${caveats.join('; ')})` : '';
}
