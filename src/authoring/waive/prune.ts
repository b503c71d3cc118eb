import { dirname, join, resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { placeText } from '../../core/finding.js';
import { baseName, folderOf } from '../../core/paths.js';
import { ANSWERS_FILE, RECIPE_FILE } from '../../core/recipe.js';
import { unwantedEntry } from '../../core/unwanted.js';
import { entryKey, isLocal, type Origin, usedOrigins } from '../../core/waivers.js';
import { hasAnswers } from '../../pack/answers/load.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import { runChecks } from '../../pack/checks.js';
import { isDistribution } from '../../pack/locate.js';
import { openFolder } from '../../pack/open/folder.js';
import { isInside } from '../../pack/open/places.js';
import { optionalNames } from '../../pack/open/source.js';
import { loadRecipe } from '../../pack/recipe/recipe.js';
import { build } from '../../release/build/build.js';
import { scrubTarget } from '../../scrub/operations/scrub.js';
import { isCommittedWith } from './entry-files.js';
import { collectFindings, type ScannedPart, type SurveyOptions, survey, type WaiveScope } from './survey.js';

/**
 * Finds the answers and waivers that match no finding of any command, with or without the optional references. Only
 * entries in the target's own files are returned.
 */
export async function staleEntries(scope: WaiveScope, { privateFile }: SurveyOptions): Promise<Origin[]> {
  const scans = scope.pack ? await packScans(scope.root, { privateFile }) : await folderScans(scope, { privateFile });
  // A distribution that cannot be built is judged as a plain folder. It generates no files, so no answer can be
  // needed for one.
  const unbuilt = scans.filter(
    ({ target }) => target.kind === 'pack' && !target.readable && isDistribution(target.root),
  );
  const answerFilesOfUnbuilt = new Set<string | undefined>(
    unbuilt.map(({ target }) => resolve(target.root, ANSWERS_FILE)),
  );
  const parts = scans.filter((part) => !unbuilt.includes(part));
  for (const part of parts) expectWhole(part);
  const keyOf = ({ location, entry }: Origin): string => `${location}\0${entryKey(entry)}`;
  const used = new Set(parts.flatMap(({ target, findings }) => [...usedOrigins(target.waivers, findings)].map(keyOf)));
  // An entry is kept if another machine may need it. In a plain folder, so is one that also covers unread files.
  const candidates = parts.flatMap(({ target }) =>
    target.waivers.filter(
      (waiver) =>
        !isLocal(waiver) &&
        (target.kind === 'pack' || !waiver.reachesFurther || answerFilesOfUnbuilt.has(waiver.origin?.location)),
    ),
  );
  const isOwn = ({ location }: Origin): boolean =>
    isInside(scope.root, location) || (scope.pack !== undefined && isCommittedWith(scope.root, dirname(location)));
  return candidates.flatMap(({ origin }) => (origin && !used.has(keyOf(origin)) && isOwn(origin) ? origin : []));
}

async function folderScans(scope: WaiveScope, options: SurveyOptions): Promise<ScannedPart[]> {
  const parts = await survey(scope, options);
  const recipes = parts[0]?.target.tree.files.filter(({ path }) =>
    [RECIPE_FILE, DISTRIBUTION_PATH].includes(baseName(path)),
  );
  const folders = new Set(recipes?.map(({ path }) => join(scope.root, folderOf(path))));
  for (const folder of folders)
    if (isDistribution(folder) ? hasAnswers(folder) : isOurRecipe(folder))
      parts.push(...(await builds(folder, options)));
  return parts;
}

/**
 * Other tools also have a file named pack.yaml, so one that does not load is skipped. If it has answers beside it, it
 * is ours all the same, and its failed build stops the prune before those answers are taken for stale.
 */
function isOurRecipe(folder: string): boolean {
  return hasAnswers(folder) || loadRecipe(folder).value !== undefined;
}

/**
 * Scans what a pack ships and also its other files, since a commit hook or a scan of the parent folder asks about
 * those.
 */
async function packScans(root: string, options: SurveyOptions): Promise<ScannedPart[]> {
  const parts = await builds(root, options);
  for (const { root: folder } of parts[0]?.target.source?.sourceFolders ?? []) {
    const target = await openFolder(folder, {
      ...options,
      wanted: ({ name, kind }) => unwantedEntry(name, kind === 'folder', false) !== 'junk',
    });
    const licenses = runChecks(target, { trustAuthorPolicy: true }, ['license']);
    parts.push(...(await collectFindings(root, options, (watched) => scrubTarget(target, watched, licenses))));
  }
  return parts;
}

/** Runs a dry build without any optional vendored reference, and another with all of them. */
async function builds(root: string, options: SurveyOptions): Promise<ScannedPart[]> {
  const buildWith = (chosen: string[]): Promise<ScannedPart[]> =>
    collectFindings(root, { ...options, with: chosen }, (watched) => build(root, { ...watched, dryRun: true }));
  const plain = await buildWith([]);
  const optional = optionalNames(plain[0]?.target.source?.sourceFolders ?? []);
  return optional.length === 0 ? plain : plain.concat(await buildWith(optional));
}

/** Throws if something could not be read, because an entry that looks stale may be for a value in the unread part. */
function expectWhole({ target, findings }: ScannedPart): void {
  const faults = [...target.findings, ...findings.filter(({ code }) => code === 'secret/too-many-findings')];
  const fault = faults.find(({ severity, digest }) => severity === 'error' && digest === undefined);
  if (!fault) return;
  const place = placeText(fault.path, fault.line);
  const message = `${target.name} was not read in full, so nothing was removed: ${place}: ${fault.message}`;
  throw new PackError('invalid-input', message, fault.hint);
}
