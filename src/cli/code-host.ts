import { relative } from 'node:path';
import { CATALOGUE, type Finding, LOCATOR, type Located, type Locator } from '../core/finding.js';
import type { Outcome } from '../core/outcome.js';
import { printable } from '../core/text.js';
import { TOOL } from '../core/tool.js';
import { findPack } from '../pack/locate.js';
import { isInside, packLocator, slashed } from '../pack/open/places.js';
import { redactor } from '../scrub/redactor.js';

/** Code hosts want paths from the checkout's root. `raw` is the same outcome as `shown`, before it was redacted. */
export function renderForCodeHost(format: string, raw: Outcome, shown: Outcome, argument: string | undefined): string {
  // A command that opens no target, such as `vendor check`, names its pack first.
  const pack = argument === undefined ? undefined : findPack(argument);
  const fallback = pack && !pack.sample ? packLocator(pack.root) : () => [];
  const inCheckout = <Found extends Finding>(all: Found[], originals: Located[]): Found[] =>
    all.map((found, index) => relocated(found, originals[index] as Located, fallback));
  const outcome = {
    ...shown,
    findings: inCheckout(shown.findings, raw.findings),
    waived: inCheckout(shown.waived, raw.waived),
  };
  return format === 'sarif' ? renderSarif(outcome) : renderAnnotations(outcome);
}

/** What the place cannot say, the message does: a member of an archive, a generated file, an input outside the checkout. */
function relocated<Found extends Finding>(found: Found, original: Located, fallback: Locator): Found {
  const place = (original[LOCATOR] ?? fallback)(original.path).find(({ location }) => isInside('.', location));
  if (place === undefined) return found.within ? { ...found, message: `${found.within}: ${found.message}` } : found;
  const path = redactor().mask(slashed(relative('.', place.location)) || '.');
  if (place.exact) return { ...found, path };
  const inner = found.path === '.' ? '' : `${found.path}${found.line === null ? '' : `:${found.line}`}: `;
  return { ...found, path, line: null, column: null, message: inner + found.message };
}

/** SARIF 2.1.0. GitHub ignores `suppressions` and opens an alert for each result, so waived findings are kept apart. */
function renderSarif({ findings, waived }: Outcome): string {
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
    message: { text: plainText(`${found.message.replace(/(?<![.?])$/, '.')} ${found.hint}`) },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(found.path) }, region: regionOf(found) } }],
  });
  const results = findings.map(resultOf);
  const properties = { waived: waived.map((found) => ({ ...resultOf(found), reason: found.reason })) };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { ...TOOL, rules } }, columnKind: 'utf16CodeUnits', results, properties }],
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
function renderAnnotations({ findings, waived }: Outcome): string {
  const annotation = (found: Finding, command: string, lines: string[]): string => {
    const properties = Object.entries({ file: found.path, line: found.line, col: found.column, title: found.code })
      .filter(([, value]) => value !== null)
      .map(([key, value]) => `${key}=${escapeData(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`);
    return `::${command} ${properties.join(',')}::${lines.map(escapeData).join('%0A')}\n`;
  };
  return [
    ...findings.map((found) => annotation(found, COMMANDS[found.severity], [found.message, ...found.hint.split('\n')])),
    ...waived.map((found) => annotation(found, 'notice', [found.message, `Waived: ${found.reason}`])),
  ].join('');
}

function escapeData(text: string): string {
  return printable(text).replaceAll('%', '%25');
}
