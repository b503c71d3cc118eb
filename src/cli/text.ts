import type { Finding, Severity } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import type { Outcome } from '../core/outcome.js';
import { plural, printable } from '../core/text.js';
import type { View } from '../core/view.js';
import { firstLines } from '../core/view.js';

export interface TextOptions {
  color: boolean;
  /** Shows every finding. Otherwise what blocks is shown by its cause, and the rest is counted. */
  verbose: boolean;
  strict?: boolean | undefined;
}

const ANSI = { error: 31, warning: 33, note: 36, good: 32, dim: 2 } as const;
type Paint = (style: keyof typeof ANSI, text: string) => string;

const WORST_FIRST: readonly Severity[] = ['error', 'warning', 'note'];
const PLACES_SHOWN = { blocking: 10, other: 3 } as const;
/** So few findings are quicker to read than to ask for. */
const FEW = 5;

export function renderText(outcome: Outcome, view: View, options: TextOptions): string {
  const paint: Paint = (style, text) => (options.color ? `\x1b[${ANSI[style]}m${text}\x1b[0m` : text);
  const next = view.next ?? (outcome.ok ? undefined : 'fix the findings above, then run this again');
  const blocks = [
    (view.body ?? []).map(printable),
    ...findingBlocks(outcome, paint, options),
    firstLines(waivedLines(outcome, paint), options.verbose),
    [
      paint(outcome.ok ? 'good' : 'error', printable(view.verdict)) + tally(outcome),
      ...(view.details ?? []).map((line) => `  ${printable(line)}`),
      ...(next === undefined ? [] : [`Next: ${printable(next)}`]),
    ],
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

type Group = [Finding, ...Finding[]];

function groups(findings: readonly Finding[]): Group[] {
  const byKind = groupBy(findings, ({ severity, code }) => `${severity} ${code}`) as Map<string, Group>;
  return [...byKind.values()].sort(([a], [b]) => WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity));
}

function findingBlocks({ findings }: Outcome, paint: Paint, { verbose, strict }: TextOptions): string[][] {
  const blocks = ({ severity }: Finding): boolean =>
    severity === 'error' || (strict === true && severity === 'warning');
  const isFew = findings.filter(({ severity }) => severity !== 'note').length <= FEW;
  const showsWarnings = isFew || !findings.some(blocks);
  const isShown = ([first]: Group): boolean =>
    verbose || blocks(first) || (first.severity === 'warning' && showsWarnings);
  const all = groups(findings);
  const counted = all.filter((group) => !isShown(group)).map((group) => `  ${heading(group, paint)}`);
  const most = ([first]: Group): number =>
    verbose || isFew ? Infinity : PLACES_SHOWN[blocks(first) ? 'blocking' : 'other'];
  return [
    ...all.filter(isShown).map((group) => groupLines(group, most(group), paint)),
    counted.length > 0 ? ['Not blocking (--verbose shows them):', ...counted] : [],
  ];
}

function heading(group: Group, paint: Paint): string {
  const [{ severity, code }] = group;
  return `${paint(severity, severity)} ${code}${group.length > 1 ? ` (${group.length})` : ''}`;
}

/** Findings with the same next step stand together, and it is given once. */
function groupLines(group: Group, most: number, paint: Paint): string[] {
  const shown = group.slice(0, most);
  const lines = [...groupBy(shown, ({ hint }) => hint)].flatMap(([hint, findings]) => [
    ...findings.map((found) => `  ${printable(`${place(found)}  ${found.message}`)}`),
    ...hint.split('\n').map((line) => paint('dim', `    ${printable(line)}`)),
  ]);
  const more = shown.length < group.length ? [`  and ${group.length - shown.length} more (--verbose shows all)`] : [];
  return [heading(group, paint), ...lines, ...more];
}

function waivedLines({ waived }: Outcome, paint: Paint): string[] {
  return waived.map(
    (found) => `${paint('dim', 'waived')} ${printable(`${found.code} ${place(found)}  ${found.reason}`)}`,
  );
}

function place({ within, path, line, column }: Finding): string {
  return (within ? `${within}: ` : '') + [path, line, column].filter((part) => part !== null).join(':');
}

function tally({ findings, waived }: Outcome): string {
  const counts = WORST_FIRST.flatMap((severity) => {
    const count = findings.filter((found) => found.severity === severity).length;
    return count === 0 ? [] : [plural(count, severity)];
  });
  if (waived.length > 0) counts.push(`${waived.length} waived`);
  return counts.length === 0 ? '' : ` (${counts.join(', ')})`;
}
