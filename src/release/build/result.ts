import { dirname } from 'node:path';
import type { RawFinding } from '../../core/finding.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { PackRecord } from '../../core/record.js';
import { skillFiles } from '../../core/skills.js';
import type { LeftOut } from '../../core/subject.js';
import type { FileTree } from '../../core/tree.js';
import { behaviourOf } from '../../hermes/behaviour/behaviour.js';
import type { Behaviour } from '../../hermes/behaviour/fact.js';
import { kindOf, realLocation } from '../../host/files.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import { type JudgeOptions, judge } from '../../pack/checks.js';
import { isDistribution } from '../../pack/locate.js';
import type { Target } from '../../pack/open/target.js';
import type { SealedPack } from '../../pack/seal.js';
import { redactor } from '../../scrub/redactor.js';
import type { UnreadFile } from '../../scrub/unread.js';
import type { PreviousComparison, ReleaseStatus } from './previous.js';

export interface BuildOptions extends CommonOptions {
  /** The output folder; `dist` by default. */
  out?: string;
  /** The optional vendored references to include. */
  with?: string[];
  /** The last release, a folder of releases or a git remote, to compare with. */
  previous?: string;
  /** An SSH key to sign the archive with. */
  sign?: string;
  /** The path of the private list, if it is not in one of the usual places. */
  privateFile?: string;
  /** Selects and checks the files, and writes nothing. */
  dryRun?: boolean;
}

export interface ArchiveSummary {
  path: string;
  sha256: string;
  bytes: number;
  files: number;
}

export interface BuildResult extends Outcome {
  name: string;
  /** Null when pack.yaml could not be read. */
  version: string | null;
  /** The pack is a sample that ships with the tool. */
  sample: boolean;
  /** Null after a failure or a dry run. */
  archive: ArchiveSummary | null;
  changeNote: string | null;
  included: string[];
  leftOut: LeftOut[];
  skills: number;
  thirdParty: { path: string; license: string | null }[];
  privateListUsed: boolean;
  /** Files with parts that the scrub cannot read, such as pixels. */
  unread: UnreadFile[];
  /** What the pack will do once it is installed, as far as its files show. */
  behaviour: Behaviour[];
  /** How the pack compares with its last release. Present only if the `previous` option was given. */
  status?: ReleaseStatus;
  /** The path of the signature, if one was written. */
  signature?: string;
  /** If the build overwrote an archive with different bytes, the sha256 of that archive. */
  replaced?: string;
  /**
   * After a failure, the path of an archive of this version that an earlier build left in the output folder. Absent if
   * the `previous` option names that archive or its folder.
   */
  olderArchive?: string;
}

/** The build's result so far: the draft's own findings, plus those of the `later` steps. */
export function verdictOn(draft: Draft, later: readonly RawFinding[], options: BuildOptions): BuildResult {
  const { target, tree, findings, path, previous } = draft;
  const result = resultOf(target, tree, findings.concat(later), options);
  const isLeftOver = !result.ok && kindOf(path) === 'file' && !isGivenAsPrevious(path, options);
  const olderArchive = isLeftOver ? redactor().location(path) : undefined;
  return { ...result, unread: draft.unread, status: previous?.status, olderArchive };
}

/** An archive that `--previous` names, by itself or by its folder, is a release and not a leftover. */
function isGivenAsPrevious(path: string, { previous }: BuildOptions): boolean {
  return previous !== undefined && [path, dirname(path)].some((own) => realLocation(own) === realLocation(previous));
}

/** A Hermes distribution has no pack.yaml, so a finding about pack.yaml is moved to its distribution.yaml. */
export function placedInSource({ root }: Target, findings: readonly RawFinding[]): RawFinding[] {
  const isImplied = ({ path }: RawFinding): boolean => path === RECIPE_FILE && isDistribution(root);
  return findings.map((found) => (isImplied(found) ? { ...found, path: DISTRIBUTION_PATH } : found));
}

export function resultOf(
  target: Target,
  tree: FileTree,
  findings: RawFinding[],
  { strict, onJudge }: JudgeOptions,
): BuildResult {
  const { record } = target;
  const outcome = judge(target, placedInSource(target, findings), { strict, onJudge });
  return {
    ...outcome,
    name: target.name,
    version: record?.version ?? null,
    sample: target.source?.sample ?? false,
    archive: null,
    changeNote: null,
    included: tree.files.map(({ path }) => path),
    leftOut: [...(target.source ?? target).leftOut],
    skills: skillFiles(target).length,
    thirdParty: record?.vendored.map(({ path, license }) => ({ path, license: license ?? null })) ?? [],
    privateListUsed: target.privateListUsed,
    unread: [],
    behaviour: behaviourOf(target),
  };
}

/** A pack that has been checked in memory; nothing is written yet. */
export interface Draft extends SealedPack {
  target: Target;
  record: PackRecord;
  /** Where its archive would go. */
  path: string;
  previous: PreviousComparison | undefined;
}
