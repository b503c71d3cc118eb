import type { CommonOptions, Outcome } from '../../core/outcome.js';
import type { Behaviour } from '../../hermes/behaviour/fact.js';
import type { ReviewStatus } from '../../pack/approvals/judge.js';
import type { UnreadFile } from '../../scrub/unread.js';
import type { ArchiveSummary } from '../build/result.js';
import type { UpstreamProof } from './upstream.js';

export interface VerifyOptions extends CommonOptions {
  /** The sha256 that the archive must have. */
  sha256?: string;
  /** The path of a changeNote that must state the archive's sha256. It may be free prose. */
  changeNote?: string;
  /** An OpenSSH allowed-signers file. The signature must be beside the archive, or in the published commit. */
  signers?: string;
  /** A pack that must rebuild to this archive. */
  source?: string;
  /** Compares each vendored folder with its upstream. This uses the network. */
  upstream?: boolean;
  /** Accepts an archive that has no manifest. */
  foreign?: boolean;
  /** The reviewer's own licence policy file. */
  policy?: string;
  /**
   * The file of the reviewer's decisions, from `approve`. Anything in the release that they do not cover is an error.
   */
  reviews?: string;
  /** Trusts the author's waivers and licence policy, which are in the archive. */
  acceptWaivers?: boolean;
  /** A private list to scrub against. */
  privateFile?: string;
}

/**
 * What an archive was checked against. "self-consistent" means that it matches its own manifest. Each of the others is
 * listed only if the user asked for that check and it passed.
 */
export type Basis = 'self-consistent' | 'sha256' | 'change-note' | 'signature' | 'source' | 'upstream';

export interface VerifyResult extends Outcome {
  archive: ArchiveSummary;
  /** From the manifest; null without one. */
  name: string | null;
  version: string | null;
  basis: Basis[];
  /** `basis` in words, for people to read. */
  restsOn: string;
  signer?: string;
  /** With the `upstream` option: each vendored folder, and what the comparison showed. */
  upstream?: UpstreamProof[];
  /**
   * Vendored folders that were not scrubbed for identities, because the manifest says that their files are upstream's.
   * Only the `upstream` option can confirm that.
   */
  takenOnTrust: string[];
  /** Third-party folders with no pin, which were recorded and never compared with an upstream. */
  notCompared: string[];
  /** Files with parts that the scrub cannot read, such as pixels. */
  unread: UnreadFile[];
  /** The paths of the files in `unread`. */
  notDecoded: string[];
  /** What the pack will do once it is installed, as far as its files show. */
  behaviour: Behaviour[];
  /** With the `reviews` option: what is approved, and what is new since. */
  reviews?: ReviewStatus;
  /** For an installed profile: how it differs from its release. */
  profile?: ProfileDrift;
}

export interface ProfileDrift {
  path: string;
  /** The pack's files that were edited. */
  changed: string[];
  /** The pack's files that were removed. */
  missing: string[];
  /** The operator's own files, by name. None of them is read or checked. */
  added: string[];
  /** Settings and jobs that differ from the pack's, such as `config.yaml: model.default`. Values are never included. */
  settings: string[];
  /** Files that Hermes rewrites, and that could not be compared because the profile has no copy of the release. */
  notCompared: string[];
}

/** Words the basis so that it can follow "checked against". */
export function describeBasis(
  basis: readonly Basis[],
  signer: string | undefined,
  upstream: readonly UpstreamProof[],
  hasRememberedKey = false,
): string {
  const words: Record<Basis, string> = {
    'self-consistent': 'its own manifest',
    sha256: 'the expected sha256',
    'change-note': 'the given changeNote',
    signature: `the signature of ${signer}`,
    source: 'an archive rebuilt from source',
    upstream: `the upstream of its vendored files${upstreamCaveats(upstream)}`,
  };
  const grounds = basis.map((ground) => words[ground]);
  if (hasRememberedKey)
    return `${[...grounds, 'the signing key that the profile remembers'].join(', ')}; --signers also checks whose key that is`;
  if (basis.length === 0) return 'the content rules only; nothing vouches for these bytes';
  if (basis.length === 1 && basis[0] === 'self-consistent')
    return 'its own manifest (self-consistent only); nothing outside the archive vouches for it';
  return grounds.join(', ');
}

function upstreamCaveats(folders: readonly UpstreamProof[]): string {
  const identical = folders.filter(({ status }) => status === 'identical').length;
  const caveats = [
    ...(identical < folders.length ? [`${identical} of ${folders.length} folders`] : []),
    ...(folders.some(({ wrongLabel }) => wrongLabel) ? ['a version label is wrong'] : []),
  ];
  return caveats.length > 0 ? ` (${caveats.join('; ')})` : '';
}
