import type { Basis } from './result.js';
import type { UpstreamProof } from './upstream.js';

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
