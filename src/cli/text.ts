import { APPROVED, type Code, type Finding, type Occurrence, placeText, type Severity } from '../core/finding.js';
import { addIfNew, groupBy } from '../core/groups.js';
import type { Outcome } from '../core/outcome.js';
import { answersOf, findingsByQuestion, isError, isWaitingForAnswers } from '../core/question-parts.js';
import { plural, printable } from '../core/text.js';
import type { View } from '../core/view.js';
import { firstLines } from '../core/view.js';

export interface TextOptions {
  color: boolean;
  /**
   * Show every finding. Otherwise only the first few of each code are shown, and those that do not block may only be
   * counted.
   */
  verbose: boolean;
  strict?: boolean | undefined;
}

const ANSI = { error: 31, warning: 33, question: 35, note: 36, good: 32, dim: 2 } as const;
type Paint = (style: keyof typeof ANSI, text: string) => string;

const WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];
const PLACES_SHOWN = { blocking: 10, other: 3 } as const;
const QUESTIONS_SHOWN = 20;
/** With this many errors and warnings or fewer, all are shown, which saves the user a second run with --verbose. */
const FEW = 5;
/** These notes need an action that no other message mentions, so they are shown like warnings. */
const NOTES_SHOWN: readonly Code[] = ['source/old-sync-state', 'source/sync-key-missing'];

/** Renders the default text output: the command's own lines, the findings, the verdict and the next step. */
export function renderText(outcome: Outcome, view: View, options: TextOptions): string {
  const paint: Paint = (style, text) => (options.color ? `\x1b[${ANSI[style]}m${text}\x1b[0m` : text);
  const next = view.next ?? generalStep(outcome);
  const tone = outcome.ok ? 'good' : isWaitingForAnswers(outcome) ? 'question' : 'error';
  const blocks = [
    (view.body ?? []).map(printable),
    ...findingBlocks(outcome, paint, options),
    firstLines(answeredLines(outcome, paint, options.verbose), options.verbose),
    firstLines(waivedLines(outcome, paint), options.verbose),
    [
      paint(tone, printable(view.verdict)) + tally(outcome),
      ...(view.details ?? []).map((line) => `  ${printable(line)}`),
      ...(next === undefined ? [] : [`Next: ${printable(next)}`]),
      ...(view.advice ?? []).map((line) => `  ${printable(line)}`),
    ],
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function generalStep(outcome: Outcome): string | undefined {
  if (outcome.ok) return undefined;
  if (outcome.questions.length === 0) return 'fix the findings above, then run this again';
  return `${isWaitingForAnswers(outcome) ? '' : 'fix the errors and '}answer the questions above, then run this again`;
}

type Group = [Finding, ...Finding[]];

function groups(findings: readonly Finding[]): Group[] {
  const byKind = groupBy(findings, ({ severity, code }) => `${severity} ${code}`) as Map<string, Group>;
  return [...byKind.values()].sort(([a], [b]) => WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity));
}

function findingBlocks(outcome: Outcome, paint: Paint, { verbose, strict }: TextOptions): string[][] {
  const { findings } = outcome;
  const isBlocking = ({ severity }: Finding): boolean =>
    severity === 'error' || (strict === true && severity === 'warning');
  const isFew = findings.filter(({ severity }) => severity !== 'note').length <= FEW;
  const showsWarnings = isFew || !findings.some(isBlocking);
  const isShown = ([first]: Group): boolean =>
    verbose ||
    isBlocking(first) ||
    ((first.severity === 'warning' || NOTES_SHOWN.includes(first.code)) && showsWarnings);
  const all = groups(findings.filter(({ question }) => question === undefined));
  const counted = all.filter((group) => !isShown(group)).map((group) => `  ${heading(group, paint)}`);
  const block = (group: Group): string[] => {
    const most = verbose || isFew ? Infinity : PLACES_SHOWN[isBlocking(group[0]) ? 'blocking' : 'other'];
    return [heading(group, paint), ...findingLines(group, most, paint, verbose)];
  };
  return [
    ...all.filter(([first]) => isError(first)).map(block),
    ...questionBlocks(outcome, paint, verbose),
    ...all.filter((group) => !isError(group[0]) && isShown(group)).map(block),
    counted.length > 0 ? ['Not blocking (--verbose shows them):', ...counted] : [],
  ];
}

function questionBlocks(outcome: Outcome, paint: Paint, verbose: boolean): string[][] {
  const all = findingsByQuestion(outcome);
  const shown = verbose ? all : all.slice(0, QUESTIONS_SHOWN);
  const printedHints = new Set<string>();
  const blocks = shown.map(([{ id, code, text }, findings]) => {
    // A single extra place is shown, since "and 1 more" would take a line too.
    const most = verbose || findings.length === PLACES_SHOWN.other + 1 ? Infinity : PLACES_SHOWN.other;
    return [
      `${paint('question', 'question')} ${printable(`${id}  ${text} (${code})`)}`,
      ...findingLines(findings, most, paint, verbose, printedHints),
    ];
  });
  const left = all.length - shown.length;
  return [...blocks, left > 0 ? [`and ${plural(left, 'more question')} (--verbose shows all)`] : []];
}

function heading(group: Group, paint: Paint): string {
  const [{ severity, code }] = group;
  return `${paint(severity, severity)} ${code}${group.length > 1 ? ` (${group.length})` : ''}`;
}

/** Groups findings by hint and prints each hint once. It adds each hint to `printedHints`, and skips those in it. */
function findingLines(
  all: readonly Finding[],
  most: number,
  paint: Paint,
  verbose: boolean,
  printedHints = new Set<string>(),
): string[] {
  const [shown, hidden] = [all.slice(0, most), all.slice(most)];
  const lines = [...groupBy(shown, ({ hint }) => hint)].flatMap(([hint, findings]) => [
    ...findings.flatMap((found) => [
      `  ${printable([place(found), found.message].filter(Boolean).join('  '))}`,
      ...repeatLines(found.repeats ?? [], verbose),
    ]),
    ...(addIfNew(printedHints, hint) ? hint.split('\n') : []).map((line) => paint('dim', `    ${printable(line)}`)),
  ]);
  if (hidden.length === 0) return lines;
  const repeats = hidden.reduce((sum, found) => sum + (found.repeats?.length ?? 0), 0);
  const repeated = repeats > 0 ? `, repeated in ${plural(repeats, 'other place')}` : '';
  return [...lines, `  and ${hidden.length} more${repeated} (--verbose shows all)`];
}

/** Lists the repeats of a value, since someone who removed it only where it was found would still ship them. */
function repeatLines(repeats: readonly Occurrence[], verbose: boolean): string[] {
  if (repeats.length === 0) return [];
  return [`    the same value is in ${plural(repeats.length, 'other place')}: ${somePlaces(repeats, verbose)}`];
}

function answeredLines({ waived }: Outcome, paint: Paint, verbose: boolean): string[] {
  return answersOf(waived).map((answered) => {
    const [{ code, reason }] = answered;
    return `${paint('dim', 'answered')} ${code} ${somePlaces(answered, verbose, 1)}  ${printable(reason)}`;
  });
}

function waivedLines({ waived }: Outcome, paint: Paint): string[] {
  return waived
    .filter(({ question }) => question === undefined)
    .map(
      (found) =>
        `${paint('dim', APPROVED in found ? 'approved' : 'waived')} ${printable(`${`${found.code} ${place(found)}`.trim()}  ${found.reason}`)}`,
    );
}

function somePlaces(places: readonly Occurrence[], verbose: boolean, most: number = PLACES_SHOWN.other): string {
  const shown = verbose ? places : places.slice(0, most);
  const more = places.length - shown.length;
  return (
    printable(shown.map((each) => place(each) || 'the whole target').join(', ')) + (more > 0 ? ` and ${more} more` : '')
  );
}

/** A finding about the whole target has the path ".", which would tell a reader nothing, so it is left out. */
function place({ within, path, line, column }: Occurrence & { within?: string }): string {
  if (path === '.') return within ?? '';
  return (within ? `${within}: ` : '') + placeText(path, line, column);
}

function tally({ findings, questions, waived }: Outcome): string {
  const count = (wanted: Severity): number => findings.filter(({ severity }) => severity === wanted).length;
  const counts = [
    plural(findings.filter(isError).length, 'error'),
    plural(questions.length, 'question'),
    plural(count('warning'), 'warning'),
    plural(count('note'), 'note'),
    plural(answersOf(waived).length, 'answer'),
    plural(waived.filter((found) => APPROVED in found).length, 'approved', 'approved'),
    plural(waived.filter((found) => found.question === undefined && !(APPROVED in found)).length, 'waived', 'waived'),
  ].filter((each) => !each.startsWith('0'));
  return counts.length === 0 ? '' : ` (${counts.join(', ')})`;
}
