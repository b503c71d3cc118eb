import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { byteSize } from '../../core/text.js';
import { kindOf, readText, sizeOf } from '../../host/files.js';
import { judge } from '../../pack/checks.js';
import type { Target } from '../../pack/open/open.js';
import { type Document, dataMapping, LARGEST_JSON } from '../document.js';

/** A report, a profile or a schema named on the command line. */
export function readInput(path: string): string {
  if (kindOf(path) === 'file' && sizeOf(path) > LARGEST_JSON)
    throw new PackError('limit', `${path} is over ${byteSize(LARGEST_JSON)}`);
  return readText(path);
}

/** A JSON or YAML mapping without which the command cannot run. */
export function readMappingFile(path: string): Document {
  const document = dataMapping(path, readInput(path));
  if (document.fault) throw new PackError('invalid-input', `${path}:${document.fault.line}: ${document.fault.message}`);
  return document;
}

/** Of what was noticed while reading the target, only errors bear on a command that uses its contracts. */
export function judgeUse(target: Target, findings: readonly RawFinding[], options: CommonOptions): Outcome {
  return judge(target, [...target.findings.filter(({ severity }) => severity === 'error'), ...findings], options);
}
