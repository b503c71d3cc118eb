import type { Finding } from '../model/finding.js';
import type { Outcome } from '../model/outcome.js';
import { printable } from '../model/text.js';
import { namedMessage, type Placer } from './sarif.js';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' } as const;

/** One GitHub Actions annotation a finding. */
export function renderAnnotations({ findings, waived }: Outcome, place: Placer): string {
  const annotation = (found: Finding, command: string, lines: string[]): string => {
    const properties = Object.entries({ file: place(found), line: found.line, col: found.column, title: found.code })
      .filter(([, value]) => value !== null)
      .map(([key, value]) => `${key}=${escapeData(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`);
    return `::${command} ${properties.join(',')}::${lines.map(escapeData).join('%0A')}\n`;
  };
  return [
    ...findings.map((found) =>
      annotation(found, COMMANDS[found.severity], [namedMessage(found, place), ...found.hint.split('\n')]),
    ),
    ...waived.map((found) => annotation(found, 'notice', [namedMessage(found, place), `Waived: ${found.reason}`])),
  ].join('');
}

function escapeData(text: string): string {
  return printable(text).replaceAll('%', '%25');
}
