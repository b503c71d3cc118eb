import { OASF_DOMAINS, OASF_SKILLS } from './oasf-classes.js';

/** The version of the Open Agentic Schema Framework (https://github.com/agntcy/oasf) whose classes a pack may name. */
export const OASF_VERSION = '1.1.0';

export type OasfKind = 'skills' | 'domains';

export interface OasfClass {
  /** The full name, with "/" between its levels. */
  name: string;
  id: number;
  /** The class has no narrower classes below it. */
  leaf: boolean;
}

const TABLES = { skills: OASF_SKILLS, domains: OASF_DOMAINS };
/** A top-level class has an id of one or two digits, and the classes below it follow it in the table. */
const BRANCH_START = /\s(?=\d\d?:)/;
const indexes: Partial<Record<OasfKind, Map<string, OasfClass>>> = {};

/** Every class of one kind, by full name. */
export function oasfClasses(kind: OasfKind): ReadonlyMap<string, OasfClass> {
  indexes[kind] ??= indexOf(TABLES[kind]);
  return indexes[kind];
}

/** Looks up one class. It indexes only the branch that the name is in, which is far quicker than the whole table. */
export function oasfClass(kind: OasfKind, name: string): OasfClass | undefined {
  const top = name.split('/', 1)[0];
  const branch = TABLES[kind].split(BRANCH_START).find((entries) => /:(\S+)/.exec(entries)?.[1] === top);
  return branch === undefined ? undefined : indexOf(branch).get(name);
}

export function oasfId(kind: OasfKind, name: string): number | undefined {
  return oasfClass(kind, name)?.id;
}

function indexOf(table: string): Map<string, OasfClass> {
  const byId = new Map<number, OasfClass>();
  const byName = new Map<string, OasfClass>();
  for (const entry of table.trim().split(/\s/)) {
    const id = Number.parseInt(entry, 10);
    const lastPart = entry.slice(entry.indexOf(':') + 1);
    // An entry is `id:name`. A class's id is its parent's id followed by two more digits.
    const parent = byId.get(Math.floor(id / 100));
    if (parent) parent.leaf = false;
    const added = { name: parent ? `${parent.name}/${lastPart}` : lastPart, id, leaf: true };
    byId.set(id, added);
    byName.set(added.name, added);
  }
  return byName;
}
