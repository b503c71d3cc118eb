import { readCapabilities } from '../../contracts/capability/read.js';
import { type RouteMatch, route } from '../../contracts/capability/route.js';
import { PackError } from '../../model/errors.js';
import { finding, type RawFinding } from '../../model/finding.js';
import { maskStrings } from '../../model/mask-strings.js';
import type { Outcome, Strictness } from '../../model/outcome.js';
import { openPart } from '../open-part.js';
import { judge } from './judge.js';
import { ruleFilesAbove } from './surroundings.js';

/** The fields of the match are null when there is none, or when `candidates` holds several. */
export type RouteResult = Outcome & { [Key in keyof RouteMatch]: RouteMatch[Key] | null } & {
  topic: string;
  candidates: RouteMatch[];
};

const NO_MATCH = { capability: null, instructions: null, via: null, trigger: null, priority: null, pattern: null };

/** Finds the capability for a request: by name, then by alias, then by trigger. */
export async function routeCapability(path: string, text: string, options: Strictness = {}): Promise<RouteResult> {
  const target = await openPart(path);
  const { capabilities, findings } = readCapabilities(target, ruleFilesAbove(target));
  if (target.readable && capabilities.length === 0)
    throw new PackError(`${path} holds no capabilities`, 'Each folder directly under capabilities/ is one.');
  const { best, topic } = route(capabilities, text);
  const faults = findings.filter(({ severity }) => severity !== 'note');
  const outcome = judge(target, target.readable ? faults.concat(routingFaults(best)) : [], options);
  const match = best.length === 1 ? (best[0] as RouteMatch) : NO_MATCH;
  return { ...outcome, ...maskStrings({ ...match, topic, candidates: best }, target.mask) };
}

function routingFaults(best: readonly RouteMatch[]): RawFinding[] {
  if (best.length === 1) return [];
  return [finding(best.length === 0 ? 'capability/no-route' : 'capability/ambiguous-route', '')];
}
