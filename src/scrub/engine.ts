import { CATALOGUE, type Code } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import type { ScrubContext } from './context.js';
import { attributionTest } from './identities/attribution.js';
import { localRules } from './local/rules.js';
import { longRunRule } from './long-runs.js';
import { Prefilter } from './prefilter.js';
import { isTooLongToTry, wordsForLegacyEncodings } from './readers/legacy-encodings.js';
import { readingsFor } from './readers/readings.js';
import { isRepeat, type Match, type Range } from './rule.js';
import { commonRules } from './rules.js';
import { type TextJob, TextScan } from './text-scan.js';

/**
 * Runs every rule for secrets, identities and hidden characters on one text, and returns the matches in order. Matches
 * do not overlap, except those of hidden characters and of local knowledge, which is what only the builder's machine
 * knows, such as its private list.
 */
export type Engine = (bytes: Buffer, job: EngineJob) => Match[];

interface EngineJob extends TextJob {
  /** If given, matches that fail this test are dropped. */
  counts?: ((match: Match) => boolean) | undefined;
}

let common: Prefilter | undefined;

/** When two rules match one value, the code that comes earlier in this list is reported, as it is more specific. */
const PRECEDENCE: readonly (Code | 'proven')[] = [
  'secret/private-key',
  'secret/token',
  // This entry is for any proven match, whatever its code. It outranks every question, so that an answer cannot clear
  // it.
  'proven',
  'secret/unopened-container',
  'secret/jwt',
  'secret/webhook-url',
  'secret/url-password',
  'secret/literal',
  'secret/unknown-token',
  'secret/weak-password',
  'secret/known-credential',
  'identity/private-link',
  'identity/shell-prompt',
];

/** The match with the lower rank wins. Errors beat warnings, and a match with its own message beats one without. */
function rank({ code, severity, message, proven, marked }: Match): number {
  const index = PRECEDENCE.indexOf(proven ? 'proven' : code);
  // "Possibly a Fireworks key" tells the author more than "a secret is given as a literal value".
  const lead = marked && message ? 1.5 : 0;
  const isVague = code === 'identity/private-term' || code === 'identity/builder' || isRepeat({ code });
  return (
    (index === -1 ? PRECEDENCE.length + Number(isVague) : index - lead) +
    (severity === 'error' ? 0 : 100) +
    (message ? 0 : 0.5)
  );
}

/** Joins matches that overlap. The joined match covers all of them, so that no waiver or mask leaves a part out. */
export function mergeOverlaps<T extends Match>(matches: readonly T[]): T[] {
  const joined: T[] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (last === undefined || match.start >= last.end) joined.push(match);
    else
      joined[joined.length - 1] = {
        ...(rank(match) < rank(last) ? match : last),
        inside: last.inside ?? match.inside,
        start: last.start,
        end: Math.max(last.end, match.end),
      };
  }
  return joined;
}

/** Sets `part` on each joined match of which exactly one smaller piece was found without decoding. */
function withParts(joined: readonly Match[], matches: readonly Match[]): Match[] {
  const written = mergeOverlaps(matches.filter(({ asWritten }) => asWritten));
  let next = 0;
  return joined.map((match) => {
    const first = next;
    while ((written[next]?.start ?? Infinity) < match.end) next++;
    const part = next - first === 1 ? written[first] : undefined;
    return part && part.end - part.start < match.end - match.start ? { ...match, part } : match;
  });
}

/**
 * A repeat is a copy of a value that was first found elsewhere. It is dropped if another match of the same kind (secret
 * or identity) covers it or starts at the same offset.
 */
function withoutCoveredRepeats(matches: readonly Match[]): Match[] {
  const reached = new Map<string | undefined, Range>();
  const inOrder = matches.toSorted((a, b) => a.start - b.start || Number(isRepeat(a)) - Number(isRepeat(b)));
  return inOrder.filter((match) => {
    const { leak, local } = CATALOGUE[match.code];
    const last = reached.get(leak) ?? { start: -1, end: 0 };
    if (!local && match.end > last.end) reached.set(leak, match);
    return !isRepeat(match) || (match.end > last.end && match.start !== last.start);
  });
}

/**
 * Merges overlapping matches, but keeps those of local knowledge apart. If they could widen other matches, the waivers
 * in an archive would depend on the machine that built it.
 */
function mergeWithinKinds(matches: Match[]): Match[] {
  if (matches.length < 2) return matches;
  const groups = groupBy(matches, ({ code }) => (CATALOGUE[code].local || CATALOGUE[code].invisible ? code : ''));
  return withoutCoveredRepeats([...groups.values()].flatMap((group) => withParts(mergeOverlaps(group), group)));
}

/** Indexes the rules that every scan uses. Calling this while there is time to spare makes the first scan faster. */
export function prepareScanning(): Prefilter {
  common ??= new Prefilter(commonRules(), longRunRule.check);
  return common;
}

/** Builds the engine from the common rules and the rules for this context's private terms and credentials. */
export function createEngine(context: ScrubContext): Engine {
  const { values, words } = localRules(context);
  const rules = new Prefilter([...values, ...words], longRunRule.check, prepareScanning());
  const readings = readingsFor(
    rules,
    words.length > 0 ? { rules: new Prefilter(words, () => undefined), local: context.local } : undefined,
  );
  const searchesLegacyEncodings = wordsForLegacyEncodings(context.local).length > 0;
  const isAttribution = attributionTest(context);
  return (bytes, job) => {
    const { counts } = job;
    const isExcused: typeof isAttribution = (scan, match) => counts?.(match) === false || isAttribution(scan, match);
    const matches = new TextScan(job, isExcused).run(bytes, rules, readings);
    if (searchesLegacyEncodings && !counts && !job.binary && isTooLongToTry(bytes))
      matches.push({ code: 'identity/unknown-encoding', severity: 'error', start: 0, end: bytes.length });
    return mergeWithinKinds(matches);
  };
}
