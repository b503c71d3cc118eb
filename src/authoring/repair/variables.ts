import { isUtf8 } from 'node:buffer';
import { attempt } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { joinPath } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { owningFolder, SKILL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { appendToList } from '../../core/yaml-edit.js';
import { DISTRIBUTION_PATH } from '../../pack/assemble/distribution.js';
import { inFrontMatter } from './repairs.js';

/** The file in which a finding's variable is to be declared: the recipe, else Hermes's own file, else its skill. */
export function declaringFile({ kind, tree }: Subject, { path }: RawFinding): string {
  if (kind === 'pack') return RECIPE_FILE;
  return tree.get(DISTRIBUTION_PATH) ? DISTRIBUTION_PATH : joinPath(owningFolder(tree, path) ?? '', SKILL_FILE);
}

export function withVariables(path: string, bytes: Buffer, names: readonly string[]): Buffer {
  const key = { [RECIPE_FILE]: 'env', [DISTRIBUTION_PATH]: 'env_requires' }[path];
  const append = (list: string) => (yaml: string) => {
    const { value } = readYaml(yaml);
    const entries = [...new Set(names)].map((name) => ({ name }));
    const isOpen = isMapping(value) && Array.isArray(value[list] ?? []);
    return (isOpen && attempt(() => appendToList(yaml, list, entries))) || yaml;
  };
  const repair = key ? append(key) : inFrontMatter(append('required_environment_variables'));
  return isUtf8(bytes) ? Buffer.from(repair(bytes.toString())) : bytes;
}
