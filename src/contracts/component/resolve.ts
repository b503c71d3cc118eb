import { posix } from 'node:path';
import { finding, type RawFinding } from '../../core/finding.js';
import { folderOf, joinPath } from '../../core/paths.js';
import type { FileTree } from '../../core/tree.js';
import { isMapping } from '../../core/yaml.js';
import { withoutExtension } from './files.js';
import type { Draft, Link } from './read.js';
import type { ComponentRecord, ComponentType } from './record.js';

/** A component, with everything from its own file and from its record files merged. */
export interface Resolved {
  id: string;
  type: ComponentType;
  path: string;
  record: ComponentRecord;
  isDeclared: boolean;
  links: Link[];
}

/** The drafts of one component, each being what one file says about it. Its own file, if it has one, comes first. */
type Group = [Draft, ...Draft[]];

/** Joins each record file to the component that it describes. */
export function resolveDrafts(drafts: readonly Draft[]): { components: Resolved[]; findings: RawFinding[] } {
  const groups = groupByComponent(drafts);
  return {
    components: groups.flatMap((group) => joined(group) ?? []),
    findings: [...drafts.flatMap(({ findings }) => findings), ...groups.flatMap(identityFaults)],
  };
}

/** Reports invalid component records, duplicate ids, and records that name a missing file or an unknown component. */
export function checkRecords(drafts: readonly Draft[], tree: FileTree): RawFinding[] {
  const { components, findings } = resolveDrafts(drafts);
  const missing = drafts.filter((draft) => draft.declared?.component?.path && !namedPathExists(draft, tree));
  return [
    ...findings,
    ...missing.map(({ path, line }) => finding('component/missing-file', path, { line })),
    ...duplicateIds(components),
    ...danglingLinks(components, new Set(components.map(({ id }) => id))),
  ];
}

/** Reports each relationship to an id that is not in `known`. */
export function danglingLinks(components: readonly Resolved[], known: ReadonlySet<string>): RawFinding[] {
  return components
    .flatMap(({ links }) => links)
    .filter(({ id }) => !known.has(id))
    .map(({ relation, id, path, line, declared }) =>
      finding('component/dangling-relationship', path, {
        line,
        message: `${declared ? relation : 'related_skills'} names "${id}", which is not a known component`,
        severity: declared ? 'warning' : 'note',
        value: id,
      }),
    );
}

function duplicateIds(components: readonly Resolved[]): RawFinding[] {
  const first = new Map<string, Resolved>();
  return components.flatMap((component) => {
    const { type, id, path } = component;
    const other = first.get(`${type}:${id}`);
    if (other === undefined) first.set(`${type}:${id}`, component);
    if (other === undefined || !(other.isDeclared || component.isDeclared)) return [];
    return [finding('component/duplicate-id', path, { message: `${other.path} also has the id "${id}"` })];
  });
}

/** The two meanings that a record's `path` may have: relative to the top of the pack, or to the record's own folder. */
function namedPaths({ path, declared }: Draft): string[] {
  const named = declared?.component?.path;
  if (named === undefined) return [];
  return [named, joinPath(folderOf(path), named)].map((each) => posix.normalize(each).replace(/\/$/, ''));
}

function namedPathExists(draft: Draft, tree: FileTree): boolean {
  const isItself = draft.own && draft.path.endsWith(`/${namedPaths(draft)[0]}`);
  return isItself || namedPaths(draft).some((path) => path === '.' || tree.get(path) || tree.under(path).length > 0);
}

/**
 * Assigns each record file to a component. It tries the component that the record's `path` names, then the file with
 * the same name, then the component with the same id, and last the skill in the same folder.
 */
function groupByComponent(drafts: readonly Draft[]): Group[] {
  const groups = drafts.filter(({ own }) => own).map((draft): Group => [draft]);
  const byKey = new Map<string, Group>();
  for (const group of groups.toReversed()) {
    const [{ path, own }] = group;
    const place = own?.type === 'skill' ? folderOf(path) : withoutExtension(path);
    for (const key of [path, place, `/${own?.type}:${own?.id}`]) byKey.set(key, group);
  }
  for (const draft of drafts.filter(({ own, declared }) => !own && declared)) {
    const { id, type = 'skill' } = draft.declared?.component ?? {};
    const beside = type === 'skill' ? [folderOf(draft.path)] : [];
    const keys = [...namedPaths(draft), withoutExtension(draft.path), `/${type}:${id}`, ...beside];
    const group = keys.map((key) => byKey.get(key)).find((found) => found);
    if (group) group.push(draft);
    else groups.push([draft]);
  }
  return groups;
}

function joined(group: Group): Resolved | undefined {
  const [{ own, path, inferred }] = group;
  const record = group.reduce((all, { declared }) => overlay(all, declared ?? {}), inferred ?? {});
  // A record may override the id and type of any component except a skill.
  const { id = own?.id, type = own?.type } = own?.type === 'skill' ? own : (record.component ?? {});
  if (id === undefined || type === undefined) return undefined;
  const links = group.flatMap((draft) => draft.links);
  return { id, type, path, record, links, isDeclared: group.some(({ declared }) => declared) };
}

function overlay<T extends Record<string, unknown>>(lower: T, upper: T): T {
  const fields = Object.entries(upper).map(([key, value]) => {
    const below = lower[key];
    return [key, isMapping(value) && isMapping(below) ? overlay(below, value) : value];
  });
  return { ...lower, ...Object.fromEntries(fields) };
}

function identityFaults(group: Group): RawFinding[] {
  const [{ own }] = group;
  return group.flatMap(({ path, line, declared, findings }) => {
    const { id, type } = declared?.component ?? {};
    if (own === undefined && !(id && type) && !findings.some(({ severity }) => severity === 'error')) {
      const message = 'the record has no component file next to it, so it must give component.id and component.type';
      return [finding('component/invalid-record', path, { line, message })];
    }
    if (own?.type !== 'skill' || ((id ?? own.id) === own.id && (type ?? own.type) === own.type)) return [];
    const message = `the record describes the ${type ?? 'skill'} "${id ?? own.id}", but this is the skill "${own.id}"`;
    return [finding('component/id-mismatch', path, { line, message })];
  });
}
