import { basename, resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { type CommonOptions, distinct } from '../../core/outcome.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { check } from '../../hermes/operations/check.js';
import { kindOf } from '../../host/files.js';
import { licenses } from '../../license/operations/licenses.js';
import type { JudgeOptions } from '../../pack/checks.js';
import { findPack, isDistribution, locatePack, type PackLocation } from '../../pack/locate.js';
import { isArchiveFile } from '../../pack/open/archive.js';
import { commonFolder, pathFrom } from '../../pack/open/places.js';
import type { Target } from '../../pack/open/target.js';
import { isGitUrl, urlIfBare } from '../../pack/remote/address.js';
import { build } from '../../release/build/build.js';
import { scrub } from '../../scrub/operations/scrub.js';

export interface SurveyOptions extends CommonOptions {
  /** The path of the private list, if it is not in one of the usual places. */
  privateFile?: string;
  /** The optional vendored references to include. */
  with?: string[];
  /** Use the questions that `scrub --staged` asks. */
  staged?: boolean;
}

/** The pack, folder or file that `waive` was run on. */
export interface WaiveScope {
  typed: string;
  /** The folder that the paths of findings are relative to. */
  root: string;
  pack?: PackLocation;
}

/**
 * A scanned target with all its findings, including waived ones. A workspace has one for itself and one for each pack.
 */
export interface ScannedPart {
  target: Target;
  /** The target's folder, relative to the scope's root. Empty for the root itself. */
  within: string;
  findings: RawFinding[];
}

/** Works out what the typed target is. It refuses an archive or a git URL, where no answer could be saved. */
export function locateScope(typed: string): WaiveScope {
  const kind = kindOf(typed);
  if (isGitUrl(urlIfBare(typed)))
    throw new PackError('usage', 'answers cannot be saved in a git URL', 'Clone it, then answer in the clone.');
  if (kind === 'other' || (kind === 'file' && isArchiveFile(typed)))
    throw new PackError('usage', 'answers cannot be saved in an archive', 'Answer in its source, then build again.');
  if (kind === 'file' && basename(typed) !== RECIPE_FILE) return { typed, root: commonFolder([typed]) };
  if (kind === 'folder' && !findPack(typed)) return { typed, root: typed };
  const pack = locatePack(typed);
  return { typed, root: pack.root, pack };
}

/**
 * Collects the findings by running the same operations as the commands that ask questions, so that each question has
 * the id that those commands print.
 */
export function survey({ typed, root, pack }: WaiveScope, options: SurveyOptions): Promise<ScannedPart[]> {
  return collectFindings(options.staged ? undefined : root, options, async (observed) => {
    if (options.staged) return scrub(pack?.root ?? typed, { ...observed, staged: true });
    // A pack is scrubbed as well as built, because a build does not read the files in its repository that do not ship.
    await scrub(typed, observed);
    if (!pack) {
      await licenses(typed, { ...observed, inventory: false });
      await check(typed, observed);
    }
    return (pack || isDistribution(typed)) && build(typed, { ...observed, dryRun: true });
  });
}

/**
 * Runs some operations and collects the findings of each target that they check. Folders are given relative to `root`,
 * or to the first target if there is no `root`.
 */
export async function collectFindings(
  root: string | undefined,
  { privateFile, with: chosen }: SurveyOptions,
  run: (options: JudgeOptions & SurveyOptions) => Promise<unknown>,
): Promise<ScannedPart[]> {
  const seen: Omit<ScannedPart, 'within'>[] = [];
  await run({
    privateFile,
    with: chosen,
    onJudge: (target, findings) => seen.push({ target, findings: [...findings] }),
  });
  return [...groupBy(seen, ({ target }) => `${target.kind} ${resolve(target.root)}`).values()].map((same) => {
    const { target } = same[0] as ScannedPart;
    const within = pathFrom(root ?? seen[0]?.target.root ?? '.', target.root);
    return { target, within, findings: distinct(same.flatMap(({ findings }) => findings)) };
  });
}
