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
  /** The trigger's id, its priority and the pattern that matched; null for a name or an alias. */
  trigger: string | null;
  priority: string | null;
  pattern: string | null;
}

export interface Route {
  /** The best matches: one, or none, or several that are equally good. */
  best: RouteMatch[];
  /** What the request is about, without the prefix and the name that it began with. */
  topic: string;
}

/** Tries a canonical name, then an alias, then triggers by priority, then the fallback. */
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

// Scripts written without spaces are matched character by character.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}])+/gu;

/** Words with a space on each side, so that one phrase includes another only as whole words. */
function phrase(text: string): string {
  return ` ${(text.normalize('NFC').toLowerCase().replace(/['’]/g, '').match(WORD) ?? []).join(' ')} `;
}

interface Ranked {
  match: RouteMatch;
  /** Compared item by item; lower is better. */
  rank: number[];
}

function triggerMatches(capability: Capability, words: string): Ranked[] {
  const { deprecation, priorities } = capability.rules.contract;
  const triggers = mergeGroup(capability.files, 'TRIGGERS').entries.filter(
    (entry) => !isDeprecated(entry, deprecation),
  );
  return triggers.flatMap((trigger) => {
    const place = priorities.indexOf(valueAt(trigger.value, 'priority') as string);
    const urgency = place === -1 ? priorities.length : place;
    const patterns = listAt(trigger.value, 'patterns').filter((pattern) => typeof pattern === 'string');
    const matches = patterns.flatMap((pattern): Ranked[] => {
      const wanted = phrase(pattern);
      if (wanted.trim() === '' || !words.includes(wanted)) return [];
      return [
        { match: matchOf(capability, 'trigger', trigger, pattern), rank: [0, urgency, -wanted.split(' ').length] },
      ];
    });
    const catchesAll = valueAt(trigger.value, 'fallback') === true || patterns.includes('*');
    return catchesAll
      ? [...matches, { match: matchOf(capability, 'fallback', trigger), rank: [1, urgency, 0] }]
      : matches;
  });
}

function compareRanks(a: Ranked, b: Ranked): number {
  return a.rank.map((item, index) => item - (b.rank[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

/** Those that share the top rank, one for each capability. */
function bestOf(matches: Ranked[]): RouteMatch[] {
  const sorted = matches.toSorted(compareRanks);
  const best = new Map<string, RouteMatch>();
  for (const { match } of sorted.filter((each) => compareRanks(each, sorted[0] as Ranked) === 0)) {
    if (!best.has(match.instructions)) best.set(match.instructions, match);
  }
  return [...best.values()];
}
