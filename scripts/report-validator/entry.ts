import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { assessReport, REPORT_LEVELS, type ReportLevel } from '../../src/contracts/report/assess.js';
import { type FingerprintParts, fingerprintOf, fingerprintProblems } from '../../src/contracts/report/fingerprint.js';
import { sentence } from '../../src/core/shape.js';
import { printable, textOf } from '../../src/core/text.js';

// The source of validate.mjs, the stand-alone script in the agent-reporting skill. render.ts bundles it with the same
// code that `pack report validate` runs, so an agent can check its reports without installing `pack`.

const USAGE = `usage: node validate.mjs [--level L0|L1|L2|L3|L4] <report.json>...
       node validate.mjs --fingerprint <category> <agent> <message>`;

/** Returns undefined for a syntax error. No valid JSON parses to undefined. */
function readReport(path: string): unknown {
  const source = textOf(readFileSync(path));
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

function validateFile(path: string, wanted: ReportLevel): boolean {
  const report = readReport(path);
  if (report === undefined) {
    console.log(printable(`${path}: not valid JSON`));
    return false;
  }
  const { level, invalid, lacking, doubts } = assessReport(report, wanted);
  const errors = invalid.concat(lacking);
  for (const problem of errors) console.error(printable(`${path}: ${sentence(problem)}`));
  for (const problem of doubts) console.error(printable(`${path}: warning: ${sentence(problem)}`));
  const verdict = errors.length === 0 ? `valid, reaches ${level}` : `reaches ${level}, not ${wanted}`;
  console.log(printable(`${path}: ${level === null ? 'invalid' : verdict}`));
  return errors.length === 0;
}

function printFingerprint([category, agent, message, ...extra]: string[]): void {
  if (message === undefined || extra.length > 0) throw new Error(USAGE);
  const problems = fingerprintProblems({ category, agent, message });
  if (problems.length > 0) throw new Error(problems.map(sentence).join('\n'));
  console.log(fingerprintOf({ category, agent, message } as FingerprintParts));
}

function validateFiles(paths: string[], level = 'L2'): void {
  const wanted = REPORT_LEVELS.find((known) => known === level.toUpperCase());
  if (wanted === undefined || paths.length === 0) throw new Error(USAGE);
  const verdicts = paths.map((path) => validateFile(path, wanted));
  process.exitCode = verdicts.every(Boolean) ? 0 : 1;
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { level: { type: 'string' }, fingerprint: { type: 'boolean' }, help: { type: 'boolean' } },
  });
  if (values.help) console.log(USAGE);
  else if (values.fingerprint) printFingerprint(positionals);
  else validateFiles(positionals, values.level);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
