import { relative } from 'node:path';
import {
  CATALOGUE,
  type Finding,
  LOCATOR,
  type Located,
  type Occurrence,
  type Place,
  placeText,
} from '../core/finding.js';
import type { Outcome } from '../core/outcome.js';
import { findingsByQuestion } from '../core/question-parts.js';
import type { Question } from '../core/questions.js';
import { plural, printable } from '../core/text.js';
import { TOOL } from '../core/tool.js';
import { findPack } from '../pack/locate.js';
import { isInside, packLocator, slashed } from '../pack/open/places.js';
import { redactor } from '../scrub/redactor.js';

/** A location as a code host such as GitHub needs it, with a path from the checkout's root. */
interface HostLocation extends Occurrence {
  /**
   * A prefix for the message, for what the path cannot show: a file inside an archive, a generated file or an input
   * outside the checkout.
   */
  inner: string;
}

/** A finding with its location in the checkout (`spot`), and the locations where its value is repeated. */
interface Placed extends Finding {
  spot: HostLocation;
  repeatLocations: HostLocation[];
  reason?: string;
}

/** One result or annotation: a finding, or a question with all of its findings. */
interface Report {
  findings: [Placed, ...Placed[]];
  question?: Question;
}

/**
 * Limits the related locations of one result, so that the SARIF file stays small enough to upload. The message still
 * gives the full count.
 */
const MOST_RELATED = 999;
const PLACES_NAMED = 10;

/**
 * Renders an outcome as SARIF or as GitHub annotations. `shown` is the redacted outcome that is printed. `raw` is the
 * same before redaction, which is needed to find the files on disk.
 */
export function renderForCodeHost(format: string, raw: Outcome, shown: Outcome, argument: string | undefined): string {
  // A command that opens no target, such as `vendor check`, has findings without a locator. Its first argument names
  // the pack.
  const pack = argument === undefined ? undefined : findPack(argument);
  const fallback = pack && !pack.sample ? packLocator(pack.root) : () => [];
  const placed = <Found extends Finding>(all: Found[], originals: Located[]): (Found & Placed)[] =>
    all.map((found, index) => {
      const { path, repeats = [], [LOCATOR]: locate = fallback } = originals[index] as Located;
      const repeatLocations = (found.repeats ?? []).map((repeat, at) =>
        hostLocationOf(repeat, locate((repeats[at] as Occurrence).path), found.within),
      );
      return { ...found, spot: hostLocationOf(found, locate(path), found.within), repeatLocations };
    });
  const reports = reportsOf(placed(shown.findings, raw.findings), shown.questions);
  return format === 'sarif' ? renderSarif(reports, placed(shown.waived, raw.waived)) : renderAnnotations(reports);
}

function hostLocationOf(
  { path, line, column }: Occurrence,
  places: readonly Place[],
  within: string | undefined,
): HostLocation {
  const place = places.find(({ location }) => isInside('.', location));
  if (place === undefined) return { path, line, column, inner: within ? `${within}: ` : '' };
  const fromRoot = redactor().mask(slashed(relative('.', place.location)) || '.');
  if (place.exact) return { path: fromRoot, line, column, inner: '' };
  return { path: fromRoot, line: null, column: null, inner: path === '.' ? '' : `${placeText(path, line)}: ` };
}

/** Errors come before questions, as in the text output. */
function reportsOf(findings: Placed[], questions: Question[]): Report[] {
  return [
    ...findings.filter(({ question }) => question === undefined).map((found): Report => ({ findings: [found] })),
    ...findingsByQuestion({ findings, questions }).map(([question, own]) => ({ question, findings: own }) as Report),
  ];
}

/** Each line of a report's text. */
function wording({ findings, question }: Report): string[] {
  const [{ spot, message, hint }, ...others] = findings;
  const named = (places: readonly Occurrence[], what: string): string[] => {
    const lines = [...new Set(places.map(({ path, line }) => placeText(path, line)))];
    const list = lines.slice(0, PLACES_NAMED).join(', ') + (lines.length > PLACES_NAMED ? ' and more' : '');
    return places.length === 0 ? [] : [`${what} ${plural(places.length, 'other place')}: ${list}`];
  };
  return [
    ...(question ? [`Question ${question.id}: ${question.text}`] : []),
    spot.inner + message,
    ...named(others, 'The question also covers'),
    ...named(
      findings.flatMap(({ repeats = [] }) => repeats),
      'The value is repeated in',
    ),
    ...hint.split('\n'),
    ...(question ? [`The author answers with \`pack waive TARGET --question ${question.id} --reason TEXT\`.`] : []),
  ];
}

/** SARIF 2.1.0. GitHub ignores `suppressions` and opens an alert for each result, so waived findings are kept apart. */
function renderSarif(reports: readonly Report[], waived: readonly Placed[]): string {
  const codes = [...new Set([...reports.map(({ findings }) => findings[0]), ...waived].map(({ code }) => code))].sort();
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: CATALOGUE[id].summary },
    help: { text: CATALOGUE[id].hint },
    defaultConfiguration: { level: CATALOGUE[id].severity },
  }));
  const resultOf = (report: Report): object => {
    const [{ code, severity, spot, question }] = report.findings;
    const related = relatedLocations(report);
    const sentences = wording(report).map((line) => line.replace(/(?<![.?:])$/, '.'));
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: severity,
      message: { text: plainText(sentences.join(' ')) },
      locations: [locationOf(spot)],
      ...(related.length > 0 && { relatedLocations: related }),
      ...(question && { properties: { question } }),
    };
  };
  const results = reports.map(resultOf);
  const properties = { waived: waived.map((found) => ({ ...resultOf({ findings: [found] }), reason: found.reason })) };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { ...TOOL, rules } }, columnKind: 'utf16CodeUnits', results, properties }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function relatedLocations({ findings }: Report): object[] {
  const others = findings.slice(1).map(({ spot, message }) => ({ spot, message }));
  const repeats = findings.flatMap(({ repeatLocations }) =>
    repeatLocations.map((spot) => ({ spot, message: 'a repeat' })),
  );
  return [...others, ...repeats]
    .slice(0, MOST_RELATED)
    .map(({ spot, message }, id) => ({ id, ...locationOf(spot), message: { text: plainText(spot.inner + message) } }));
}

/** Code hosts need a line to show a result, so a finding about a whole file is put on line 1. */
function locationOf({ path, line, column }: HostLocation): object {
  const region = { startLine: line ?? 1, startColumn: column ?? undefined };
  return { physicalLocation: { artifactLocation: { uri: uriOf(path) }, region } };
}

/** In a SARIF message, brackets make a link and braces a placeholder. */
function plainText(text: string): string {
  return printable(text).replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}

function uriOf(path: string): string {
  // The round trip replaces a lone surrogate, which cannot be encoded.
  return Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
}

/**
 * One GitHub Actions annotation for each error, question and warning. Notes are left out, because they need no action.
 */
function renderAnnotations(reports: readonly Report[]): string {
  const annotation = (report: Report): string => {
    const [{ spot, code, severity }] = report.findings;
    const properties = Object.entries({ file: spot.path, line: spot.line, col: spot.column, title: code })
      .filter(([, value]) => value !== null)
      .map(([key, value]) => `${key}=${escapeData(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`);
    return `::${severity} ${properties.join(',')}::${wording(report).map(escapeData).join('%0A')}\n`;
  };
  return reports
    .filter(({ findings }) => findings[0].severity !== 'note')
    .map(annotation)
    .join('');
}

function escapeData(text: string): string {
  return printable(text).replaceAll('%', '%25');
}
