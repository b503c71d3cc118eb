import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { discoverSkills } from '../../core/skills.js';
import { byteSize, textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { kindOf, readIfPresent, readText, sizeOf } from '../../host/files.js';
import { judge } from '../../pack/checks.js';
import { nearestWith } from '../../pack/locate.js';
import type { Target } from '../../pack/open/open.js';
import { loadRecipe } from '../../pack/recipe/recipe.js';
import { type ContractOptions, usesAppliesWhen } from '../applies-when/read.js';
import { CONTRACT_FILE, PROTOCOL_FILE } from '../capability/contract.js';
import { type Document, dataMapping, LARGEST_JSON } from '../document.js';

/** Reads a report, profile or schema that was named on the command line. */
export function readInput(path: string): string {
  if (kindOf(path) === 'file' && sizeOf(path) > LARGEST_JSON)
    throw new PackError('limit', `${path} is over ${byteSize(LARGEST_JSON)}`, 'Give a smaller file.');
  return readText(path);
}

/** Reads a JSON or YAML mapping that the command cannot run without, so a fault in it is thrown. */
export function readMappingFile(path: string): Document {
  const document = dataMapping(path, readInput(path));
  if (document.fault) throw new PackError('invalid-input', `${path}:${document.fault.line}: ${document.fault.message}`);
  return document;
}

/**
 * Gives the outcome of a command that uses a pack's contracts. Warnings from opening the pack are irrelevant to such a
 * command, so only its errors are added to `findings`.
 */
export function judgeUse(target: Target, findings: readonly RawFinding[], options: CommonOptions): Outcome {
  return judge(target, [...target.findings.filter(({ severity }) => severity === 'error'), ...findings], options);
}

/** Gathers what the contract checks need from outside the target: a --facts file, and settings in parent folders. */
export function contractOptions(target: Target, factsPath: string | undefined): ContractOptions {
  const given = factsPath === undefined ? {} : { facts: { path: factsPath, text: readInput(factsPath) } };
  const options = { skills: discoverSkills(target), above: ruleFilesAbove(target), ...given };
  const inherits = target.kind === 'folder' && !target.remote && usesAppliesWhen(target, options);
  return { ...(inherits && enclosingVocabulary(resolve(target.root))), ...options };
}

/**
 * If the target is a capabilities folder or one capability, reads the contract and protocol.yaml from the folder that
 * holds capabilities/. They still apply, although they are outside the target.
 */
export function ruleFilesAbove({ kind, root, remote }: Target): PackFile[] {
  const depth = ['.', '..'].findIndex((step) => basename(resolve(root, step)).toLowerCase() === 'capabilities');
  if (kind !== 'folder' || remote || depth === -1) return [];
  return [CONTRACT_FILE, PROTOCOL_FILE].flatMap((name) => {
    const path = '../'.repeat(depth + 1) + name;
    const bytes = readIfPresent(resolve(root, path));
    return bytes ? [{ path, bytes, executable: false }] : [];
  });
}

/** If the target is a skill inside a pack's source folder, reads the phases, triggers and facts of that pack. */
function enclosingVocabulary(folder: string): Pick<ContractOptions, 'words' | 'facts'> {
  const root = nearestWith(RECIPE_FILE, dirname(folder));
  if (root === undefined) return {};
  const words = loadRecipe(root).value?.contracts;
  if (words?.facts === undefined) return { words };
  const location = join(root, words.facts);
  const bytes = readIfPresent(location);
  return { words, facts: bytes && { path: relative(folder, location).replaceAll(sep, '/'), text: textOf(bytes) } };
}
