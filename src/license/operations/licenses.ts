import { join } from 'node:path';
import type { CheckContext } from '../../core/check.js';
import { areaOf } from '../../core/finding.js';
import { type CommonOptions, combine } from '../../core/outcome.js';
import { baseName, placed } from '../../core/paths.js';
import { companionsOf } from '../../core/release-names.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { judgeWithReviews } from '../../pack/approvals/judge.js';
import { type Reviews, readReviews } from '../../pack/approvals/reviews-file.js';
import { shortVerdict } from '../../pack/approvals/verdict.js';
import { runChecks } from '../../pack/checks.js';
import { isPack } from '../../pack/locate.js';
import { ARCHIVE_NAME, openArchive } from '../../pack/open/archive.js';
import { type Input, openEach, type Target } from '../../pack/open/open.js';
import { pathFrom } from '../../pack/open/places.js';
import { memberFolders, openMembers, without } from '../../pack/open/workspace.js';
import { isBuiltArchive } from '../../pack/outputs.js';
import { readPolicy } from '../../pack/recipe/recipe.js';
import { redactor } from '../../scrub/redactor.js';
import { type Component, type InputVerdict, type LicensesResult, licenseLabel } from '../component.js';
import { withInventory } from '../inventory.js';
import { reviewLicenses, withVerdicts } from '../licenses.check.js';

export interface LicensesOptions extends CommonOptions {
  /** A file with the reviewer's own policy. */
  policy?: string;
  /** A reviews file from `approve`. A licence or a finding that its decisions do not cover makes the result fail. */
  reviews?: string;
  /** The optional vendored references of a pack to include. */
  with?: string[];
  /** Trusts an archive's own waivers, and the licences that its own policy allows. */
  acceptWaivers?: boolean;
  /** False leaves out each component's `sha256` and `unlistedText`, which saves hashing every file. */
  inventory?: boolean;
}

type Reviewed = readonly [within: string | undefined, result: LicensesResult];

/**
 * Reports the licence and the provenance of each component. The input may be packs, archives, folders, files or git
 * URLs.
 */
export async function licenses(input: Input, options: LicensesOptions = {}): Promise<LicensesResult> {
  const policy = {
    reviewerPolicy: options.policy === undefined ? undefined : readPolicy(options.policy),
    reviews: options.reviews === undefined ? undefined : readReviews(options.reviews),
  };
  const parts: Reviewed[] = [];
  for await (const { within, target } of openEach(input, { with: options.with, whole: true }))
    parts.push([within, await reviewWithPacks(target, policy, options)]);
  const [first] = parts;
  if (first && first[0] === undefined) return first[1];
  return { ...joinResults(`a set of ${parts.length}`, parts), inputs: parts.map(verdictOn) };
}

function verdictOn([path = '.', result]: Reviewed): InputVerdict {
  return { path, ok: result.ok, ...shortVerdict(result), licenses: [...new Set(result.components.map(licenseLabel))] };
}

/**
 * Reviews a folder that may contain packs and releases. Each pack is judged by its own pack.yaml, each release as an
 * archive, and the remaining files as a plain folder.
 */
async function reviewWithPacks(target: Target, policy: Policy, options: LicensesOptions): Promise<LicensesResult> {
  const folders = memberFolders(target).filter((folder) => !target.remote && isPack(join(target.root, folder)));
  const releases = releasesIn(target);
  if (folders.length + releases.length === 0) return reviewTarget(target, policy, options);
  const packs = await openMembers(target, folders, { with: options.with });
  const shipped = packs.flatMap((pack) => pack.target.tree.files.flatMap(({ location }) => location ?? []));
  const taken = new Set([
    ...shipped.map((location) => pathFrom(target.root, location)),
    ...releases.flatMap(withCompanions),
  ]);
  const rest = without(target, (path) => taken.has(path) || isBuildInput(path));
  const parts = packs.map((pack): Reviewed => [pack.folder, reviewTarget(pack.target, policy, options)]);
  for (const path of releases)
    parts.push([path, reviewTarget(await openArchive(join(target.root, path)), policy, options)]);
  if (rest.tree.files.length > 0) parts.unshift([undefined, reviewTarget(rest, policy, options)]);
  return joinResults(target.name, parts);
}

/**
 * The archives to review separately. If the folder holds only archives, that is all of them. Otherwise it is those that
 * `build` wrote.
 */
function releasesIn({ kind, remote, tree }: Target): string[] {
  const archives = kind === 'folder' && !remote ? tree.files.filter(({ path }) => ARCHIVE_NAME.test(path)) : [];
  const ofArchives = new Set(archives.flatMap(({ path }) => withCompanions(path)));
  const hasOnlyThese = tree.files.every(({ path }) => ofArchives.has(path) || baseName(path).startsWith('.'));
  return archives.filter(({ bytes }) => hasOnlyThese || isBuiltArchive(bytes)).map(({ path }) => path);
}

function withCompanions(archive: string): string[] {
  return [archive, ...Object.values(companionsOf(archive))];
}

function isBuildInput(path: string): boolean {
  const kind = unwantedEntry(baseName(path), false, true);
  return kind === 'recipe' || kind === 'private-list';
}

function joinResults(name: string, parts: readonly Reviewed[]): LicensesResult {
  const components = parts.flatMap(([within = '', result]) =>
    result.components.map((component) => ({
      ...component,
      path: placed(within, component.path),
      kind: component.kind === 'root' && within !== '' ? 'folder' : component.kind,
      licenseFiles: component.licenseFiles.map((path) => placed(within, path)),
    })),
  );
  return { ...combine(parts), name, version: null, released: null, authors: [], components };
}

/** The reviewer's policy and decisions. */
interface Policy extends Pick<CheckContext, 'reviewerPolicy'> {
  reviews: Reviews | undefined;
}

function reviewTarget(target: Target, { reviewerPolicy, reviews }: Policy, options: LicensesOptions): LicensesResult {
  const context = { reviewerPolicy, trustAuthorPolicy: target.waiversCount || options.acceptWaivers === true };
  // Leaks are left to `pack scrub`.
  const faults = target.findings.filter(({ code }) => areaOf(code) !== 'scrub');
  const findings = faults.concat(target.readable ? runChecks(target, context, ['license']) : []);
  const components = target.readable ? reviewLicenses(target, context).components : [];
  const outcome = judgeWithReviews(target, { findings, components, facts: [] }, reviews, options);
  for (const component of components) keepIds(component);
  return {
    ...outcome,
    name: target.record?.name ?? target.name,
    version: target.record?.version ?? null,
    released: target.record?.released ?? null,
    authors: target.record?.authors ?? [],
    components: withVerdicts(
      options.inventory === false ? components : components.map((component) => withInventory(component, target)),
      outcome.findings.filter(({ code }) => areaOf(code) === 'license'),
    ),
  };
}

/** Stops licence ids from being masked in the output. A private list may name MIT the institute, for example. */
function keepIds({ license, declared, resembles }: Component): void {
  for (const id of [license, declared, resembles]) if (id && !id.includes('LicenseRef-')) redactor().clear(id);
}
