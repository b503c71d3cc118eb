import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import type { Problem } from '../../core/shape.js';
import { type Document, jsonDocument, problemFindings } from '../document.js';
import { patternRunner } from '../pattern-thread.js';
import { REPORT_LEVELS, type ReportLevel } from '../report/assess.js';
import { checkReport } from '../report/report.check.js';
import { readInput, readMappingFile } from './inputs.js';

export interface ValidateReportsOptions extends CommonOptions {
  /** The level that each report must reach. The default is L0, which any valid report reaches. */
  level?: ReportLevel | undefined;
  /** The path of a JSON Schema that each report must satisfy as well. */
  schema?: string | undefined;
}

export interface ValidateReportsResult extends Outcome {
  /** The highest level that all the reports reach. Null if one of them is invalid. */
  level: ReportLevel | null;
  reports: { path: string; level: ReportLevel | null }[];
}

type SchemaCheck = (report: Document) => RawFinding[];

const SCHEMA_MS = 4000;

/** Checks agent reports against the AgentMinds Reporting Profile (ARP), and gives the level that each one reaches. */
export async function validateReports(
  paths: readonly string[],
  options: ValidateReportsOptions = {},
): Promise<ValidateReportsResult> {
  const { level: wanted = 'L0', strict = false } = options;
  if (!REPORT_LEVELS.includes(wanted))
    throw new PackError('usage', `the level must be one of ${REPORT_LEVELS.join(', ')}`);
  if (paths.length === 0) throw new PackError('usage', 'no report was given');
  const checkSchema = options.schema === undefined ? () => [] : schemaCheck(options.schema);
  const checked = paths.map((path) => validateFile(path, wanted, checkSchema));
  const reports = checked.map(({ path, level }) => ({ path, level }));
  const levels = new Set(reports.map(({ level }) => level));
  const level = levels.has(null) ? null : (REPORT_LEVELS.find((each) => levels.has(each)) ?? null);
  return {
    ...conclude(
      checked.flatMap(({ findings }) => findings),
      { strict },
    ),
    level,
    reports,
  };
}

function validateFile(
  path: string,
  wanted: ReportLevel,
  checkSchema: SchemaCheck,
): { path: string; level: ReportLevel | null; findings: RawFinding[] } {
  const report = jsonDocument(path, readInput(path));
  const { level, findings } = checkReport(report, wanted);
  // The built-in rules and the user's schema often find the same fault. The same line is not printed twice.
  const reported = new Set(findings.map(({ message }) => message));
  const faults = report.fault ? [] : checkSchema(report);
  return {
    path,
    level: faults.length > 0 ? null : level,
    findings: findings.concat(faults.filter(({ message }) => !reported.has(message))),
  };
}

function schemaCheck(path: string): SchemaCheck {
  const schema = JSON.stringify(readMappingFile(path).value);
  const problemsOf = (value: unknown): Problem[] => {
    const reply = patternRunner(SCHEMA_MS)('schema', { schema, value });
    if (reply === undefined)
      throw new PackError(
        'limit',
        `${path} took too long to apply`,
        'Look in the schema for a pattern with nested repeats, such as (a+)+, and simplify it.',
      );
    if ('error' in reply) throw new PackError('invalid-input', `${path} is not a usable JSON Schema: ${reply.error}`);
    return reply.output;
  };
  // A broken schema is reported even if no report can be read.
  problemsOf({});
  return (report) => problemFindings('report/schema', report, problemsOf(report.value));
}
