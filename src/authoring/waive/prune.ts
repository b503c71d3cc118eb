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
import { isKeptWith } from './homes.js';
import { type Judged, judgedBy, type Site, type SurveyOptions, survey } from './survey.js';

/** The entries of the site's own files that no command, and no `--with` choice, has a use for. */
export async function staleEntries(site: Site, { privateFile }: SurveyOptions): Promise<Origin[]> {
  const scans = site.pack ? await packScans(site.root, { privateFile }) : await folderScans(site, { privateFile });
  // A distribution that cannot be built is a plain folder, with nothing generated for an entry to cover.
  const unbuilt = scans.filter(
    ({ target }) => target.kind === 'pack' && !target.readable && isDistribution(target.root),
  );
  const asPlain = new Set<string | undefined>(unbuilt.map(({ target }) => resolve(target.root, ANSWERS_FILE)));
  const parts = scans.filter((part) => !unbuilt.includes(part));
  for (const part of parts) expectWhole(part);
  const keyOf = ({ location, entry }: Origin): string => `${location}\0${entryKey(entry)}`;
  const used = new Set(parts.flatMap(({ target, findings }) => [...usedOrigins(target.waivers, findings)].map(keyOf)));
  const known = parts.flatMap(({ target }) =>
    target.waivers.filter(
      (waiver) =>
        !isLocal(waiver) && (target.kind === 'pack' || !waiver.reachesFurther || asPlain.has(waiver.origin?.location)),
    ),
  );
  const isOwn = ({ location }: Origin): boolean =>
    isInside(site.root, location) || (site.pack !== undefined && isKeptWith(site.root, dirname(location)));
  return known.flatMap(({ origin }) => (origin && !used.has(keyOf(origin)) && isOwn(origin) ? origin : []));
}

async function folderScans(site: Site, options: SurveyOptions): Promise<Judged[]> {
  const parts = await survey(site, options);
  const recipes = parts[0]?.target.tree.files.filter(({ path }) =>
    [RECIPE_FILE, DISTRIBUTION_PATH].includes(baseName(path)),
  );
  const folders = new Set(recipes?.map(({ path }) => join(site.root, folderOf(path))));
  for (const folder of folders)
    if (isDistribution(folder) ? hasAnswers(folder) : isOurRecipe(folder))
      parts.push(...(await builds(folder, options)));
  return parts;
}

/** Other tools have a pack.yaml too. One of ours that is broken must still stop a prune. */
function isOurRecipe(folder: string): boolean {
  return hasAnswers(folder) || loadRecipe(folder).value !== undefined;
}

/** A commit hook, or a scan of the folder above, also asks about the files that the pack does not ship. */
async function packScans(root: string, options: SurveyOptions): Promise<Judged[]> {
  const parts = await builds(root, options);
  for (const holder of parts[0]?.target.source?.holders ?? []) {
    const target = await openFolder(holder.root, {
      ...options,
      wanted: ({ name, kind }) => unwantedEntry(name, kind === 'folder', false) !== 'junk',
    });
    const licenses = runChecks(target, { trustAuthorPolicy: true }, ['license']);
    parts.push(...(await judgedBy(root, options, (watched) => scrubTarget(target, watched, licenses))));
  }
  return parts;
}

/** With no optional reference, and with all of them. */
async function builds(root: string, options: SurveyOptions): Promise<Judged[]> {
  const buildWith = (chosen: string[]): Promise<Judged[]> =>
    judgedBy(root, { ...options, with: chosen }, (watched) => build(root, { ...watched, dryRun: true }));
  const plain = await buildWith([]);
  const optional = optionalNames(plain[0]?.target.source?.holders ?? []);
  return optional.length === 0 ? plain : plain.concat(await buildWith(optional));
}

/** What was not read may hold the value of an entry that looks stale. */
function expectWhole({ target, findings }: Judged): void {
  const faults = [...target.findings, ...findings.filter(({ code }) => code === 'secret/too-many-findings')];
  const fault = faults.find(({ severity, digest }) => severity === 'error' && digest === undefined);
  if (!fault) return;
  const place = placeText(fault.path, fault.line);
  const message = `${target.name} was not read in full, so nothing was removed: ${place}: ${fault.message}`;
  throw new PackError('invalid-input', message, fault.hint);
}
