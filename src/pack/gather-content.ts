import { finding, type RawFinding } from '../core/finding.js';
import { comparePaths, isUnder, joinPath } from '../core/paths.js';
import type { PinHolder, Recipe } from '../core/recipe.js';
import type { VendoredRecord } from '../core/record.js';
import { FileTree, type PackFile } from '../core/tree.js';
import { resolveReferences } from '../vendor/resolve.js';
import { ignoredButShipped } from './ignored-files.js';
import { repositoryRules } from './repository.js';
import { type Selection, selectFiles } from './select.js';
import { compileGlobs } from './select-globs.js';

export interface Content extends Selection {
  vendored: VendoredRecord[];
}

/** The pack's own files, its shared skills and the vendored references of both, by their paths in the pack. */
export async function gatherContent(
  recipe: Recipe,
  holders: readonly PinHolder[],
  chosen: string[],
  scrubbing = false,
): Promise<Content> {
  const globs = compileGlobs(recipe);
  const declared = [
    ...recipe.vendor.map(({ path }) => path),
    ...(recipe.contracts?.facts ? [recipe.contracts.facts] : []),
  ];
  const parts: Content[] = [];
  const repository = recipe.repository && holders[0] ? await repositoryRules(holders[0].root) : undefined;
  for (const holder of holders) {
    const rules = {
      prefix: holder.prefix,
      globs,
      declared,
      scrubbing,
      leavesOut: (path: string) => repository?.(holder.root, path),
      alreadyRead: parts.flatMap((part) => part.files),
    };
    const selection = selectFiles(holder.root, rules);
    if (selection.refused) return { ...selection, vendored: [] };
    if (!repository) selection.findings = selection.findings.concat(await ignoredButShipped(holder, selection));
    parts.push(await withReferences(holder, selection, chosen));
  }
  const files = parts
    .flatMap((part) => part.files)
    .map((file) => (globs.matches('executable', file.path) ? { ...file, executable: true } : file));
  return {
    files,
    vendored: parts.flatMap((part) => part.vendored),
    leftOut: parts.flatMap((part) => part.leftOut).sort((a, b) => comparePaths(a.path, b.path)),
    credentialStores: parts.flatMap((part) => part.credentialStores),
    findings: [...parts.flatMap((part) => part.findings), ...conflicts(files), ...globs.unmatched()],
  };
}

async function withReferences(holder: PinHolder, selection: Selection, chosen: string[]): Promise<Content> {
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
