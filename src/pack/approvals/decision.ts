import type { BehaviourKind } from '../../hermes/behaviour/fact.js';
import type { PartKind } from './part.js';

/**
 * What a decision is about. `BehaviourKind` is here for format 1, which had a decision for each script, package and
 * host.
 */
export type ItemKind = 'finding' | 'license' | PartKind | BehaviourKind;

/**
 * A reviewer's approval of one item: a part of a pack, a licence or a finding. It is one line of a reviews file, and
 * counts only for content with this `digest`.
 */
export interface Decision {
  pack: string;
  version?: string;
  path: string;
  kind: ItemKind;
  name: string;
  digest: string;
  reason: string;
  by?: string;
  /** Lines in format 1, which release 0.2.0 wrote, have no date. That is how they are recognised. */
  date?: string;
}

export type Place = Pick<Decision, 'kind' | 'name' | 'path'>;

/** Stored instead of a digest when the reviewer has accepted that a part was removed. */
export const REMOVED = 'removed';

/** A key for where an item is, whatever its content. A renamed skill, or a folder with a new licence, keeps its key. */
export function placeOf({ kind, name, path }: Place): string {
  const within = kind === 'skill' || kind === 'license' ? '' : kind === 'finding' ? ruleFamily(name) : name;
  return [path, kind, within].join('\0');
}

/** Whether a decision is about the pack's content, as opposed to a licence or a finding. */
export function isOnPart({ kind }: Pick<Decision, 'kind'>): boolean {
  return kind !== 'finding' && kind !== 'license';
}

/** Treats all `secret/` codes as one, because another version of this tool may find the same secret by another rule. */
export function ruleFamily(code: string): string {
  return code.replace(/^(secret)\/.*/, '$1');
}
