import type { BehaviourKind } from '../../hermes/behaviour/fact.js';
import type { PartKind } from './part.js';

/** Format 1 also had a decision for each script, package and host. */
export type ItemKind = 'finding' | 'license' | PartKind | BehaviourKind;

/** One line of a reviews file. */
export interface Decision {
  pack: string;
  version?: string;
  path: string;
  kind: ItemKind;
  name: string;
  digest: string;
  reason: string;
  by?: string;
  /** A line in format 1 has none, and keeps its own kind of digest. */
  date?: string;
}

export type Place = Pick<Decision, 'kind' | 'name' | 'path'>;

/** In place of a digest: the reviewer accepted that the part is gone. */
export const REMOVED = 'removed';

/** A skill with another name and a component with another licence are still in the same place. */
export function placeOf({ kind, name, path }: Place): string {
  const within = kind === 'skill' || kind === 'license' ? '' : kind === 'finding' ? ruleFamily(name) : name;
  return [path, kind, within].join('\0');
}

export function isOnPart({ kind }: Pick<Decision, 'kind'>): boolean {
  return kind !== 'finding' && kind !== 'license';
}

/** Which rule finds a secret may change from one version to the next. */
export function ruleFamily(code: string): string {
  return code.replace(/^(secret)\/.*/, '$1');
}
