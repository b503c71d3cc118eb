import { posix } from 'node:path';
import { groupBy } from '../../core/groups.js';
import { baseName, isUnder, lineage } from '../../core/paths.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { ShippedPaths } from '../files/shipped-paths.js';
import { type RootedPath, skillPrefix } from './rooted-paths.js';

/** The file or folder of the subject that a rooted path is meant to reach. */
export interface Destination {
  path: string;
  /** How many characters of the typed path name the folder of the skill that it is typed in, if it lies there. */
  ownFolderLength?: number;
}

const OWN_FOLDER_VARIABLES = ['HERMES_SKILL_DIR', 'CLAUDE_SKILL_DIR', 'baseDir'];

export class Destinations {
  readonly shipped: ShippedPaths;
  readonly #skills: Map<string, Skill[]>;

  constructor(subject: Subject) {
    this.shipped = new ShippedPaths(subject);
    this.#skills = groupBy(discoverSkills(subject), ({ folderName }) => folderName);
  }

  /** Undefined where the path leads to nothing that ships. */
  of(typed: RootedPath, own: Skill | undefined): Destination | undefined {
    return this.#candidates(typed, own).find(({ path }) => this.shipped.hasFile(path) || this.shipped.hasFolder(path));
  }

  #candidates({ kind, root, name = '', rest }: RootedPath, own: Skill | undefined): Destination[] {
    const inOwn = (prefix: string): Destination[] =>
      own ? [{ path: resolved(own.folder, rest.slice(prefix.length)), ownFolderLength: (root + prefix).length }] : [];
    if (OWN_FOLDER_VARIABLES.includes(name)) return inOwn('');
    const ownPrefix = skillPrefix(rest, (folder) => folder === own?.folderName || folder === own?.name);
    const prefix = skillPrefix(rest, (folder) => this.#skills.has(folder)) ?? '';
    const other = this.#skills.get(baseName(prefix))?.[0];
    const inSkills = [
      ...(ownPrefix === undefined ? [] : inOwn(ownPrefix)),
      ...(other ? [{ path: resolved(other.folder, rest.slice(prefix.length)) }] : []),
    ];
    if (!/[^"/]/.test(rest) || /^\/skills\/?$/.test(rest)) return [];
    if (kind === 'hermes-home') return [...inSkills, { path: resolved('', rest.replace(/^\/profiles\/[^/]+/, '')) }];
    if (!name.endsWith('_PLUGIN_ROOT')) return inSkills;
    // A plugin's root is the skill's folder or one above it. A file that lies in both places could be either.
    const above = [...lineage(own?.folder ?? '').slice(1), '']
      .map((folder) => ({ path: resolved(folder, rest) }))
      .filter(({ path }) => !own || !isUnder(path, own.folder));
    return [...inSkills, ...above, ...inOwn('')];
  }
}

function resolved(folder: string, rest: string): string {
  const path = posix.join(folder, rest.replace(/^"?\/*/, '')).replace(/\/$/, '');
  return path === '.' ? '' : path;
}
