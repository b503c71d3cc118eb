import { groupBy } from '../../core/groups.js';
import type { Subject } from '../../core/subject.js';
import { factsOf } from '../../hermes/behaviour/behaviour.js';
import { type Behaviour, contentOf, type Fact, shown } from '../../hermes/behaviour/fact.js';
import { isMention } from '../../hermes/behaviour/summary.js';

export interface BehaviourChange extends Behaviour {
  /** Of what changed: its earlier detail, where that differs. */
  was?: string;
}

export interface BehaviourChanges {
  added: BehaviourChange[];
  removed: BehaviourChange[];
  changed: BehaviourChange[];
}

/** A host, a variable or a package is new only if no file of the old version had it. A moved line is no change. */
export function compareBehaviour(old: Subject, next: Subject): BehaviourChanges {
  const [before, after] = [byIdentity(old), byIdentity(next)];
  const changes: BehaviourChanges = { added: [], removed: [], changed: [] };
  for (const key of new Set([...after.keys(), ...before.keys()])) {
    const [earlier, later] = [byContent(before.get(key)), byContent(after.get(key))];
    const [gone, come] = [onlyIn(earlier, later), onlyIn(later, earlier)];
    for (const [index, item] of come.entries()) {
      const replaced = gone[index];
      if (replaced === undefined) changes.added.push(item);
      else changes.changed.push({ ...item, ...(replaced.detail !== item.detail && { was: replaced.detail }) });
    }
    for (const item of gone.slice(come.length)) changes.removed.push(item);
  }
  return changes;
}

function byIdentity(subject: Subject): Map<string, Fact[]> {
  return groupBy(factsOf(subject), (fact) => [fact.kind, fact.name, isMention(fact) ? '' : fact.path].join('\0'));
}

function byContent(facts: readonly Fact[] = []): Map<string, Fact[]> {
  return groupBy(facts, (fact) => (isMention(fact) ? (fact.detail ?? '') : contentOf(fact)));
}

function onlyIn(side: Map<string, Fact[]>, other: Map<string, Fact[]>): Behaviour[] {
  return [...side].filter(([content]) => !other.has(content)).map(([, [first]]) => shown(first as Fact));
}
