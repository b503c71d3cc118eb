import { isUtf8 } from 'node:buffer';
import answersSchema from '../../../schemas/answers.schema.json' with { type: 'json' };
import { groupBy } from '../../core/groups.js';
import { LIMITS } from '../../core/limits.js';
import { comparePaths } from '../../core/paths.js';
import { schemaFaults } from '../../core/schema.js';
import { byteSize, textOf } from '../../core/text.js';
import type { StoredWaiver } from '../../core/waivers.js';
import { plainValue, readYaml } from '../../core/yaml.js';

const FORMAT = answersSchema.properties.formatVersion.const;
const HEADER = '# Written by `pack waive`. If a merge conflicts here, keep the lines of both sides.';

/** The content of a pack.answers.yaml. The format has one entry per line, so that git can merge it. */
export interface AnswersFile {
  /** Sorted, so that the order of the lines never changes a build. */
  entries: StoredWaiver[];
  /** The user's comments by the entry that they belong to. Those above the list are under the key `undefined`. */
  comments: Map<StoredWaiver | undefined, string[]>;
}

export interface AnswersFault {
  line: number;
  message: string;
  hint?: string;
}

const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})(?:\s|$)/;
const FORMAT_LINE = /^formatVersion:\s+["']?([^\s"']*)/;
const LIST_LINE = /^(?:answers:(?:\s+\[\s*\])?|---)\s*(?:#|$)/;
const COMMENT = /^\s*(#.*)|^(?:formatVersion:[^#]*|answers:[^#"']*|.*\}\s+)(#[^"}]*)$/;

/** Parses an answers file. Pass undefined for a file that is too large to read, to get the fault for that. */
export function parseAnswers(bytes: Buffer | undefined): AnswersFile | AnswersFault {
  if (bytes === undefined || bytes.length > LIMITS.yamlBytes) {
    const hint = 'Move some of its lines to a file of the same name in the folder that holds their values.';
    return { line: 1, message: `the file is over ${byteSize(LIMITS.yamlBytes)}`, hint };
  }
  if (!isUtf8(bytes) || bytes.includes(0)) return { line: 1, message: 'the file is not UTF-8 text; save it as UTF-8' };
  const lines = textOf(bytes).split(/\r\n?|\n/);
  return conflictIn(lines) ?? formatFault(lines) ?? parseEntries(lines);
}

function conflictIn(lines: readonly string[]): AnswersFault | undefined {
  const line = lines.findIndex((text) => CONFLICT_MARKER.test(text)) + 1;
  const hint = 'Delete the conflict markers, and keep the lines of both sides. Their order does not matter.';
  return line > 0 ? { line, message: 'the file has a merge conflict that is not resolved', hint } : undefined;
}

function formatFault(lines: readonly string[]): AnswersFault | undefined {
  const versions = lines.map((text) => FORMAT_LINE.exec(text)?.[1]);
  const line = versions.findIndex((version) => version !== undefined && version !== String(FORMAT)) + 1;
  if (Number(versions[line - 1]) > FORMAT)
    return { line, message: 'the file has a newer format than this version reads', hint: 'Upgrade pack.' };
  if (line > 0) return { line, message: `"formatVersion" must be ${FORMAT}` };
  const hasVersionOrIsEmpty = versions.some(Boolean) || lines.every((text) => /^\s*(?:#|$)/.test(text));
  return hasVersionOrIsEmpty ? undefined : { line: 1, message: `the line "formatVersion: ${FORMAT}" is missing` };
}

/**
 * Parses the entries without the top-level keys. If two branches each add the file, their merge has those keys twice,
 * which YAML forbids.
 */
function parseEntries(lines: readonly string[]): AnswersFile | AnswersFault {
  const body = lines.map((text) => (FORMAT_LINE.test(text) || LIST_LINE.test(text) ? '' : text));
  const document = readYaml(`answers:\n${body.join('\n')}`, { allText: true, firstLine: 0 });
  if (document.fault) return { line: document.fault.line, message: `not valid YAML: ${document.fault.reason}` };
  const typed = document.value as { answers: StoredWaiver[] | '' | null };
  const answers = typed.answers || [];
  const [fault] = schemaFaults({ ...typed, formatVersion: FORMAT, answers }, answersSchema, 1);
  if (fault) return { line: document.lineOf(fault.keys) || 1, message: fault.message };
  const entries = answers.map(({ rule, path, digest, reason }) => ({ rule, ...(path && { path }), digest, reason }));
  const comments = commentsOn(entries, lines, (index) => document.lineOf(['answers', index]) ?? 0);
  return { entries: entries.sort(compareEntries), comments };
}

/** A comment belongs to the entry on its line, or else to the next one. */
function commentsOn(
  entries: readonly StoredWaiver[],
  lines: readonly string[],
  lineOf: (index: number) => number,
): AnswersFile['comments'] {
  const listStart = lines.findIndex((text) => text.startsWith('answers:'));
  let next = 0;
  const found = lines.flatMap((line, index) => {
    const [, whole, text = whole] = (line.includes('#') && COMMENT.exec(line.trimEnd())) || [];
    if (text === undefined || text === HEADER) return [];
    while (next < entries.length && lineOf(next) <= index) next++;
    return { text, entry: index > listStart ? entries[next] : undefined };
  });
  return new Map([...groupBy(found, ({ entry }) => entry)].map(([entry, all]) => [entry, all.map(({ text }) => text)]));
}

/** Sorts by reason first, so that the lines of one answer stay together and git merges them as one block. */
export function compareEntries(a: StoredWaiver, b: StoredWaiver): number {
  return (
    comparePaths(a.reason, b.reason) ||
    comparePaths(a.rule, b.rule) ||
    comparePaths(a.path ?? '', b.path ?? '') ||
    comparePaths(a.digest, b.digest)
  );
}

/** Writes an answers file with one entry per line and no duplicates. */
export function formatAnswers({ entries, comments }: AnswersFile): string {
  const rows = [...groupBy(entries.toSorted(compareEntries), entryLine)].flatMap(([line, copies]) => [
    ...new Set(copies.flatMap((entry) => comments.get(entry) ?? []).map((comment) => `  ${comment}`)),
    line,
  ]);
  return [HEADER, ...(comments.get(undefined) ?? []), `formatVersion: ${FORMAT}`, 'answers:', ...rows, ''].join('\n');
}

function entryLine({ rule, digest, reason, path }: StoredWaiver): string {
  const place = path === undefined ? '' : `, path: ${quoted(path)}`;
  return `  - {rule: ${word(rule)}, digest: ${word(digest)}, reason: ${quoted(reason)}${place}}`;
}

/** Quotes a word only if needed. Other YAML parsers would read an all-digit digest as a number. */
function word(text: string): string {
  return /^\w[\w/-]*$/.test(text) && plainValue(text, '1.2') === text ? text : quoted(text);
}

/** JSON quoting, plus escapes for the characters that YAML forbids or treats as line breaks. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
