import { isAbsolute, posix, relative, sep } from 'node:path';
import type { Finding } from '../core/finding.js';
import { CATALOGUE } from '../core/finding.js';
import type { Outcome } from '../core/outcome.js';
import { printable } from '../core/text.js';
import { TOOL } from '../core/tool.js';
import { kindOf } from '../host/files.js';
import { findPack } from '../pack/locate.js';

/** The path under which a code host knows a finding's file. */
export type Placer = (found: Finding) => string;

/** Among several archives outside the checkout, the path alone cannot say which one is meant. */
export function namedMessage(found: Finding, place: Placer): string {
  return found.within !== undefined && place(found) === found.path
    ? `${found.within}: ${found.message}`
    : found.message;
}

/** SARIF 2.1.0. A waived finding is a result with a suppression. */
export function renderSarif({ findings, waived }: Outcome, place: Placer): string {
  const codes = [...new Set([...findings, ...waived].map(({ code }) => code))].sort();
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: CATALOGUE[id].summary },
    help: { text: CATALOGUE[id].hint },
    defaultConfiguration: { level: CATALOGUE[id].severity },
  }));
  const resultOf = (found: Finding): object => ({
    ruleId: found.code,
    ruleIndex: codes.indexOf(found.code),
    level: found.severity,
    message: { text: plainText(`${namedMessage(found, place).replace(/(?<![.?])$/, '.')} ${found.hint}`) },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(place(found)) }, region: regionOf(found) } }],
  });
  const results = [
    ...findings.map(resultOf),
    ...waived.map((found) => ({
      ...resultOf(found),
      suppressions: [{ kind: 'external', justification: found.reason }],
    })),
  ];
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { ...TOOL, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** In a SARIF message, brackets make a link and braces a placeholder. */
function plainText(text: string): string {
  return printable(text.replaceAll('\n', ' ')).replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}

function uriOf(path: string): string {
  // The round trip replaces a lone surrogate, which cannot be encoded.
  return Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
}

function regionOf({ line, column }: Finding): object | undefined {
  return line === null ? undefined : { startLine: line, startColumn: column ?? undefined };
}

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

/** Code hosts want paths from the checkout's root, where findings give them from the pack's. */
function placer(argument: string | undefined): Placer {
  const bases = new Map<string | undefined, string>();
  return ({ within = argument, path }) => {
    const base = bases.get(within) ?? baseOf(within);
    bases.set(within, base);
    return base === '' ? path : posix.join(base, path);
  };
}

function baseOf(argument = '.'): string {
  const location = findPack(argument);
  if (location?.sample || (location === undefined && kindOf(argument) === 'missing')) return '';
  const base = relative('.', location?.root ?? argument);
  return base.startsWith('..') || isAbsolute(base) ? '' : base.replaceAll(sep, '/');
}

export function renderForCodeHost(format: string, outcome: Outcome, argument: string | undefined): string {
  return (format === 'sarif' ? renderSarif : renderAnnotations)(outcome, placer(argument));
}
