import { CATALOGUE } from '../model/catalogue/index.js';
import type { Finding } from '../model/finding.js';
import type { Outcome } from '../model/outcome.js';
import { printable } from '../model/text.js';
import { TOOL } from '../model/tool.js';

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
