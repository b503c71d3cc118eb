import { basename, join, resolve } from 'node:path';
import { checkNames } from '../../archive/names.js';
import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { comparePaths } from '../../core/paths.js';
import type { Recipe, SourceFolder } from '../../core/recipe.js';
import { declarationsOf, type PackRecord, type VendoredRecord } from '../../core/record.js';
import type { Subject } from '../../core/subject.js';
import { didYouMean } from '../../core/suggest.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { existsIn, kindOf, readBytes } from '../../host/files.js';
import { INSTALLER_LOCKS } from '../../license/origins.js';
import { prepareScanning } from '../../scrub/engine.js';
import { redactor } from '../../scrub/redactor.js';
import { awaitingPins } from '../../vendor/resolve.js';
import { innerAnswers, markUsedElsewhere } from '../answers/left-out.js';
import { generatedFiles } from '../assemble/generated-files.js';
import { gatherContent } from '../gather-content.js';
import { NOT_IN_GIT } from '../git/status.js';
import { absentFiles } from '../left-out.js';
import type { PackLocation } from '../locate.js';
import { checkSyncState } from '../old-sync-state.js';
import { loadDistribution } from '../recipe/distribution.js';
import { loadRecipe } from '../recipe/recipe.js';
import { gitStatusOfSourceFolders } from '../selection-rules.js';
import { loadSourceFolders, withProfiles } from '../shared-skills.js';
import { carriedAnnotations } from '../terms/annotations.js';
import { termsAbovePack } from '../terms/inherited.js';
import { checkUnwanted } from '../unwanted.js';
import { packLocator, sourceFolderOf } from './places.js';
import {
  type Hygiene,
  loadHygiene,
  type OpenOptions,
  scanAheadFor,
  type Target,
  withRecord,
  withStores,
} from './target.js';

/** Reads a pack's source, and assembles everything that ships except the manifest. */
export async function openPack(
  { root, sample, distribution }: PackLocation,
  options: OpenOptions = {},
): Promise<Target> {
  const { value: recipe, findings: recipeFaults } = (distribution ? loadDistribution : loadRecipe)(root);
  const required = recipe?.private === 'required' && options.scrubbing === true;
  const lists = await loadHygiene({ root, privateFile: options.privateFile, required, builder: true });
  if (recipe === undefined) return unreadablePack(root, recipeFaults, lists);
  const { sourceFolders, waivers, findings: sharedFaults } = loadSourceFolders(root, recipe);
  const chosen = chosenReferences(sourceFolders, options);
  const askingGit = gitStatusOfSourceFolders(sourceFolders, sample);
  options.meanwhile?.();
  if (options.scrubbing) prepareScanning();
  const git = await askingGit;
  const onFile = scanAheadFor(options, { ...lists.context, authors: recipe.authors ?? [] });
  const content = await gatherContent(recipe, sourceFolders, { chosen, git, onFile });
  if (content.refused) return unreadablePack(root, content.findings, lists);

  const absent = absentFiles(sourceFolders, content);
  const record = recordOf(recipe, chosen, content.vendored);
  const own = new FileTree(content.files);
  const authored: Subject = {
    kind: 'pack',
    name: recipe.name,
    tree: own,
    record,
    recipeLine: recipe.lineOf,
    leftOut: absent.inPack,
    withheldTerms: content.withheld,
    termsAbove: termsAbovePack(sourceFolders, own, recipe.license),
    installerLocks: installerLocks(root, content.files),
    inSource: (path) => existsInSourceFolder(sourceFolders, path),
  };
  const annotations = carriedAnnotations(recipe, sourceFolders, authored.tree);
  const generated = generatedFiles(authored, record, recipe.soul, annotations.section);
  const tree = authored.tree.with(generated.files);
  redactor().watch(tree.files);
  const known = await withProfiles(withStores(lists, content.credentialStores), sourceFolders);
  const { findings: privateFaults, ...hygiene } = withRecord(known, record, tree);
  const pinnedFiles = hygiene.context.pinnedFiles.concat(awaitingPins(sourceFolders, record.vendored, tree));
  // Selection has already checked the other files' names, but vendored files may come from the cache and bypass it.
  const vendored = new FileTree(record.vendored.flatMap(({ path }) => tree.under(path)));
  const nameFaults = [...checkNames(tree.files.map(({ path }) => path)), ...checkUnwanted(vendored)];
  const inner = innerAnswers(
    sourceFolders,
    content.leftOut,
    record.vendored.map(({ path }) => path),
  );
  const faults = [
    sharedFaults,
    inner.findings,
    content.findings,
    annotations.findings,
    generated.findings,
    nameFaults,
    privateFaults,
  ];
  return {
    ...authored,
    tree,
    record: { ...record, generated: generated.parts },
    root,
    readable: true,
    findings: [...faults.flat(), ...checkSyncState(root)],
    waivers: markUsedElsewhere(waivers.concat(inner.waivers), content.leftOut),
    waiversCount: true,
    locate: sample ? () => [] : packLocator(root, sourceFolders, tree),
    source: { root, sample, recipe, sourceFolders, git: git[0] ?? NOT_IN_GIT, leftOut: absent.inSource },
    ...hygiene,
    context: { ...hygiene.context, pinnedFiles },
  };
}

function existsInSourceFolder(sourceFolders: readonly SourceFolder[], path: string): boolean {
  const [{ root }, rest] = sourceFolderOf(sourceFolders, path);
  return existsIn(root, rest);
}

/**
 * The lock files of skill installers: those at the source's root, which do not ship, and any shipped ones in
 * subfolders.
 */
function installerLocks(root: string, shipped: readonly PackFile[]): FileTree {
  const present = INSTALLER_LOCKS.filter((path) => kindOf(join(root, path)) === 'file');
  return new FileTree([
    ...present.map((path) => ({ path, bytes: readBytes(join(root, path)), executable: false })),
    ...shipped.filter(({ path }) => path.endsWith('lock.json')),
  ]);
}

function unreadablePack(root: string, faults: RawFinding[], { findings, ...hygiene }: Hygiene): Target {
  const subject: Subject = { kind: 'pack', name: basename(resolve(root)), tree: new FileTree(), leftOut: [] };
  return {
    ...subject,
    root,
    readable: false,
    findings: [...faults, ...findings],
    waivers: [],
    locate: packLocator(root),
    waiversCount: true,
    ...hygiene,
  };
}

/** The names that `--with` accepts: those of the optional vendored references of a pack and its shared skills. */
export function optionalNames(sourceFolders: readonly SourceFolder[]): string[] {
  return sourceFolders.flatMap(({ references }) => references.flatMap(({ optional }) => optional ?? []));
}

function chosenReferences(
  sourceFolders: readonly SourceFolder[],
  { with: requested = [], ignoreUnknownChoices }: OpenOptions,
): string[] {
  const known = optionalNames(sourceFolders);
  const unknown = requested.find((name) => !known.includes(name));
  if (unknown === undefined || ignoreUnknownChoices)
    return [...new Set(known)].filter((name) => requested.includes(name)).sort(comparePaths);
  throw new PackError(
    'usage',
    `the pack has no optional reference named "${unknown}"${didYouMean(unknown, known)}`,
    known.length > 0 ? `It has: ${known.join(', ')}.` : 'A `vendor` entry with `optional: NAME` declares one.',
  );
}

function recordOf(recipe: Recipe, chosen: string[], vendored: VendoredRecord[]): PackRecord {
  return {
    ...declarationsOf(recipe),
    with: chosen,
    vendored: vendored.toSorted((a, b) => comparePaths(a.path, b.path)),
  };
}
