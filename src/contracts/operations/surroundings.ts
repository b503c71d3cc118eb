import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { RECIPE_FILE } from '../../core/recipe.js';
import { discoverSkills } from '../../core/skills.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { readIfPresent } from '../../host/files.js';
import { nearestWith } from '../../pack/locate.js';
import type { Target } from '../../pack/open/open.js';
import { loadRecipe } from '../../pack/recipe/recipe.js';
import { CONTRACT_FILE, type ContractOptions, PROTOCOL_FILE, usesAppliesWhen } from '../presence.js';
import { readInput } from './inputs.js';

/** What the contracts of a target are judged by, where that lies outside it. */
export function contractOptions(target: Target, factsPath: string | undefined): ContractOptions {
  const given = factsPath === undefined ? {} : { facts: { path: factsPath, text: readInput(factsPath) } };
  const options = { skills: discoverSkills(target), above: ruleFilesAbove(target), ...given };
  const inherits = target.kind === 'folder' && !target.remote && usesAppliesWhen(target, options);
  return { ...(inherits && enclosingVocabulary(resolve(target.root))), ...options };
}

/** A capabilities folder, or one capability, given alone is still under the contract and protocol beside it. */
export function ruleFilesAbove({ kind, root, remote }: Target): PackFile[] {
  const depth = ['.', '..'].findIndex((step) => basename(resolve(root, step)).toLowerCase() === 'capabilities');
  if (kind !== 'folder' || remote || depth === -1) return [];
  return [CONTRACT_FILE, PROTOCOL_FILE].flatMap((name) => {
    const path = '../'.repeat(depth + 1) + name;
    const bytes = readIfPresent(resolve(root, path));
    return bytes ? [{ path, bytes, executable: false }] : [];
  });
}

/** A skill given alone still uses the phases, triggers and facts of the pack that it lies in. */
function enclosingVocabulary(folder: string): Pick<ContractOptions, 'words' | 'facts'> {
  const root = nearestWith(RECIPE_FILE, dirname(folder));
  if (root === undefined) return {};
  const words = loadRecipe(root).value?.contracts;
  if (words?.facts === undefined) return { words };
  const location = join(root, words.facts);
  const bytes = readIfPresent(location);
  return { words, facts: bytes && { path: relative(folder, location).replaceAll(sep, '/'), text: textOf(bytes) } };
}
