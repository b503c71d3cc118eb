import { CATALOGUE, type Code, finding, type RawFinding } from './finding.js';

export interface Waiver {
  rule: string;
  path: string;
  digest: string;
  reason: string;
}

/** These differ only in how sure the scrub is of a value, which may change from one version to the next. */
const GUESSED_SECRET = /^secret\/(?:literal|unknown-token|weak-password)$/;

function keyOf(rule: string, path: string, digest: string | undefined): string {
  return `${GUESSED_SECRET.test(rule) ? 'secret' : rule}\0${path}\0${digest}`;
}

/** Waivers follow the value, not its line, so an edit above keeps one and a new value does not. */
export function waiverLookup(waivers: readonly Waiver[]): (found: RawFinding) => Waiver | undefined {
  const byKey = new Map(waivers.map((waiver) => [keyOf(waiver.rule, waiver.path, waiver.digest), waiver]));
  return ({ code, path, digest, partDigest }) =>
    byKey.get(keyOf(code, path, digest)) ?? byKey.get(keyOf(code, path, partDigest));
}

function matched(waivers: readonly Waiver[], findings: readonly RawFinding[]): Set<Waiver | undefined> {
  return new Set(findings.map(waiverLookup(waivers)));
}

function isLocal({ rule }: Waiver): boolean {
  return CATALOGUE[rule as Code]?.local === true;
}

/** Those that matched, less any that depend on the builder's machine: these must not change the bytes. */
export function shippedWaivers(waivers: readonly Waiver[], findings: readonly RawFinding[]): Waiver[] {
  const used = matched(waivers, findings);
  return waivers.filter((waiver) => used.has(waiver) && !isLocal(waiver));
}

/** Pass only the waivers whose rules ran. A local one may match on another machine, so it is never stale. */
export function staleWaivers(waivers: readonly Waiver[], findings: readonly RawFinding[]): RawFinding[] {
  const used = matched(waivers, findings);
  return waivers
    .filter((waiver) => !used.has(waiver) && !isLocal(waiver))
    .map(({ rule, path }) =>
      finding('source/stale-waiver', 'pack.yaml', { message: `the waiver of ${rule} in ${path} matches no finding` }),
    );
}
