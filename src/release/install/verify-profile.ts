import { basename, dirname, join, resolve } from 'node:path';
import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import { lineage } from '../../core/paths.js';
import { MANIFEST_PATH, type ManifestFile } from '../../core/record.js';
import { FileTree, textFile } from '../../core/tree.js';
import { hermesRoot } from '../../host/environment.js';
import { kindOf, readIfPresent, realLocation } from '../../host/files.js';
import { KEEPS_MODES } from '../../host/read-folder.js';
import { readNamed } from '../../host/read-named.js';
import { undoInterrupted } from '../../host/writer/writer.js';
import { DISTRIBUTION_PATH, distributionFile } from '../../pack/assemble/distribution.js';
import { SIGNATURE_PATH } from '../../pack/branch-files.js';
import { type ArchiveTarget, openArchive, releaseTarget } from '../../pack/open/archive.js';
import { type ReleaseOptions, repacked } from '../../pack/open/release.js';
import { loadHygiene } from '../../pack/open/target.js';
import { redactor } from '../../scrub/redactor.js';
import type { Signer } from '../signature.js';
import { type Listing, listingOf, manifestEntry, readPresent } from '../unpack/upgrade-plan.js';
import { describeBasis, type ProfileDrift, type VerifyOptions, type VerifyResult } from '../verify/result.js';
import { listAdditions } from './additions.js';
import { changedSettings } from './merge-config.js';
import { changedJobs } from './merge-jobs.js';
import { withdrawalWarnings } from './origin.js';
import { CONFIG_PATH, configOf, copiedFiles, isCopied, JOBS_PATH, manifestIn } from './payload.js';
import { type InstallRecord, keptArchive, RECORD_PATH, readRecord } from './record.js';
import { ENV_EXAMPLE_PATH } from './variables.js';

/** A profile's release, which is what gets checked, and how the profile differs from it. */
export interface InstalledProfile {
  archive: ArchiveTarget;
  /** The signing key that the profile remembers. */
  signer?: Signer | undefined;
  drift: ProfileDrift;
  findings: RawFinding[];
}

/**
 * Whether a folder is an installed profile. Its location counts as well as its files. Otherwise a download could pose
 * as a profile, and its extra files would be taken for the operator's and go unchecked.
 */
export function isInstalledProfile(path: string): boolean {
  const has = (name: string): boolean => kindOf(join(path, name)) !== 'missing';
  if (kindOf(path) !== 'folder' || !(has(RECORD_PATH) || has(MANIFEST_PATH))) return false;
  const parents = [resolve(path), realLocation(path)].map((place) => dirname(place));
  if (parents.some((parent) => realLocation(parent) === realLocation(join(hermesRoot(), 'profiles')))) return true;
  return parents.some((parent) => basename(parent) === 'profiles') && [RECORD_PATH, 'sessions', '.env'].some(has);
}

/**
 * Opens the release that a profile has, and compares the profile with it. Only the release is scrubbed. A file that the
 * operator wrote or edited may hold their secrets, so it is only listed by name.
 */
export async function openProfile(path: string, options: ReleaseOptions): Promise<InstalledProfile> {
  const root = resolve(path);
  await undoInterrupted(root);
  const record = readRecord(root);
  return record ? withKeptArchive(root, record, options) : withManifestAlone(root, options);
}

/** The fields of a job that say what runs. The others say when it runs and where its output goes. */
const WHAT_RUNS = ['prompt', 'script', 'skills'];
const STARTS_A_PROGRAM = /^(?:hooks(?:\.|$)|mcp_servers\..+\.(?:command|args|url)$)/;

async function withKeptArchive(
  root: string,
  record: InstallRecord,
  options: ReleaseOptions,
): Promise<InstalledProfile> {
  const kept = join(root, keptArchive(record.current));
  const archive = kindOf(kept) === 'file' ? await openArchive(kept, options) : undefined;
  if (!archive?.readable || sha256(archive.bytes) !== record.current.sha256)
    throw new PackError('invalid-input', `${kept} is not the archive that was installed`, 'Install the release again.');
  const expected = copiedFiles(archive).files.filter(({ path }) => path !== ENV_EXAMPLE_PATH);
  const present = readPresent(root, new Set(expected.map(({ path }) => path))).files;
  const drift = compareFiles(root, expected.map(manifestEntry), present, (file, there) => file.sha256 === there.sha256);
  const jobs = changedJobs(root, archive.tree.get(JOBS_PATH)?.bytes);
  const keys = changedSettings(root, configOf(archive.tree)?.bytes, record.configVersion);
  const settings = [
    ...keys.map((key) => `${CONFIG_PATH}: ${key}`),
    ...jobs.map(({ name, action, fields }) => {
      const what = { add: 'added', remove: 'removed', update: fields.join(', ') }[action];
      return `${JOBS_PATH}: ${name} (${what})`;
    }),
  ];
  const findings = jobs.flatMap(({ name, fields }) =>
    fields
      .filter((field) => WHAT_RUNS.includes(field))
      .map((field) =>
        finding('install/changed-job', JOBS_PATH, {
          message: `job "${name}" differs from the release in its ${field}`,
        }),
      ),
  );
  for (const key of keys.filter((each) => STARTS_A_PROGRAM.test(each)))
    findings.push(finding('install/changed-setting', CONFIG_PATH, { message: `${key} differs from the release` }));
  findings.push(...withdrawalWarnings(record.origin, record.current.version));
  return { archive, signer: record.origin?.signer, drift: { ...drift, settings }, findings };
}

/** A profile that Hermes imported or installed. Its release is put together from the files that are intact. */
async function withManifestAlone(root: string, { privateFile }: ReleaseOptions): Promise<InstalledProfile> {
  const manifest = manifestIn(root);
  if (!manifest)
    throw new PackError('invalid-input', `${join(root, MANIFEST_PATH)} is not a manifest that can be read`);
  const listed = manifest.files.map((file) => ({ ...file, executable: file.mode === '755' }));
  const found = readInstalled(root, [MANIFEST_PATH, ENV_EXAMPLE_PATH, ...listed.map(({ path }) => path)]);
  const moved = found.get('.env.template') ?? found.get(ENV_EXAMPLE_PATH);
  const present = found.with([
    ...(moved ? [{ ...moved, path: '.env.template' }] : []),
    textFile(DISTRIBUTION_PATH, distributionFile(manifest)),
  ]);
  const intact = listed.flatMap(({ path, sha256: hash, executable }) => {
    const file = present.get(path);
    return file && (path === DISTRIBUTION_PATH || sha256(file.bytes) === hash) ? { ...file, executable } : [];
  });
  const intactPaths = new Set(intact.map(({ path }) => path));
  const copied = listed.filter(({ path }) => isCopied(path));
  const drift = compareFiles(root, copied, listingOf(present.files.map(manifestEntry)), ({ path }) =>
    intactPaths.has(path),
  );
  const notCompared = listed
    .filter(({ path, sha256: hash }) =>
      path === DISTRIBUTION_PATH
        ? sha256(found.get(path)?.bytes ?? '') !== hash
        : !isCopied(path) && !intactPaths.has(path),
    )
    .map(({ path }) => path);

  const contents = { files: [...intact, found.get(MANIFEST_PATH) ?? []].flat(), unread: [] };
  const archive = await repacked(releaseTarget(root, manifest.name, contents, await loadHygiene({ privateFile })));
  const signature = readIfPresent(join(root, SIGNATURE_PATH));
  const narrowed = { ...manifest, files: intact.map(manifestEntry) };
  return { archive: { ...archive, manifest: narrowed, signature }, drift: { ...drift, notCompared }, findings: [] };
}

function readInstalled(root: string, paths: readonly string[]): FileTree {
  const { files, refusal } = readNamed(root, paths, { modes: true });
  if (refusal) throw new PackError('invalid-input', `${root} cannot be compared with the release: ${refusal.message}`);
  return new FileTree(files);
}

function compareFiles(
  root: string,
  expected: readonly ManifestFile[],
  present: Listing,
  hasContent: (file: ManifestFile, there: ManifestFile) => boolean,
): ProfileDrift {
  const isChanged = (file: ManifestFile): boolean => {
    const there = present.get(file.path);
    return there !== undefined && (!hasContent(file, there) || (KEEPS_MODES && there.mode !== file.mode));
  };
  const paths = (files: readonly ManifestFile[]): string[] => files.map(({ path }) => path);
  return {
    path: redactor().location(root),
    changed: paths(expected.filter(isChanged)),
    missing: paths(expected.filter(({ path }) => !present.get(path))),
    added: listAdditions(root, new Set([MANIFEST_PATH, ...paths(expected)])),
    settings: [],
    notCompared: [],
  };
}

/**
 * Adds a profile's differences to its release's result. A pin or a signature covers only the release, so if a file was
 * edited or removed, the result no longer claims to be checked against it.
 */
export function withDrift(release: VerifyResult, installed: InstalledProfile, options: VerifyOptions): VerifyResult {
  const { drift } = installed;
  const added = new Set(drift.added);
  const missing = (path: string): RawFinding => {
    const obstacle = lineage(path).find((part) => added.has(part));
    const detail = obstacle ? { message: `it was not compared: ${obstacle} is a link or file of yours` } : {};
    return finding('install/missing-file', path, detail);
  };
  const drifted = [
    ...drift.changed.map((path) => finding('install/changed-file', path)),
    ...drift.missing.map(missing),
  ];
  const { sha256: pin, changeNote, signers, source, reviews } = options;
  const asksForProof = [pin, changeNote, signers, source, reviews].some((option) => option !== undefined);
  const uncovered = drift.notCompared
    .filter((path) => asksForProof && [CONFIG_PATH, JOBS_PATH].includes(path))
    .map((path) => finding('install/not-compared', path));
  const result = {
    ...withFindings(release, [...drifted, ...uncovered, ...installed.findings], options),
    profile: drift,
  };
  if (drifted.length === 0) return result;
  return { ...result, basis: [], signer: undefined, restsOn: describeBasis([], undefined, []) };
}
