import { basename, dirname, join } from 'node:path';
import { groupBy } from '../core/groups.js';
import { archiveName } from '../core/release-names.js';
import type { Subject } from '../core/subject.js';
import { compareVersions } from '../core/versions.js';
import { behaviourOf } from '../hermes/behaviour/behaviour.js';
import type { Behaviour } from '../hermes/behaviour/fact.js';
import { kindOf } from '../host/files.js';
import { isOnPart, placeOf } from '../pack/approvals/decision.js';
import { aboutPart, identityOf } from '../pack/approvals/items.js';
import type { Pending } from '../pack/approvals/judge.js';
import { Ledger } from '../pack/approvals/ledger.js';
import type { Part } from '../pack/approvals/part.js';
import { partsOf } from '../pack/approvals/parts.js';
import type { Reviews } from '../pack/approvals/reviews-file.js';
import { type OpenOptions, openTarget, type Target } from '../pack/open/open.js';
import type { Changes } from '../release/diff/changes.js';
import type { BehaviourChanges } from '../release/diff/compare-behaviour.js';
import type { FileDiff } from '../release/diff/diff.js';

/** How one part of a pack, such as a skill, the SOUL or a group of settings, differs from the previous release. */
export interface PartChanges {
  files: FileDiff[];
  behaviour: BehaviourChanges;
  /** False if this part of the previous release was not approved either. Reading the diff is then not enough. */
  fromApproved: boolean;
}

/** A pending decision, with what the reviewer needs to make it. */
export interface Explained extends Pending {
  /** What this part of the pack does, as far as reading it can tell. */
  behaviour?: Behaviour[];
  /** Given only if the previous release is available. */
  changes?: PartChanges;
}

/** An earlier release, and how the release under review differs from it. */
export interface Compared<Old extends Subject = Subject> {
  old: Old;
  changes: Changes;
}

/** Opens the last approved release, if its archive is in the same folder as the new one. */
export async function approvedRelease(
  next: Target,
  pending: readonly Pending[],
  { decisions }: Reviews,
  { privateFile }: OpenOptions,
): Promise<Target | undefined> {
  const { name: pack, version: current } = identityOf(next);
  if (kindOf(next.root) !== 'file' || current === undefined || !pending.some(isOnPart)) return undefined;
  const versions = new Set(decisions.flatMap((each) => (each.pack === pack && each.version) || []));
  const found = [...versions]
    .filter((version) => compareVersions(version, current) < 0)
    .sort((a, b) => compareVersions(b, a))
    .map((version) => join(dirname(next.root), basename(archiveName({ name: pack, version }))))
    .find((archive) => kindOf(archive) === 'file');
  const previous = found === undefined ? undefined : await openTarget(found, { privateFile });
  return previous?.readable ? previous : undefined;
}

/**
 * Adds to each pending decision what its part does, and how it differs from the `previous` release. The caller must
 * mask the result, and add the text diffs of its files.
 */
export function explain(
  pending: readonly Pending[],
  next: Subject,
  previous?: Compared,
  reviews?: Reviews,
): Explained[] {
  if (!pending.some(isOnPart)) return [...pending];
  const [before, after] = [previous?.old, next].map(
    (side) => new Map((side ? partsOf(side) : []).map((part) => [placeOf(part), part])),
  );
  const behaviourIn = selector(behaviourOf(next));
  const changesIn = previous && changeFinder(previous, reviews);
  return pending.map((item) => {
    const [was, now] = [before?.get(placeOf(item)), after?.get(placeOf(item))];
    const sides = [was ?? [], now ?? []].flat();
    if (sides.length === 0) return item;
    return { ...item, behaviour: behaviourIn(now ? [now] : []), ...(changesIn && { changes: changesIn(sides, was) }) };
  });
}

function changeFinder({ old, changes }: Compared, reviews?: Reviews): (sides: Part[], was?: Part) => PartChanges {
  const { files, behaviour } = changes;
  const ledger = new Ledger(old, reviews?.decisions ?? []);
  const byPath = new Map(files.map((file) => [file.path, file]));
  const [added, removed, changed] = [
    selector(behaviour.added),
    selector(behaviour.removed),
    selector(behaviour.changed),
  ];
  return (sides, was) => ({
    files: pathsOf(sides).flatMap((path) => byPath.get(path) ?? []),
    behaviour: { added: added(sides), removed: removed(sides), changed: changed(sides) },
    fromApproved: was === undefined || ledger.matching(aboutPart(was)).length > 0,
  });
}

function pathsOf(parts: readonly Part[]): string[] {
  const paths = parts.flatMap(({ path, files }) => (files.length > 0 ? files.map((file) => file.path) : path));
  return [...new Set(paths)].sort();
}

/** Makes a function that picks out one part's behaviour: by file or, within a shared settings file, by name. */
function selector<Item extends Behaviour>(all: readonly Item[]): (sides: readonly Part[]) => Item[] {
  const byPath = groupBy(all, ({ path }) => path);
  return (sides) => {
    const inFiles = pathsOf(sides).flatMap((path) => byPath.get(path) ?? []);
    const group = sides.find(({ files }) => files.length === 0);
    if (group === undefined) return inFiles;
    const key = group.kind === 'mcp-server' ? `mcp_servers.${group.name}` : group.name;
    return inFiles.filter(({ kind, name }) =>
      kind === 'setting' ? `${name}.`.startsWith(`${key}.`) : kind === group.kind && name === group.name,
    );
  };
}
