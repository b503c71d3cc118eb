import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { lineage } from '../../core/paths.js';
import type { PackFile } from '../../core/tree.js';
import { waiverLookup } from '../../core/waivers.js';
import { type CheckOptions, type CheckResult, check } from '../../hermes/operations/check.js';
import type { OutsideFolders } from '../../host/writer/places.js';
import { applyChanges, type FileChange } from '../../host/writer/writer.js';
import { runChecks } from '../../pack/checks.js';
import { layoutPath } from '../../pack/layout.js';
import { refuseSample } from '../../pack/locate.js';
import { type Input, openEach } from '../../pack/open/open.js';
import type { Target } from '../../pack/open/target.js';
import { memberFolders, openMembers } from '../../pack/open/workspace.js';
import { type ShownChange, showChanges } from '../changes-view.js';
import { editableFiles, editableSharedSkills } from '../fix/editable-files.js';
import { repaired } from './repairs.js';
import { skillDirRepair } from './skill-dir.js';

export interface CheckFixOptions extends CheckOptions {
  /** Shows the changes and writes nothing. */
  dryRun?: boolean;
}

/** The result of `check --fix`. Its findings are those that remain after the repairs. */
export interface CheckFixResult extends CheckResult {
  changes: ShownChange[];
  written: boolean;
  /** The folder where copies of the original files were saved. */
  originals: string | null;
}

/** One repair can reveal another fault. For example, the type of a value is only checked once the YAML parses. */
const ROUNDS = 3;

/**
 * `pack check --fix`: repairs the faults that have exactly one correct fix. It first saves a copy of each original file
 * in a folder outside the source.
 */
export async function checkFix(input: Input, options: CheckFixOptions = {}): Promise<CheckFixResult> {
  const changes: FileChange[] = [];
  const originals: (string | null)[] = [];
  for await (const { target } of openEach(input, { with: options.with, whole: true })) {
    if (target.remote || target.kind === 'archive')
      throw new PackError('usage', 'only files on disk can be repaired', 'Repair the source, then build again.');
    if (!options.dryRun) refuseSample(target.source);
    const plan = await planWithMembers(target, options);
    changes.push(...plan);
    if (!options.dryRun) originals.push(await applyChanges(target.root, plan, editableSharedSkills(target)));
  }
  return {
    ...(await check(input, options)),
    changes: showChanges(changes),
    written: changes.length > 0 && !options.dryRun,
    originals: originals.filter(Boolean).join(', ') || null,
  };
}

/** Plans the repairs for the target. In a workspace, each pack is opened and repaired as a pack of its own. */
async function planWithMembers(target: Target, options: CheckOptions): Promise<FileChange[]> {
  const folders = new Set(memberFolders(target));
  const members = await openMembers(target, [...folders], { with: options.with });
  return [
    ...planRepairs(target, editableSharedSkills(target)).filter(
      ({ path }) => !lineage(path).some((part) => folders.has(part)),
    ),
    ...members.flatMap(({ folder, target: member }) =>
      planRepairs(member).map((change) => ({ ...change, path: `${folder}/${change.path}` })),
    ),
  ];
}

/** Repairs the files in memory, checking them again after each round, and returns the changes to write. */
function planRepairs(target: Target, shared?: OutsideFolders): FileChange[] {
  if (!target.readable) return [];
  const shippedAs = (path: string): string => (target.source ? layoutPath(path) : path);
  const files = new Map(editableFiles(target, shared).map((file) => [shippedAs(file.path), file]));
  const edited = new Map<string, PackFile>();
  const edit = (path: string, repair: (bytes: Buffer) => Buffer): boolean => {
    const file = edited.get(path) ?? files.get(path);
    const bytes = file && repair(file.bytes);
    if (!file || !bytes || bytes.equals(file.bytes)) return false;
    edited.set(path, { ...file, path, bytes });
    return true;
  };
  for (let round = 0, changed = true; changed && round < ROUNDS; round++) {
    const current = { ...target, tree: target.tree.with(edited.values()) };
    const withSkillDir = skillDirRepair(current);
    changed = [...groupBy(openFindings(current), ({ path }) => path)]
      .map(([path, own]) => edit(path, (bytes) => repaired(withSkillDir(path, bytes, own), own)))
      .includes(true);
  }
  return [...edited].map(([shipped, { bytes: after }]) => {
    const { path, bytes: before } = files.get(shipped) as PackFile;
    return { path, before, after, keepOriginal: true };
  });
}

function openFindings(target: Target): RawFinding[] {
  const waiverOf = waiverLookup(target.waivers);
  return runChecks(target, { trustAuthorPolicy: true }, ['hermes']).filter((found) => !waiverOf(found));
}
