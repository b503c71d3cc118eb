import type { Finding, Severity } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import type { Outcome } from '../core/outcome.js';
import { plural, printable } from '../core/text.js';
import type { View } from '../core/view.js';

export interface TextOptions {
  color: boolean;
  /** Shows every finding; otherwise long runs of one warning or note are cut short. */
  verbose: boolean;
}

const ANSI = { error: 31, warning: 33, note: 36, good: 32, dim: 2 } as const;
type Paint = (style: keyof typeof ANSI, text: string) => string;

// The worst comes last, nearest the prompt.
const SHOWN_ORDER: readonly Severity[] = ['note', 'warning', 'error'];
const PLACES_SHOWN: Readonly<Record<Severity, number>> = { note: 3, warning: 10, error: 200 };

export function renderText(outcome: Outcome, view: View, options: TextOptions): string {
  const paint: Paint = (style, text) => (options.color ? `\x1b[${ANSI[style]}m${text}\x1b[0m` : text);
  const next = view.next ?? (outcome.ok ? undefined : 'fix the findings above, then run this again');
  const blocks = [
    (view.body ?? []).map(printable),
    waivedBlock(outcome, paint),
    ...groups(outcome.findings).map((group) => groupBlock(group, paint, options.verbose)),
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
  return [...byKind.values()].sort(([a], [b]) => SHOWN_ORDER.indexOf(a.severity) - SHOWN_ORDER.indexOf(b.severity));
}

function groupBlock(group: Group, paint: Paint, verbose: boolean): string[] {
  const [{ severity, code }] = group;
  const shown = verbose ? group : group.slice(0, PLACES_SHOWN[severity]);
  const lines = [`${paint(severity, severity)} ${code}${group.length > 1 ? ` (${group.length})` : ''}`];
  for (const [index, found] of shown.entries()) {
    lines.push(`  ${printable(`${place(found)}  ${found.message}`)}`);
    if (found.hint !== shown[index + 1]?.hint)
      lines.push(...found.hint.split('\n').map((line) => paint('dim', `    ${printable(line)}`)));
  }
  if (shown.length < group.length) lines.push(`  and ${group.length - shown.length} more (--verbose shows all)`);
  return lines;
}

function waivedBlock({ waived }: Outcome, paint: Paint): string[] {
  return waived.map(
    (found) => `${paint('dim', 'waived')} ${printable(`${found.code} ${place(found)}  ${found.reason}`)}`,
  );
}

function place({ within, path, line, column }: Finding): string {
  return (within ? `${within}: ` : '') + [path, line, column].filter((part) => part !== null).join(':');
}

function tally({ findings, waived }: Outcome): string {
  const counts = SHOWN_ORDER.toReversed().flatMap((severity) => {
    const count = findings.filter((found) => found.severity === severity).length;
    return count === 0 ? [] : [plural(count, severity)];
  });
  if (waived.length > 0) counts.push(`${waived.length} waived`);
  return counts.length === 0 ? '' : ` (${counts.join(', ')})`;
}
