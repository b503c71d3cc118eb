import { finding, type RawFinding } from '../core/finding.js';
import { comparePaths, isUnder, joinPath } from '../core/paths.js';
import type { PinHolder, Recipe } from '../core/recipe.js';
import type { VendoredRecord } from '../core/record.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { resolveReferences } from '../vendor/resolve.js';
import { type GitStatus, NOT_IN_GIT } from './git/status.js';
import { holderRules } from './holder-rules.js';
import { selectFiles } from './select.js';
import { compileGlobs } from './select-globs.js';
import { inheritedTerms } from './terms/inherited.js';
import { type WithTerms, withItsTerms } from './terms/left-out.js';

export interface Content extends WithTerms {
  vendored: VendoredRecord[];
}

export interface Gathering {
  /** The optional vendored references to include. */
  chosen: string[];
  /** One for each holder. */
  git: readonly GitStatus[];
  scrubbing?: boolean | undefined;
}

/** The pack's own files, its shared skills and the vendored references of both, by their paths in the pack. */
export async function gatherContent(
  recipe: Recipe,
  holders: readonly PinHolder[],
  { chosen, git, scrubbing }: Gathering,
): Promise<Content> {
  const globs = compileGlobs(recipe);
  const parts: Content[] = [];
  for (const [index, holder] of holders.entries()) {
    const rules = holderRules(holder, { recipe, holders, globs }, git[index] ?? NOT_IN_GIT);
    const alreadyRead = parts.flatMap((part) => part.files);
    const selection = selectFiles(holder.root, { ...rules, scrubbing, alreadyRead });
    if (selection.refused) return { ...selection, vendored: [], withheld: [] };
    parts.push(await withReferences(holder, withItsTerms(holder.root, selection, rules, recipe.license), chosen));
  }
  const files = parts
    .flatMap((part) => part.files)
    .map((file) => (globs.matches('executable', file.path) ? { ...file, executable: true } : file));
  const vendored = parts.flatMap((part) => part.vendored);
  return {
    files: files.concat(inheritedBySkills(recipe, holders, files, vendored)),
    vendored,
    withheld: parts.flatMap((part) => part.withheld),
    leftOut: parts.flatMap((part) => part.leftOut).sort((a, b) => comparePaths(a.path, b.path)),
    credentialStores: parts.flatMap((part) => part.credentialStores),
    findings: [...parts.flatMap((part) => part.findings), ...conflicts(files), ...globs.unmatched()],
  };
}

/** A skill that is recorded whole has its licence in the record. */
function inheritedBySkills(
  { license }: Recipe,
  [pack, ...skills]: readonly PinHolder[],
  files: readonly PackFile[],
  vendored: readonly VendoredRecord[],
): PackFile[] {
  const unrecorded = skills.filter(({ prefix }) => !vendored.some(({ path }) => isUnder(`${prefix}/`, path)));
  if (pack === undefined || unrecorded.length === 0) return [];
  const shipped = new FileTree(files);
  return unrecorded.flatMap((skill) => inheritedTerms(skill, pack.root, shipped, license));
}

async function withReferences(holder: PinHolder, selection: WithTerms, chosen: string[]): Promise<Content> {
  const references = await resolveReferences(holder, new FileTree(selection.files), chosen);
  const own = selection.files.map((file) => ({ ...file, path: joinPath(holder.prefix, file.path) }));
  const unchosen = references.omit.map((folder) => ({
    path: `${folder}/`,
    reason: 'optional reference; `--with` ships it',
  }));
  return {
    files: own.filter(({ path }) => !references.omit.some((folder) => isUnder(path, folder))).concat(references.files),
    vendored: references.records,
    leftOut: selection.leftOut.concat(unchosen),
    withheld: selection.withheld,
    credentialStores: selection.credentialStores,
    findings: selection.findings.concat(references.findings),
  };
}

function conflicts(files: readonly PackFile[]): RawFinding[] {
  const seen = new Set<string>();
  const message = 'two files would ship under this name: from a shared skill and the pack, or in two spellings';
  return files
    .filter(({ path }) => seen.size === seen.add(path).size)
    .map(({ path }) => finding('source/conflict', path, { message }));
}
