import { basename } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { Code } from '../../core/finding.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import { baseName } from '../../core/paths.js';
import { MANIFEST_PATH, type Manifest } from '../../core/record.js';
import { archiveName, companionsOf } from '../../core/release-names.js';
import { textOf } from '../../core/text.js';
import { FileTree, textFile } from '../../core/tree.js';
import { currentTime } from '../../host/environment.js';
import { readIfPresent } from '../../host/files.js';
import { step } from '../../host/run.js';
import { isSignature, withBranchFiles } from '../../pack/branch-files.js';
import { compressTree } from '../../pack/compress.js';
import { redactor } from '../../scrub/redactor.js';
import { scanTree } from '../../scrub/scan-tree.js';
import { runGit, ScratchRepository } from '../../vendor/fetch/git-repository.js';
import { publicAddress } from '../../vendor/sources.js';
import { compareVersions } from '../build/previous.js';
import { isSignatureOf } from '../signature.js';
import type { VerifyOptions, VerifyResult } from '../verify/result.js';
import { type Verification, verifyRelease } from '../verify/verify.js';
import { addressOf, convertedFiles, type PublishedRelease, push, releaseAt, writeCommit } from './remote.js';

export interface PublishOptions extends VerifyOptions {
  /** A git URL, a repository on disk, or the name of a remote. */
  to: string;
  /** By default the remote's own default branch. */
  branch?: string;
  /** Checks everything, and pushes nothing. */
  dryRun?: boolean;
}

export interface Published {
  status: 'published' | 'unchanged' | 'dry-run';
  /** Without its login or token. */
  remote: string;
  branch: string;
  tag: string;
  commit: string;
  /** The signature is in the commit, so a clone can be verified with `--signers`. */
  signed: boolean;
}

export interface PublishResult extends VerifyResult {
  /** Null when the release was refused. */
  published: Published | null;
}

interface Release {
  manifest: Manifest;
  tree: FileTree;
  message: string;
  signature: Buffer | undefined;
}

type Delivery = Omit<Published, 'remote'> | RawFinding[];

/** Verifies an archive, commits its files as the root of a git branch, tags the version and pushes both. */
export async function publish(path: string, options: PublishOptions): Promise<PublishResult> {
  if (!options.to) throw new PackError('usage', 'name the repository with --to');
  const address = await addressOf(options.to);
  const verification = await verifyRelease(path, options);
  const { result, archive } = verification;
  const refused = (findings: RawFinding[]): PublishResult => ({
    ...withFindings(result, findings, options),
    published: null,
  });
  if (!result.ok) return refused([]);
  if (!archive.manifest) return refused([finding('manifest/missing', MANIFEST_PATH)]);

  const { release, findings } = await gatherRelease(verification, archive.manifest, options);
  const checked = refused(findings);
  if (!checked.ok) return checked;
  await step('reading the remote');
  const delivery = await ScratchRepository.use(address, (repository) => deliver(repository, release, options));
  if (Array.isArray(delivery)) return refused([...findings, ...delivery]);
  const message = 'the version was published without a signature, and a published commit is never changed';
  const unsigned = release.signature && !delivery.signed;
  const late = unsigned ? [finding('publish/signature-left', '', { message, hint: 'Sign the next version.' })] : [];
  return {
    ...withFindings(checked, late, options),
    published: { ...delivery, remote: redactor().location(publicAddress(address)) },
  };
}

async function gatherRelease(
  { archive, inspection, result }: Verification,
  manifest: Manifest,
  options: PublishOptions,
): Promise<{ release: Release; findings: RawFinding[] }> {
  const { tree } = archive;
  const beside = companionsOf(archive.root);
  const notePath = options.changeNote ?? beside.changeNote;
  const note = textOf(readIfPresent(notePath) ?? Buffer.alloc(0));
  const pins = `${manifest.name} ${manifest.version}\n\n${archiveName(manifest)} sha256 ${result.archive.sha256}\n`;
  const message = note.trim() === '' ? pins : note;
  // The note may have been edited since the build. A value that verify let pass in the files passes here.
  const passed = new Set(inspection.findings.map(({ digest }) => digest));
  const scans = await scanTree(new FileTree([textFile(basename(notePath), message)]), archive.context);
  const leaks = scans.flatMap(({ findings }) => findings).filter(({ digest }) => !passed.has(digest));

  const signature = archive.signature ?? readIfPresent(beside.signature);
  // One that an earlier build left would make every clone fail its check, for good.
  if (signature && isSignature(signature) && !(await isSignatureOf(archive.bytes, signature)))
    leaks.push(finding('signature/invalid', '', { hint: 'Build again with --sign, or remove the .sig file.' }));
  const canTravel =
    signature === undefined ||
    (isSignature(signature) && (await compressTree(manifest.name, tree)).sha256 === result.archive.sha256);
  const findings = canTravel ? leaks : [...leaks, finding('publish/signature-left', '')];
  return { release: { manifest, tree, message, signature: canTravel ? signature : undefined }, findings };
}

async function deliver(repository: ScratchRepository, release: Release, options: PublishOptions): Promise<Delivery> {
  const { manifest, tree, message, signature } = release;
  const refs = await repository.listRefs();
  const branch = options.branch ?? (await repository.defaultBranch());
  const tag = `v${manifest.version}`;
  const [branchRef, tagRef] = [await refName('heads', branch), await refName('tags', tag)];
  await repository.create(refs.values().next().value ?? '');
  const [tip, tagged] = [refs.get(branchRef), refs.get(tagRef)];
  const atTip = tip === undefined ? undefined : await releaseAt(repository, tip);
  const atTag = tagged === tip ? atTip : tagged === undefined ? undefined : await releaseAt(repository, tagged);

  const isThis = (other: PublishedRelease | undefined): boolean =>
    other !== undefined && tree.get(MANIFEST_PATH)?.bytes.equals(other.manifestBytes) === true;
  const order = atTip ? compareVersions(manifest.version, atTip.manifest.version) : 1;
  const refusal = (code: Code, text: string): RawFinding[] => [finding(code, '', { message: text })];
  if (tip && atTip?.manifest.name !== manifest.name)
    return refusal(
      'publish/foreign-branch',
      `the branch ${branch} holds something other than a release of ${manifest.name}`,
    );
  if ((tagged && !isThis(atTag)) || (order === 0 && !isThis(atTip)))
    return refusal('manifest/version-reused', `version ${manifest.version} is published already, with other content`);
  if (tagged && order <= 0) return { status: 'unchanged', branch, tag, commit: tagged, signed: atTag?.signed === true };
  if (order < 0)
    return refusal('publish/older-version', `the branch ${branch} is at ${atTip?.manifest.version} already`);

  const files = withBranchFiles(tree.files, signature);
  const draft = { files, message, authors: manifest.authors, time: currentTime(), parent: tip };
  const commit = order === 0 ? (tip as string) : await writeCommit(repository, draft);
  const paths = files.map(({ path }) => path);
  const hasAttributes = tree.files.some(({ path }) => baseName(path) === '.gitattributes');
  const converted = hasAttributes ? await convertedFiles(repository, commit, paths) : [];
  if (converted.length > 0) return converted.map((path) => finding('publish/converted-file', path));

  await step('pushing');
  const refspecs = [branchRef, ...(tagged ? [] : [tagRef])].map((ref) => `${commit}:${ref}`);
  await push(repository, refspecs, options.dryRun === true);
  const signed = order === 0 ? atTip?.signed === true : signature !== undefined;
  return { status: options.dryRun ? 'dry-run' : 'published', branch, tag, commit, signed };
}

async function refName(kind: 'heads' | 'tags', name: string): Promise<string> {
  const ref = `refs/${kind}/${name}`;
  if ((await runGit(['check-ref-format', ref])).status === 0) return ref;
  throw new PackError('usage', `git does not allow "${name}" as the name of a ${kind === 'tags' ? 'tag' : 'branch'}`);
}
