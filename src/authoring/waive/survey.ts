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
  /** The private list, where it is not in a usual place. */
  privateFile?: string;
  /** The optional vendored references to include. */
  with?: string[];
  /** Takes the questions of `scrub --staged`. */
  staged?: boolean;
}

/** What `waive` was pointed at. */
export interface Site {
  typed: string;
  /** The folder that its paths are given from. */
  root: string;
  pack?: PackLocation;
}

/** A target with all its findings, the waived ones included. A workspace has one for itself and one for each pack. */
export interface Judged {
  target: Target;
  /** Its folder in the site; empty for the site itself. */
  within: string;
  findings: RawFinding[];
}

export function locateSite(typed: string): Site {
  const kind = kindOf(typed);
  if (isGitUrl(urlIfBare(typed)))
    throw new PackError('usage', 'a git URL cannot be answered for', 'Clone it, then answer in the clone.');
  if (kind === 'other' || (kind === 'file' && isArchiveFile(typed)))
    throw new PackError('usage', 'an archive cannot be answered for', 'Answer in its source, then build again.');
  if (kind === 'file' && basename(typed) !== RECIPE_FILE) return { typed, root: commonFolder([typed]) };
  if (kind === 'folder' && !findPack(typed)) return { typed, root: typed };
  const pack = locatePack(typed);
  return { typed, root: pack.root, pack };
}

/** Runs the very commands that ask questions about the site, so that each question has the id that they show. */
export function survey({ typed, root, pack }: Site, options: SurveyOptions): Promise<Judged[]> {
  return judgedBy(options.staged ? undefined : root, options, async (watched) => {
    if (options.staged) return scrub(pack?.root ?? typed, { ...watched, staged: true });
    // Of a pack too, since a build does not read the files of its repository that do not ship.
    await scrub(typed, watched);
    if (!pack) {
      await licenses(typed, { ...watched, inventory: false });
      await check(typed, watched);
    }
    return (pack || isDistribution(typed)) && build(typed, { ...watched, dryRun: true });
  });
}

/** Collects what some operations judge. Without a `root`, the first target's is taken. */
export async function judgedBy(
  root: string | undefined,
  { privateFile, with: chosen }: SurveyOptions,
  run: (options: JudgeOptions & SurveyOptions) => Promise<unknown>,
): Promise<Judged[]> {
  const seen: Omit<Judged, 'within'>[] = [];
  await run({
    privateFile,
    with: chosen,
    onJudge: (target, findings) => seen.push({ target, findings: [...findings] }),
  });
  return [...groupBy(seen, ({ target }) => `${target.kind} ${resolve(target.root)}`).values()].map((same) => {
    const { target } = same[0] as Judged;
    const within = pathFrom(root ?? seen[0]?.target.root ?? '.', target.root);
    return { target, within, findings: distinct(same.flatMap(({ findings }) => findings)) };
  });
}
