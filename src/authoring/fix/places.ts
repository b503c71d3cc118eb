import { isTestOrExample } from '../../core/file-roles.js';
import { CATALOGUE, type Code, digestOf, type RawFinding } from '../../core/finding.js';
import { locator, type Position } from '../../core/text.js';
import type { RepeatedValue, ScrubContext } from '../../scrub/context.js';
import { isDistinctiveName } from '../../scrub/local/builder-identity.js';
import { isRepeat, lineBefore } from '../../scrub/rule.js';
import { fileScanner } from '../../scrub/scan-task.js';
import { createScanner, type Span } from '../../scrub/scanner.js';
import { columnHeading } from '../../scrub/secrets/labels.js';
import { topicOf } from '../../scrub/topics.js';
import { unescaped } from './unescaped.js';

/** One place where a found value appears in a text. A repeat has the code of the finding that it repeats. */
export interface Place extends Span {
  /** The digest of the finding that first identified the value. */
  digest?: string;
  /** For a repeat, the value as it was first found. */
  repeats?: string;
  /** If a repeat of another secret lies in this place, the digest of that secret. */
  holds?: string | undefined;
  /** The place repeats a login outside a home path. */
  isLoginOutsidePath?: boolean;
  /** Nothing here proves that the value is private. */
  doubtful?: boolean;
  /** The place is base64 or hex text, which may hold more than the value. */
  encoded?: boolean;
}

const ENCODED = /^[\w+/=\r\n-]{16,}$/;

const isLogin = ({ code, value }: RepeatedValue): boolean =>
  code === 'identity/home-path' || (code === 'identity/shell-prompt' && !value.includes('@'));
const compare = (a: Position, b: Position): number => a.line - b.line || a.column - b.column;

/** For each of these sorted spans, the findings that start inside it. */
function findingsIn(text: string, spans: readonly Span[], findings: readonly RawFinding[]): RawFinding[][] {
  const placed = findings.filter((found): found is RawFinding & Position => found.line !== null).sort(compare);
  const positionOf = locator(text);
  let next = 0;
  const takeBefore = (offset: number): RawFinding[] => {
    const [first, limit] = [next, positionOf(offset)];
    while (next < placed.length && compare(placed[next] as Position, limit) < 0) next++;
    return placed.slice(first, next);
  };
  return spans.map(({ start, end }) => {
    takeBefore(start);
    return takeBefore(end);
  });
}

/**
 * Returns a function that finds where a text holds values that the scrub reports, with what a fix needs to know about
 * each. The places are sorted and never overlap.
 */
export function placeFinder(context: ScrubContext): (text: string, path: string) => Place[] {
  const [scanner, scanFile] = [createScanner(context), fileScanner(context)];
  const given = new Map(context.repeated?.toReversed().map((each) => [each.digest, each]));
  return (text, path) => {
    const spans = scanner.findSpans(text, path);
    if (spans.length === 0) return [];
    const { findings, values } = scanFile({ path, bytes: Buffer.from(text), executable: false });
    const readable = new Set(values.map(({ digest }) => digest));
    const own = findingsIn(text, spans, findings);
    return spans.map((merged, index) => {
      // If a value has a hidden character inside it, the span may have that character's code. The value's code is used.
      const leak = CATALOGUE[merged.code].invisible && own[index]?.find(({ code }) => CATALOGUE[code].leak);
      const span = leak ? { ...merged, code: leak.code, severity: leak.severity } : merged;
      const value = text.slice(span.start, span.end);
      // A scan limits the number of findings for one file, so a span may have no finding.
      const listed = own[index]?.find(({ code }) => code === span.code);
      const { digest = digestOf(value), repeatOf = '' } = listed ?? {};
      const first = given.get(repeatOf);
      const isKnown = own[index]?.some((found) => CATALOGUE[found.code].local && !isRepeat(found));
      const isQuestion = isRepeat(span) || (!span.proven && topicOf(span.code, value, path) !== undefined);
      return {
        ...span,
        digest,
        ...(first && { code: first.code, digest: first.digest, repeats: first.value }),
        isLoginOutsidePath: first !== undefined && isLogin(first) && !follows(HOME_FOLDER, text, span.start),
        holds: own[index]?.find(({ code }) => code === 'secret/repeated')?.repeatOf,
        doubtful: isQuestion && !isKnown,
        encoded: listed !== undefined && !readable.has(digest) && ENCODED.test(value),
      };
    });
  };
}

/** Whether the scrub finds this by looking up a known word. If so, each place can be edited independently. */
export function isListedWording(code: Code): boolean {
  return code === 'identity/private-term' || code === 'identity/private-project' || code === 'identity/builder';
}

const CONTEXT_LENGTH = 400;

/** Whether the text before `start` matches the pattern, either as written or with its escapes decoded. */
function follows(pattern: RegExp, text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  return pattern.test(before) || pattern.test(unescaped(before));
}

/**
 * Whether the value is labelled as a password, earlier in its line or in the heading of its table column. The flag in
 * `curl -u login:password` counts as such a label.
 */
export function followsPasswordName(text: string, start: number): boolean {
  const before = lineBefore(text, start, 80);
  return (
    /pass(?:w|phrase|code)|_pass\b|(?<![$({])pwd/i.test(before + columnHeading(text, start)) ||
    /\s(?:-u|--user)[ =]\S+:$/.test(before)
  );
}

const USERS_FOLDER = /users[/\\-]{1,4}$/i;
const HOME_FOLDER = /(?:users|home\d?)[/\\-]{1,4}$/i;

/** Each of these gives access to whoever has it, so they are almost never published on purpose. */
const CREDENTIALS: readonly Code[] = ['secret/url-password', 'secret/webhook-url', 'secret/jwt'];
/**
 * Names for a secret. "key" alone does not count, because it often means an id, as in `sortKey`. Nor does the "SECRET"
 * in a placeholder from an earlier fix.
 */
const SECRETS_NAME = String.raw`(?:(?:api|access|private|signing|encryption|subscription|licen[sc]e|master)[ -]?|_)key|secret(?![_\d]*_HERE)|token|credential|authorization|bearer|cookie`;
/**
 * Matches a secret's name just before a value. Up to two words such as "is" or "Bearer" may come between them, or the
 * comma in `getenv("API_KEY", "default")`.
 */
const AFTER_NAME = new RegExp(
  String.raw`(?:${SECRETS_NAME})[\w-]{0,20}(?:[^\w,{]{1,24}(?:[a-z]{1,8}[^\w,{]{1,4}){0,2}|["'], ?["'])$`,
  'i',
);

function isCredential({ code, start }: Place, text: string): boolean {
  if (code === 'secret/unknown-token') return followsPasswordName(text, start);
  if (code !== 'secret/literal') return CREDENTIALS.includes(code);
  return followsPasswordName(text, start) || follows(AFTER_NAME, text, start);
}

/** A path under `Users` (macOS and Windows) is taken to be a person's. One under `/home` may belong to a service. */
export function isPersonsHome({ code, start }: Place, text: string): boolean {
  return code === 'identity/home-path' && follows(USERS_FOLDER, text, start);
}

/**
 * Whether a fix may replace an unproven value without asking: a credential outside tests and examples, or a login that
 * looks like a person's. Any other unproven value may well be public, so it stays a question.
 */
export function isLikelyPrivate(place: Place, text: string, path: string): boolean {
  const { code, start, end, repeats } = place;
  if (repeats !== undefined) return false;
  if (code !== 'identity/home-path') return isCredential(place, text) && !isTestOrExample(path);
  const isDistinctive = follows(HOME_FOLDER, text, start) && isDistinctiveName(unescaped(text.slice(start, end)));
  return isDistinctive || isPersonsHome(place, text);
}
