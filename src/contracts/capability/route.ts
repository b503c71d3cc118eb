import { joinPath } from '../../core/paths.js';
import { listAt, valueAt } from '../../core/shape.js';
import type { Capability } from './capability.check.js';
import { isDeprecated } from './entries.js';
import { type Entry, mergeGroup } from './groups.js';

export interface RouteMatch {
  capability: string;
  /** The path of the file that the agent should read next. */
  instructions: string;
  via: 'name' | 'alias' | 'trigger' | 'fallback';
  /** The id and priority of the trigger that matched, and its pattern. All are null for a match by name or alias. */
  trigger: string | null;
  priority: string | null;
  pattern: string | null;
}

export interface Route {
  /** The best match. The list is empty if nothing matched, and has several items if they are equally good. */
  best: RouteMatch[];
  /** The request, without the route prefix or capability name that it began with. */
  topic: string;
}

/**
 * Finds the capability for a request. It tries a capability's name, then an alias, then triggers, then the fallback.
 */
export function route(capabilities: readonly Capability[], text: string): Route {
  const request = withoutPrefix(text.trim().normalize('NFC'), capabilities);
  const [, firstWord = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(request) ?? [];
  const named = capabilities.filter(({ name }) => same(name, firstWord.replace(/[:,.!?]$/, '')));
  if (named.length > 0) return { best: named.map((capability) => matchOf(capability, 'name')), topic: rest };
  const aliased = capabilities.filter(({ name, rules }) =>
    rules.contract.aliases.some(({ alias, capability }) => same(alias, request) && same(capability, name)),
  );
  if (aliased.length > 0) return { best: aliased.map((capability) => matchOf(capability, 'alias')), topic: '' };
  const words = phrase(request);
  return { best: bestOf(capabilities.flatMap((capability) => triggerMatches(capability, words))), topic: request };
}

function same(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

function withoutPrefix(text: string, capabilities: readonly Capability[]): string {
  const prefix = capabilities
    .map(({ rules }) => rules.contract.routePrefix)
    .find((start) => same(text.slice(0, start.length + 1).trimEnd(), start));
  return text
    .slice(prefix?.length ?? 0)
    .trimStart()
    .replace(/^\//, '');
}

function matchOf(
  { name, folder, rules }: Capability,
  via: RouteMatch['via'],
  trigger?: Entry,
  pattern?: string,
): RouteMatch {
  const field = (key: string): string | null => {
    const value = valueAt(trigger?.value, key);
    return typeof value === 'string' ? value : null;
  };
  const instructions = joinPath(folder, rules.contract.instructionFile);
  return {
    capability: name,
    instructions,
    via,
    trigger: field('id'),
    priority: field('priority'),
    pattern: pattern ?? null,
  };
}

// In scripts that have no spaces between words, such as Chinese and Thai, each character counts as a word.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}])+/gu;

/** Normalises text to lower-case words with a space on each side, so that `includes` matches only whole words. */
function phrase(text: string): string {
  return ` ${(text.normalize('NFC').toLowerCase().replace(/['’]/g, '').match(WORD) ?? []).join(' ')} `;
}

interface Ranked {
  match: RouteMatch;
  /**
   * The sort key, in which lower is better: 1 for a fallback, then the priority, then minus the length of the phrase.
   */
  rank: number[];
}

function triggerMatches(capability: Capability, words: string): Ranked[] {
  const { deprecation, priorities } = capability.rules.contract;
  const triggers = mergeGroup(capability.files, 'TRIGGERS').entries.filter(
    (entry) => !isDeprecated(entry, deprecation),
  );
  return triggers.flatMap((trigger) => {
    const place = priorities.indexOf(valueAt(trigger.value, 'priority') as string);
    const priorityRank = place === -1 ? priorities.length : place;
    const patterns = listAt(trigger.value, 'patterns').filter((pattern) => typeof pattern === 'string');
    const matches = patterns.flatMap((pattern): Ranked[] => {
      const wanted = phrase(pattern);
      if (wanted.trim() === '' || !words.includes(wanted)) return [];
      return [
        { match: matchOf(capability, 'trigger', trigger, pattern), rank: [0, priorityRank, -wanted.split(' ').length] },
      ];
    });
    const catchesAll = valueAt(trigger.value, 'fallback') === true || patterns.includes('*');
    return catchesAll
      ? [...matches, { match: matchOf(capability, 'fallback', trigger), rank: [1, priorityRank, 0] }]
      : matches;
  });
}

function compareRanks(a: Ranked, b: Ranked): number {
  return a.rank.map((item, index) => item - (b.rank[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

/** Returns the matches that share the best rank, with at most one for each capability. */
function bestOf(matches: Ranked[]): RouteMatch[] {
  const sorted = matches.toSorted(compareRanks);
  const best = new Map<string, RouteMatch>();
  for (const { match } of sorted.filter((each) => compareRanks(each, sorted[0] as Ranked) === 0)) {
    if (!best.has(match.instructions)) best.set(match.instructions, match);
  }
  return [...best.values()];
}
