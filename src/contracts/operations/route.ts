import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { openTarget } from '../../pack/open/open.js';
import { readCapabilities } from '../capability/capability.check.js';
import { type RouteMatch, route } from '../capability/route.js';
import { judgeUse, ruleFilesAbove } from './inputs.js';

/** The fields of the match are null if nothing matched, or if several `candidates` matched equally well. */
export type RouteResult = Outcome & { [Key in keyof RouteMatch]: RouteMatch[Key] | null } & {
  topic: string;
  candidates: RouteMatch[];
};

const NO_MATCH = { capability: null, instructions: null, via: null, trigger: null, priority: null, pattern: null };

/**
 * Finds which of a pack's capabilities (the folders under capabilities/) should handle the request in `text`. It tries
 * their names, then their aliases, then their triggers.
 */
export async function routeCapability(path: string, text: string, options: CommonOptions = {}): Promise<RouteResult> {
  const target = await openTarget(path, { whole: true });
  const { capabilities, findings } = readCapabilities(target, ruleFilesAbove(target));
  if (target.readable && capabilities.length === 0)
    throw new PackError(
      'not-found',
      `${path} holds no capabilities`,
      'Give a pack or folder that has capabilities/NAME/instructions.md.',
    );
  const { best, topic } = route(capabilities, text);
  const faults = findings.filter(({ severity }) => severity !== 'note');
  const outcome = judgeUse(target, target.readable ? faults.concat(routingFaults(best)) : [], options);
  const match = best.length === 1 ? (best[0] as RouteMatch) : NO_MATCH;
  return { ...outcome, ...match, topic, candidates: best };
}

function routingFaults(best: readonly RouteMatch[]): RawFinding[] {
  if (best.length === 1) return [];
  return [finding(best.length === 0 ? 'capability/no-route' : 'capability/ambiguous-route', '')];
}
