import { finding, type RawFinding } from '../core/finding.js';
import { addIfNew } from '../core/groups.js';
import { comparePaths, isUnderAny, joinPath } from '../core/paths.js';
import type { Recipe, SourceFolder } from '../core/recipe.js';
import type { VendoredRecord } from '../core/record.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { resolveReferences } from '../vendor/resolve.js';
import { type GitStatus, NOT_IN_GIT } from './git/status.js';
import { isInside, pathFrom } from './open/places.js';
import { type SelectionRules, selectFiles } from './select.js';
import { compileGlobs } from './select-globs.js';
import { selectionRulesFor } from './selection-rules.js';
import { inheritedTerms } from './terms/inherited.js';
import { type WithTerms, withItsTerms } from './terms/left-out.js';

export interface Content extends WithTerms {
  vendored: VendoredRecord[];
}

export interface Gathering {
  /** The names of the optional vendored references to include. */
  chosen: string[];
  /** The git status of the pack's folder and of each shared skill, in the order of `sourceFolders`. */
  git: readonly GitStatus[];
  onFile?: SelectionRules['onFile'];
}

/**
 * Collects the pack's own files, its shared skills and the vendored files of both, under the paths that they have in
 * the pack.
 */
export async function gatherContent(
  recipe: Recipe,
  sourceFolders: readonly SourceFolder[],
  { chosen, git, onFile }: Gathering,
): Promise<Content> {
  const globs = compileGlobs(recipe);
  const parts: Content[] = [];
  for (const [index, sourceFolder] of sourceFolders.entries()) {
    const rules = selectionRulesFor(sourceFolder, { recipe, sourceFolders, globs }, git[index] ?? NOT_IN_GIT);
    const alreadyRead = parts.flatMap((part) => part.files);
    const selection = selectFiles(sourceFolder.root, { ...rules, onFile, alreadyRead });
    if (selection.refused) return { ...selection, vendored: [], withheld: [] };
    parts.push(
      await withReferences(sourceFolder, withItsTerms(sourceFolder.root, selection, rules, recipe.license), chosen),
    );
  }
  const files = parts
    .flatMap((part) => part.files)
    .map((file) => (globs.matches('executable', file.path) ? { ...file, executable: true } : file));
  const vendored = parts.flatMap((part) => part.vendored);
  const inherited = inheritedTerms(sourceFolders, { files, vendored, license: recipe.license });
  const isWithheld = ({ path, location = '' }: PackFile): boolean => {
    const pack = sourceFolders[0]?.root ?? '';
    const isIgnored = isInside(pack, location) && git[0]?.ignored({ path: pathFrom(pack, location), kind: 'file' });
    return globs.matches('exclude', path) || Boolean(isIgnored);
  };
  return {
    files: files.concat(inherited.filter((file) => !isWithheld(file))),
    vendored,
    withheld: parts.flatMap((part) => part.withheld).concat(inherited.filter(isWithheld)),
    leftOut: parts.flatMap((part) => part.leftOut).sort((a, b) => comparePaths(a.path, b.path)),
    credentialStores: parts.flatMap((part) => part.credentialStores),
    findings: [...parts.flatMap((part) => part.findings), ...conflicts(files), ...globs.unmatched()],
  };
}

async function withReferences(sourceFolder: SourceFolder, selection: WithTerms, chosen: string[]): Promise<Content> {
  const references = await resolveReferences(sourceFolder, new FileTree(selection.files), chosen);
  const own = selection.files.map((file) => ({ ...file, path: joinPath(sourceFolder.prefix, file.path) }));
  const unchosen = references.omit.map((folder) => ({
    path: `${folder}/`,
    reason: 'optional reference; `--with` ships it',
  }));
  return {
    files: own.filter(({ path }) => !isUnderAny(path, references.omit)).concat(references.files),
    vendored: references.records,
    leftOut: selection.leftOut.concat(unchosen),
    withheld: selection.withheld,
    credentialStores: selection.credentialStores,
    findings: selection.findings.concat(references.findings),
  };
}

function conflicts(files: readonly PackFile[]): RawFinding[] {
  const seen = new Set<string>();
  const message =
    'two files would ship under this name: either a shared skill and the pack both have it, or two names differ only in letter case or Unicode form';
  return files
    .filter(({ path }) => !addIfNew(seen, path))
    .map(({ path }) => finding('source/conflict', path, { message }));
}
