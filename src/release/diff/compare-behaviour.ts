import { groupBy } from '../../core/groups.js';
import type { Subject } from '../../core/subject.js';
import { factsOf } from '../../hermes/behaviour/behaviour.js';
import { isListed, unlistedSettings } from '../../hermes/behaviour/config-facts.js';
import { type Behaviour, contentOf, type Fact, withoutInternalFields } from '../../hermes/behaviour/fact.js';
import { isMention } from '../../hermes/behaviour/summary.js';

export interface BehaviourChange extends Behaviour {
  /** For a changed item: its earlier `detail`, or how a script was started, if that was different. */
  was?: string;
}

export interface BehaviourChanges {
  added: BehaviourChange[];
  removed: BehaviourChange[];
  changed: BehaviourChange[];
}

/**
 * Compares what two versions do, including every setting that was changed or removed. A host, a variable or a package
 * is new only if no file of the old version had it. A line that only moved is not a change.
 */
export function compareBehaviour(old: Subject, next: Subject): BehaviourChanges {
  const [before, after] = [byIdentity(old, next), byIdentity(next, old)];
  const changes: BehaviourChanges = { added: [], removed: [], changed: [] };
  for (const key of new Set([...after.keys(), ...before.keys()])) {
    const [earlier, later] = [byContent(before.get(key)), byContent(after.get(key))];
    const [gone, arrived] = [onlyIn(earlier, later), onlyIn(later, earlier)];
    for (const [index, item] of arrived.entries()) {
      const replaced = gone[index];
      // A new setting is reported only if it lets the agent do more, or if its effect is unknown.
      if (replaced === undefined && item.kind === 'setting' && !isListed(item)) continue;
      if (replaced === undefined) changes.added.push(withoutInternalFields(item));
      // A restriction that gives way to a neutral value is reported as the removal of that restriction.
      else if (replaced.effect === 'restricts' && item.effect === 'other')
        changes.removed.push(withoutInternalFields(replaced));
      else changes.changed.push({ ...withoutInternalFields(item), ...earlierState(replaced, item) });
    }
    for (const item of gone.slice(arrived.length)) changes.removed.push(withoutInternalFields(item));
  }
  return changes;
}

/** A script counts as changed when a hook or job starts or stops running it, even if the file is the same. */
function earlierState(old: Fact, next: Fact): Pick<BehaviourChange, 'was'> {
  if (old.kind === 'script' && old.automatic !== next.automatic) {
    const start = old.automatic ? 'run automatically, now only on request' : 'run only on request, now automatically';
    const isSameText = contentOf({ ...old, automatic: next.automatic }) === contentOf(next);
    return { was: `${start}; its text ${isSameText ? 'is the same' : 'also changed'}` };
  }
  return old.detail === next.detail ? {} : { was: old.detail };
}

/**
 * Groups one version's facts so that they can be paired with the other's. If only this version has an MCP server, its
 * settings are left out, because the line about the server already covers them.
 */
function byIdentity(subject: Subject, other: Subject): Map<string, Fact[]> {
  const shared = new Set(factsOf(other).flatMap(({ kind, name }) => (kind === 'mcp-server' ? name : [])));
  const settings = unlistedSettings(subject).filter(
    ({ name }) => !name.startsWith('mcp_servers.') || shared.has(name.split('.')[1] ?? ''),
  );
  return groupBy([...factsOf(subject), ...settings], (fact) =>
    [fact.kind, fact.name, isMention(fact) ? '' : fact.path].join('\0'),
  );
}

/** A host, a variable or a package is only mentioned by a file, so its `detail` is all that there is to compare. */
function byContent(facts: readonly Fact[] = []): Map<string, Fact[]> {
  return groupBy(facts, (fact) => (isMention(fact) ? (fact.detail ?? '') : contentOf(fact)));
}

function onlyIn(side: Map<string, Fact[]>, other: Map<string, Fact[]>): Fact[] {
  return [...side].filter(([content]) => !other.has(content)).map(([, [first]]) => first as Fact);
}
