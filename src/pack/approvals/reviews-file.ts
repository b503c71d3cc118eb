import { isUtf8 } from 'node:buffer';
import reviewsSchema from '../../../schemas/reviews.schema.json' with { type: 'json' };
import { PackError } from '../../core/errors.js';
import { MIB } from '../../core/limits.js';
import { comparePaths } from '../../core/paths.js';
import { schemaFaults } from '../../core/schema.js';
import { printable, textOf } from '../../core/text.js';
import { isMapping, readYaml, type YamlDocument } from '../../core/yaml.js';
import { kindOf, readBytes } from '../../host/files.js';
import { type Decision, placeOf } from './decision.js';

const FORMAT_VERSION = 2;
const MOST_BYTES = 16 * MIB;
const HEADER = `# A reviewer's decisions, one a line. \`pack approve\` adds to them; delete a line to withdraw it.
formatVersion: ${FORMAT_VERSION}
decisions:
`;

/** A parsed reviews file, which holds a reviewer's approvals. `yaml` keeps the text, so that lines can be added. */
export interface Reviews {
  path: string;
  decisions: Decision[];
  yaml: YamlDocument;
}

export function readReviews(path: string): Reviews {
  if (kindOf(path) === 'missing')
    throw new PackError(
      'not-found',
      `no such reviews file: ${path}`,
      'Check the path. For your first review, create an empty file there; `pack approve` adds your decisions to it.',
    );
  return parseReviews(path, readBytes(path));
}

/** Parses and validates a reviews file. An empty file is valid, and holds no decisions. */
export function parseReviews(path: string, bytes: Buffer): Reviews {
  const invalid = (line: number | null, message: string): PackError =>
    new PackError('invalid-input', `${path}:${line ?? 1}: ${message}`, 'Correct it, or give --reviews another file.');
  if (!isUtf8(bytes)) throw invalid(1, 'the file is not UTF-8 text');
  const text = textOf(bytes);
  const marker = /^<{7} /m.exec(text);
  if (marker)
    throw invalid(
      text.slice(0, marker.index).split('\n').length,
      'a merge conflict is unresolved; keep the lines of both sides',
    );
  const yaml = readYaml(text.trim() === '' ? HEADER : text, { mostBytes: MOST_BYTES });
  if (yaml.fault) throw invalid(yaml.fault.line, `not valid YAML: ${yaml.fault.reason}`);
  const parsed = isMapping(yaml.value) ? yaml.value : {};
  if (Number(parsed.formatVersion) > FORMAT_VERSION)
    throw new PackError(
      'newer-format',
      `${path} was written by a newer version of this tool`,
      'Upgrade `pack`, then run this again.',
    );
  const value = { ...parsed, decisions: parsed.decisions ?? [] };
  const [fault] = schemaFaults(value, reviewsSchema, 1);
  if (fault) throw invalid(yaml.lineOf(fault.keys), fault.message);
  return { path, decisions: value.decisions as Decision[], yaml };
}

function sortKey(decision: Decision): string {
  return `${decision.pack}\0${placeOf(decision)}`;
}

/**
 * Returns the file with a line added for each new decision. Lines go in sorted order, so that two git branches seldom
 * conflict. A new line follows earlier decisions on the same item, because the last one counts. No line is removed.
 */
export function withDecisions({ path, decisions, yaml }: Reviews, added: readonly Decision[]): Buffer {
  const lines = yaml.text
    .replace(/^(["']?formatVersion["']? *: *)1\b/m, `$1${FORMAT_VERSION}`)
    .replace(/^decisions: *\[ *\]/m, 'decisions:')
    .trimEnd()
    .split(/\r?\n/);
  const starts = decisions.map((_, index) => (yaml.lineOf(['decisions', index]) ?? 1) - 1);
  const indent = /^ *(?=-)/.exec(lines[starts[0] ?? -1] ?? '')?.[0] ?? '  ';
  const keys = decisions.map(sortKey);
  const lastWithKey = new Map(keys.map((key, index) => [key, index]));
  let next = 0;
  for (const decision of added.toSorted((a, b) => comparePaths(sortKey(a), sortKey(b)))) {
    const key = sortKey(decision);
    while (next < keys.length && comparePaths(keys[next] as string, key) < 0) next++;
    let above = (starts[(lastWithKey.get(key) ?? next - 1) + 1] ?? lines.length) - 1;
    // A comment stays with the decision below it.
    while (lines[above]?.trimStart().startsWith('#')) above--;
    lines[above] += `\n${indent}- ${lineOf(decision)}`;
  }
  const text = `${lines.join('\n')}\n`;
  const written = readYaml(text, { mostBytes: MOST_BYTES }).nodeAt(['decisions'])?.children?.size;
  if (written !== decisions.length + added.length)
    throw new PackError(
      'invalid-input',
      `cannot add to ${path}`,
      'Make `decisions:` the last key in the file, and start each decision on its own line with a dash.',
    );
  return Buffer.from(yaml.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}

const FIELDS = ['pack', 'version', 'path', 'kind', 'name', 'digest', 'reason', 'by', 'date'] as const;

function lineOf(decision: Decision): string {
  const fields = FIELDS.flatMap((key) =>
    decision[key] === undefined ? [] : `${key}: ${JSON.stringify(printable(decision[key]))}`,
  );
  return `{${fields.join(', ')}}`;
}
