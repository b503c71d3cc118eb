import { CATALOGUE, type Code } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import type { ScrubContext } from './context.js';
import { addressRules } from './identities/addresses.js';
import { attributionTest } from './identities/attribution.js';
import { chatIdRules } from './identities/chat-ids.js';
import { homePathRules } from './identities/home-paths.js';
import { hostRules } from './identities/hosts.js';
import { linkRules, taskRule } from './identities/links.js';
import { localRules, repeatMessage } from './local/rules.js';
import { checkLongRun } from './long-runs.js';
import { Prefilter } from './prefilter.js';
import { isTooLongToTry } from './readers/legacy-encodings.js';
import { readingsFor } from './readers/readings.js';
import { isRepeat, type Match, type Rule } from './rule.js';
import { assignmentRule } from './secrets/assignments.js';
import { passwordColumnRule } from './secrets/columns.js';
import { commandRules } from './secrets/commands.js';
import { cookieRules } from './secrets/cookies.js';
import { privateKeyRules } from './secrets/private-keys.js';
import { jwtRule, tokenRules } from './secrets/tokens.js';
import { urlRules } from './secrets/urls.js';
import { type TextJob, TextScan } from './text-scan.js';
import { unicodeRule } from './unicode.js';

/** Returns matches in order. Only those of local knowledge and of hidden characters overlap others. */
export type Engine = (bytes: Buffer, job: TextJob) => Match[];

let common: Prefilter | undefined;

/** The rules that are the same for every scan. */
function commonRules(): Rule[] {
  const secrets = [
    ...tokenRules(),
    jwtRule,
    ...privateKeyRules,
    ...urlRules,
    ...cookieRules,
    assignmentRule,
    passwordColumnRule,
    ...commandRules(),
  ];
  const identities = [...homePathRules, ...addressRules, ...hostRules, ...chatIdRules, ...linkRules, taskRule];
  return [...secrets, ...identities, unicodeRule];
}

/** Of two rules that match one value, the earlier says more about it. */
const PRECEDENCE: readonly Code[] = [
  'secret/private-key',
  'secret/token',
  'secret/jwt',
  'secret/webhook-url',
  'secret/url-password',
  'secret/literal',
  'secret/unknown-token',
  'secret/known-credential',
  'identity/private-link',
  'identity/shell-prompt',
];

function rank({ code, severity, message }: Match): number {
  const index = PRECEDENCE.indexOf(code);
  const isVague = code === 'identity/private-term' || code === 'identity/builder' || isRepeat({ code });
  return (
    (index === -1 ? PRECEDENCE.length + Number(isVague) : index) +
    (severity === 'error' ? 0 : 100) +
    (message ? 0 : 0.5)
  );
}

/** Joins matches that overlap. The joined one covers both, so that no waiver or mask leaves a part out. */
export function mergeOverlaps<T extends Match>(matches: readonly T[]): T[] {
  const joined: T[] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (last === undefined || match.start >= last.end) joined.push(match);
    else
      joined[joined.length - 1] = {
        ...(rank(match) < rank(last) ? match : last),
        start: last.start,
        end: Math.max(last.end, match.end),
      };
  }
  return joined;
}

/** The joined match, with the one part of it that the bytes show as they stand. */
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

/** A repeat says nothing new where an error of the same kind covers it, or opens it at the value's own place. */
function withoutCoveredRepeats(matches: readonly Match[], path: string): Match[] {
  const reached = new Map<string | undefined, number>();
  let last: Match | undefined;
  const inOrder = matches.toSorted((a, b) => a.start - b.start || Number(isRepeat(a)) - Number(isRepeat(b)));
  return inOrder.filter((match) => {
    const { leak, local } = CATALOGUE[match.code];
    if (!isRepeat(match)) last = match;
    else if (
      last?.start === match.start &&
      last.severity === 'error' &&
      match.message === repeatMessage({ ...last, path })
    )
      return false;
    const end = reached.get(leak) ?? 0;
    if (match.severity === 'error' && !local) reached.set(leak, Math.max(end, match.end));
    return !isRepeat(match) || match.end > end;
  });
}

/** Local matches are kept apart: if they changed the others, the waivers that ship would depend on the machine. */
function mergeWithinKinds(matches: Match[], path: string): Match[] {
  if (matches.length < 2) return matches;
  const groups = groupBy(matches, ({ code }) => (CATALOGUE[code].local || CATALOGUE[code].invisible ? code : ''));
  return withoutCoveredRepeats(
    [...groups.values()].flatMap((group) => withParts(mergeOverlaps(group), group)),
    path,
  );
}

export function createEngine(context: ScrubContext): Engine {
  common ??= new Prefilter(commonRules(), checkLongRun);
  const { values, words } = localRules(context);
  const rules = new Prefilter([...values, ...words], checkLongRun, common);
  const readings = readingsFor(
    rules,
    words.length > 0 ? { rules: new Prefilter(words, () => undefined), local: context.local } : undefined,
  );
  const isAttribution = attributionTest(context);
  return (bytes, job) => {
    const matches = new TextScan(job, isAttribution).run(bytes, rules, readings);
    if (context.local.terms.length > 0 && !job.binary && isTooLongToTry(bytes))
      matches.push({ code: 'identity/unknown-encoding', severity: 'error', start: 0, end: bytes.length });
    return mergeWithinKinds(matches, job.path);
  };
}
