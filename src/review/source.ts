import { join, resolve, sep } from 'node:path';
import { sha256 } from '../core/bytes.js';
import { PackError } from '../core/errors.js';
import { CATALOGUE, type RawFinding } from '../core/finding.js';
import { RECIPE_FILE } from '../core/recipe.js';
import { MANIFEST_PATH } from '../core/record.js';
import { DEFAULT_OUTPUT } from '../core/release-names.js';
import { staleWaivers, waiverLookup } from '../core/waivers.js';
import { behaviourOf, factsOf } from '../hermes/behaviour/behaviour.js';
import { kindOf } from '../host/files.js';
import { step } from '../host/run.js';
import type { Component } from '../license/component.js';
import { reviewLicenses } from '../license/licenses.check.js';
import type { Reviewable } from '../pack/approvals/items.js';
import { judgeWithReviews } from '../pack/approvals/judge.js';
import { type Reviews, readReviews } from '../pack/approvals/reviews-file.js';
import { inspect, runChecks } from '../pack/checks.js';
import { compressTree } from '../pack/compress.js';
import { findPack, isDistribution, isPack, locateSource, type PackLocation } from '../pack/locate.js';
import { openPack } from '../pack/open/source.js';
import type { Target } from '../pack/open/target.js';
import { readPolicy } from '../pack/recipe/recipe.js';
import { addManifest, checkLimits } from '../pack/seal.js';
import { placedInSource } from '../release/build/result.js';
import { isInstalledProfile } from '../release/install/verify-profile.js';
import { thirdPartyFolders, type VerifyOptions, type VerifyResult } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';
import { type ScannedFile, startScan } from '../scrub/scan-tree.js';
import { unreadFiles } from '../scrub/unread.js';
import type { Version } from './since.js';

/** A verdict, with the files, the separately licensed parts and the reviewer's decisions that it was reached on. */
export interface Judged {
  result: VerifyResult;
  version: Version;
  components: Component[];
  reviews: Reviews | undefined;
}

/**
 * The pack source or distribution at a path. Undefined if the path is a release, or a flag applies only to releases.
 */
export function sourceAt(path: string, options: VerifyOptions): PackLocation | undefined {
  const isPinned = options.sha256 ?? options.changeNote ?? options.signers ?? options.source ?? options.upstream;
  if (isPinned || kindOf(path) === 'file') return undefined;
  if (holdsRelease(path)) return undefined;
  return isDistribution(path) && !options.foreign ? locateSource(path) : findPack(path);
}

function holdsRelease(folder: string): boolean {
  return kindOf(join(folder, MANIFEST_PATH)) === 'file' || isInstalledProfile(folder);
}

/** Refuses a folder that is neither a source nor a release. `verify` does too, but its hint cannot offer a source. */
export function refusePlainFolder(path: string, { foreign }: VerifyOptions): void {
  if (foreign || kindOf(path) !== 'folder' || holdsRelease(path) || isPack(path) || isDistribution(path)) return;
  throw new PackError(
    'usage',
    `${path} is neither a pack's source nor a release`,
    `Give a source folder with its ${RECIPE_FILE}, the .tgz file that \`pack build\` wrote, or a folder with its ${MANIFEST_PATH}. To review a folder of skills as it is, add --foreign.`,
  );
}

/**
 * The folder that `build` writes to. If we are inside the source, that is the source's own dist/, which never ships.
 */
export function outputFolder({ root }: PackLocation): string {
  return resolve().startsWith(resolve(root) + sep) ? join(root, DEFAULT_OUTPUT) : DEFAULT_OUTPUT;
}

export interface ExaminedSource {
  source: Target;
  version: Version;
  reviewable: Reviewable & { components: Component[] };
}

/** Reads a source as it would be built, so that decisions made on the source also count for its archive. */
export async function examineSource(location: PackLocation, options: VerifyOptions): Promise<ExaminedSource> {
  const reviewerPolicy = options.policy === undefined ? undefined : readPolicy(options.policy);
  await step('reading the source');
  const source = await openPack(location, { privateFile: options.privateFile, scrubbing: true });

  await step('checking and scrubbing');
  const context = { reviewerPolicy, trustAuthorPolicy: options.acceptWaivers === true };
  const { version, findings } = await asShipped(source, source.readable ? runChecks(source, context) : []);
  const components = source.readable ? reviewLicenses(source, context).components : [];
  const reviewable = {
    findings: placedInSource(source, findings),
    components,
    facts: factsOf(source),
    withContent: true,
  };
  return { source, version, reviewable };
}

/** Gives a source the verdict that `verify` would give its archive. Unlike `build`, it continues after errors. */
export async function judgeSource(location: PackLocation, options: VerifyOptions): Promise<Judged> {
  const reviews = options.reviews === undefined ? undefined : readReviews(options.reviews);
  const { source, version, reviewable } = await examineSource(location, options);
  const { readable, record } = source;
  const { findings, components } = reviewable;
  const isPackable = readable && !findings.some(({ code }) => code === 'archive/long-name');
  const bytes = Buffer.concat(isPackable ? (await compressTree(source.name, version.tree)).pieces : []);
  const unread = unreadFiles(version.scans);
  const result: VerifyResult = {
    ...judgeWithReviews(version, reviewable, readable ? reviews : undefined, options),
    archive: {
      path: redactor().location(source.root),
      sha256: sha256(bytes),
      bytes: bytes.length,
      files: version.tree.files.length,
    },
    name: record?.name ?? null,
    version: record?.version ?? null,
    basis: [],
    restsOn: redactor().clear('the source as it is now; no archive was written'),
    ...thirdPartyFolders(record?.vendored ?? [], version.tree),
    notDecoded: unread.map(({ path }) => path),
    unread,
    behaviour: behaviourOf(source),
  };
  return { result, version, components, reviews };
}

/**
 * Adds the manifest and the waivers that would ship. As in an archive, those waivers do not count unless they are
 * accepted.
 */
async function asShipped(source: Target, checked: RawFinding[]): Promise<{ version: Version; findings: RawFinding[] }> {
  if (source.record === undefined) return { version: { ...source, scans: [] }, findings: source.findings };
  const own = await inspect(source, startScan(source.tree, source.context, source.waivers));
  const sealed = await addManifest(source, source.record, { ...own, findings: source.findings.concat(own.findings) });
  const { tree, waivers } = sealed;
  const scanOf = new Map(sealed.scans.map((scan) => [scan.path, scan]));
  const scans = tree.files.map(({ path }) => scanOf.get(path) as ScannedFile);
  const waiverOf = waiverLookup(source.waivers);
  const findings = [
    ...source.findings,
    ...checked,
    ...scans.flatMap((scan) => scan.findings),
    ...checkLimits(tree, source.record.limits),
    ...staleWaivers(source.waivers, sealed.findings),
  ];
  // A waived finding that depends on this machine, such as a match of the private list, would never reach a reviewer.
  const isLocal = (found: RawFinding): boolean => CATALOGUE[found.code].local === true && waiverOf(found) !== undefined;
  return {
    version: { ...source, tree, scans, waivers, waiversCount: false },
    findings: findings.filter((found) => !isLocal(found)),
  };
}
