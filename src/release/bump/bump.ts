import { join } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { isScalar, parseDocument } from '../../core/yaml-edit.js';
import { readBytes } from '../../host/files.js';
import { step } from '../../host/run.js';
import { applyChanges, type FileChange, undoInterrupted } from '../../host/writer/writer.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import { locateSource, type PackLocation, refuseSample } from '../../pack/locate.js';
import { openPack } from '../../pack/open/source.js';
import type { Target } from '../../pack/open/target.js';
import { type Previous, withPrevious } from '../earlier-releases.js';
import { listWorkspace, workspaceOutcome } from '../workspace.js';
import { LEVELS, type Level, type NextVersion, nextVersion, raised } from './next-version.js';

export interface BumpOptions extends CommonOptions {
  /** Which part of the version to raise. By default, the part that the changes since `previous` suggest. */
  level?: Level;
  /** The last release, a folder of releases, or a git remote. A pack that is unchanged since then keeps its version. */
  previous?: string;
  /** Shows the new version, and writes nothing. */
  dryRun?: boolean;
}

export interface BumpResult extends Outcome, Omit<NextVersion, 'status' | 'to'> {
  name: string;
  /** Null when the pack could not be read, or its version could not be raised. */
  status: NextVersion['status'] | null;
  /** The version before and after. Both are null when pack.yaml could not be read. */
  from: string | null;
  to: string | null;
  written: boolean;
}

export interface BumpAllResult extends Outcome {
  packs: (BumpResult & { folder: string })[];
}

interface Plan {
  folder: string;
  result: BumpResult;
  change?: FileChange;
}

/** Raises `version` in a pack's pack.yaml or distribution.yaml, and changes nothing else in that file. */
export async function bump(pack: string, options: BumpOptions = {}): Promise<BumpResult> {
  checkOptions(options);
  const location = locateSource(pack);
  refuseSample(location);
  return write(await withPrevious(options.previous, (previous) => plan(location, previous, options)), options);
}

/** Raises the version of every pack under `packs/` that changed. If any pack has an error, nothing is written. */
export async function bumpAll(options: BumpOptions = {}): Promise<BumpAllResult> {
  checkOptions(options);
  const workspace = listWorkspace(options);
  const plans: Plan[] = [];
  await withPrevious(options.previous, async (previous) => {
    for (const { folder } of workspace) plans.push(await plan(locateSource(folder), previous, options));
  });
  const outcome = workspaceOutcome(
    plans.map(({ folder, result }) => ({ ...result, folder })),
    options,
  );
  const packs: BumpAllResult['packs'] = [];
  for (const each of plans)
    packs.push({ ...(outcome.ok ? await write(each, options) : each.result), folder: each.folder });
  return { ...outcome, packs };
}

function checkOptions({ level, previous }: BumpOptions): void {
  if (level !== undefined && !LEVELS.includes(level))
    throw new PackError('usage', `"${level}" is not a level`, 'Give major, minor or patch.');
  if (level !== undefined || previous !== undefined) return;
  const hint = 'Give major, minor or patch, or give --previous the last release or the git remote that has it.';
  throw new PackError('usage', 'bump needs a level or --previous to choose the next version', hint);
}

async function write({ folder, result, change }: Plan, { dryRun }: BumpOptions): Promise<BumpResult> {
  if (change === undefined || dryRun || !result.ok) return result;
  await applyChanges(folder, [change]);
  return { ...result, written: true };
}

async function plan(location: PackLocation, previous: Previous | undefined, options: BumpOptions): Promise<Plan> {
  await step('reading the source');
  await undoInterrupted(location.root);
  const path = location.distribution ? DISTRIBUTION_PATH : RECIPE_FILE;
  const before = readBytes(join(location.root, path));
  const target = await openPack(location, {});
  const from = target.record?.version ?? null;
  const planned = (findings: readonly RawFinding[], next?: NextVersion): Plan => {
    const outcome = conclude(findings, { strict: options.strict, locate: target.locate });
    const versions = { ...next, status: next?.status ?? null, from, to: next?.to ?? from };
    return { folder: location.root, result: { ...outcome, name: target.name, ...versions, written: false } };
  };
  // Stop at errors in reading the source: a skill that could not be read would look as if it had been removed.
  const faults = conclude(target.findings, target).ok ? [] : target.findings.filter((found) => hasErrors([found]));
  if (from === null || (previous && faults.length > 0)) return planned(faults);

  const source = async (chosen: string[]): Promise<Target> =>
    chosen.length === 0 ? target : openPack(location, { with: chosen, ignoreUnknownChoices: true });
  const next: NextVersion = previous
    ? await previous(target.name, (releases) => nextVersion(source, from, releases, options.level))
    : { status: 'raised', to: raised(from, options.level as Level), level: options.level };
  const line = target.recipeLine?.(['version']);
  if (next.to === undefined) return planned([finding('release/version-form', path, { line })]);
  if (next.status === 'behind') {
    const message = `the source is at ${from}, but ${next.previous} is released already`;
    return planned([finding('release/source-behind', path, { line, message })], next);
  }
  if (next.status !== 'raised') return planned([], next);
  return { ...planned([], next), change: { path, before, after: withVersion(before, path, from, next.to) } };
}

/** Only the digits change, so quotes, a leading "v", comments, the BOM and line endings all stay. */
function withVersion(bytes: Buffer, path: string, from: string, to: string): Buffer {
  const text = bytes.toString();
  const value = parseDocument(text).get('version', true);
  const [start = 0, end = 0] = (isScalar(value) && value.range) || [];
  if (text.slice(start, end).includes(from) && Buffer.from(text).equals(bytes))
    return Buffer.from(text.slice(0, start) + text.slice(start, end).replace(from, to) + text.slice(end));
  const hint = `Save the file as UTF-8 with the line \`version: ${from}\`, or write ${to} there by hand.`;
  throw new PackError('invalid-input', `the version could not be found in the text of ${path}`, hint);
}
