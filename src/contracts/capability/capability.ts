import { finding, type RawFinding } from '../../core/finding.js';
import { folderOf, joinPath } from '../../core/paths.js';
import { valueAt } from '../../core/shape.js';
import { plural, textOf } from '../../core/text.js';
import type { FileTree } from '../../core/tree.js';
import { type Document, yamlMapping } from '../document.js';
import type { Contract } from './contract.js';
import { checkEntries } from './entries.js';
import { mergeGroup } from './groups.js';

/** Reads the schema files of one capability, in the order in which they are merged. */
export function schemaFiles(tree: FileTree, folder: string, contract: Contract): Document[] {
  const schemas = joinPath(folder, contract.schemaFolder);
  return tree
    .under(schemas)
    .filter(({ path }) => folderOf(path) === schemas && path.endsWith(contract.schemaEnding))
    .map(({ path, bytes }) => yamlMapping(path, textOf(bytes)));
}

/**
 * Checks one capability, a folder with the instructions and YAML schema files for one task. The contract says which
 * files it needs, and which groups of entries, such as TRIGGERS, its schemas must hold. These are the rules V1 to V5 of
 * the capability format.
 */
export function checkCapability(
  tree: FileTree,
  folder: string,
  files: readonly Document[],
  contract: Contract,
): RawFinding[] {
  const structure = checkStructure(tree, folder, files.length, contract);
  const faults = files.flatMap(({ path, fault }) => (fault ? [finding('capability/invalid-yaml', path, fault)] : []));
  // If a schema file is missing or unreadable, reporting its groups as missing would only repeat that fault.
  const missing = files.length === 0 || faults.length > 0 ? [] : missingGroups(folder, files, contract);
  return [structure, faults, missing, checkGroups(files, contract)].flat();
}

export function checkGroups(files: readonly Document[], contract: Contract): RawFinding[] {
  return contract.groups.flatMap((group) => {
    const { entries, findings } = mergeGroup(files, group.name);
    return findings.concat(checkEntries(entries, group, contract));
  });
}

function checkStructure(tree: FileTree, folder: string, schemaCount: number, contract: Contract): RawFinding[] {
  const { instructionFile, schemaFolder, schemaEnding, leastSchemaFiles } = contract;
  const messages: string[] = [];
  if (!tree.get(joinPath(folder, instructionFile))) messages.push(`${instructionFile} is missing`);
  if (schemaCount < leastSchemaFiles)
    messages.push(`${schemaFolder}/ must hold at least ${plural(leastSchemaFiles, 'file')} ending in ${schemaEnding}`);
  return messages.map((message) => finding('capability/structure', folder, { message }));
}

function missingGroups(folder: string, files: readonly Document[], contract: Contract): RawFinding[] {
  return contract.groups
    .filter(({ name }) => files.every(({ value }) => valueAt(value, name) === undefined))
    .map(({ name }) =>
      finding('capability/missing-group', folder, { message: `no schema file holds the group ${name}` }),
    );
}
