import { posix } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { baseName, isUnder, lineage } from '../../core/paths.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { type ShippedPaths, shippedPathsOf } from '../files/shipped-paths.js';
import { type RootedPath, skillPrefix } from './rooted-paths.js';

/**
 * The shipped file or folder that the author meant by a "rooted" path: one that starts from a Hermes home, from another
 * agent's folder or from a variable.
 */
export interface Destination {
  path: string;
  /** If the path points into the skill that contains it: the length of the part that names the skill's folder. */
  ownFolderLength?: number;
}

const OWN_FOLDER_VARIABLES = ['HERMES_SKILL_DIR', 'CLAUDE_SKILL_DIR', 'baseDir'];

/**
 * Works out which shipped file a path from the author's machine refers to. For example,
 * `~/.hermes/skills/meals/scripts/a.py` may be `skills/food/meals/scripts/a.py` in the pack.
 */
export class Destinations {
  readonly shipped: ShippedPaths;
  readonly #skills: Map<string, Skill[]>;

  constructor(subject: Subject) {
    this.shipped = shippedPathsOf(subject);
    this.#skills = groupBy(discoverSkills(subject), ({ folderName }) => folderName);
  }

  /** `own` is the skill that contains the path. The result is undefined if the path leads to nothing that ships. */
  of(rooted: RootedPath, own: Skill | undefined): Destination | undefined {
    return this.#candidates(rooted, own).find(({ path }) => this.shipped.hasFile(path) || this.shipped.hasFolder(path));
  }

  #candidates({ kind, root, name = '', rest }: RootedPath, own: Skill | undefined): Destination[] {
    const inOwnSkill = (prefix: string): Destination[] =>
      own ? [{ path: resolved(own.folder, rest.slice(prefix.length)), ownFolderLength: (root + prefix).length }] : [];
    if (OWN_FOLDER_VARIABLES.includes(name)) return inOwnSkill('');
    const ownPrefix = skillPrefix(rest, (folder) => folder === own?.folderName || folder === own?.name);
    const prefix = skillPrefix(rest, (folder) => this.#skills.has(folder)) ?? '';
    const other = this.#skills.get(baseName(prefix))?.[0];
    const inSkills = [
      ...(ownPrefix === undefined ? [] : inOwnSkill(ownPrefix)),
      ...(other ? [{ path: resolved(other.folder, rest.slice(prefix.length)) }] : []),
    ];
    if (!/[^"/]/.test(rest) || /^\/skills\/?$/.test(rest)) return [];
    if (kind === 'hermes-home') return [...inSkills, { path: resolved('', rest.replace(/^\/profiles\/[^/]+/, '')) }];
    if (!name.endsWith('_PLUGIN_ROOT')) return inSkills;
    // A plugin's root may be the skill's folder or any folder above it. Those above are tried first, so that a file
    // that exists in both places is not assumed to be the skill's own.
    const above = [...lineage(own?.folder ?? '').slice(1), '']
      .map((folder) => ({ path: resolved(folder, rest) }))
      .filter(({ path }) => !own || !isUnder(path, own.folder));
    return [...inSkills, ...above, ...inOwnSkill('')];
  }
}

function resolved(folder: string, rest: string): string {
  const path = posix.join(folder, rest.replace(/^"?\/*/, '')).replace(/\/$/, '');
  return path === '.' ? '' : path;
}
