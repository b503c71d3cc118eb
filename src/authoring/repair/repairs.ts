import { isUtf8 } from 'node:buffer';
import { distance } from 'fastest-levenshtein';
import { sha256 } from '../../core/bytes.js';
import { attempt } from '../../core/errors.js';
import type { Code, Finding } from '../../core/finding.js';
import { findFrontMatter } from '../../core/front-matter.js';
import { plainLines, withLineEndingsOf } from '../../core/line-endings.js';
import { valueAt } from '../../core/shape.js';
import { words } from '../../core/text.js';
import { isMapping, plainValue, readYaml, type YamlDocument } from '../../core/yaml.js';
import { KNOWN_KEYS } from '../../hermes/skill/fields.js';
import { misreading } from '../../hermes/skill/front-matter.js';
import { type ScalarRepair, withScalars, withValuesQuoted } from './yaml.js';

type Repair = (text: string) => string;

const BOM = '\ufeff';
const withoutBom: Repair = (text) => (text.startsWith(BOM) ? text.slice(1) : text);
const withUnixLines: Repair = (text) => text.replaceAll('\r\n', '\n');

/** The repair for each finding that has exactly one correct fix. A repair that is unsure returns the text unchanged. */
const REPAIRS: Partial<Record<Code, Repair>> = {
  'skill/byte-order-mark': withoutBom,
  'soul/blocked-character': withoutBom,
  'skill/invalid-yaml': inFrontMatter((yaml) => withScalars(withValuesQuoted(yaml), skillValue)),
  'skill/ambiguous-value': inFrontMatter((yaml) => withScalars(yaml, skillValue)),
  'skill/wrong-type': inFrontMatter((yaml) => withScalars(yaml, skillValue)),
  'skill/unknown-key': inFrontMatter(withKeysRespelt),
  'config/invalid-syntax': inYaml(withValuesQuoted),
  'config/invalid-value': inYaml((yaml) => withScalars(yaml, serverValue)),
  'config/empty-args': inYaml(withEmptyArgs),
  'config/job-without-id': withJobIds,
  'checkout/crlf-script': withUnixLines,
  'checkout/bom-script': withoutBom,
};

/** Returns a file's bytes after applying the repair for each of its findings. */
export function repaired(bytes: Buffer, findings: readonly Finding[]): Buffer {
  const repairs = [...new Set(findings.map(({ code }) => code))].flatMap((code) => REPAIRS[code] ?? []);
  if (repairs.length === 0 || !isUtf8(bytes)) return bytes;
  return Buffer.from(repairs.reduce((text, repair) => repair(text), bytes.toString()));
}

/** Runs a repair on text with no byte order mark and with Unix line endings, then restores the file's own. */
function inYaml(repair: Repair): Repair {
  return (text) => {
    const plain = plainLines(text);
    const edited = repair(plain);
    return edited === plain ? text : withLineEndingsOf(text, edited);
  };
}

function inFrontMatter(repair: Repair): Repair {
  return (text) => {
    const plain = withoutBom(text);
    const span = findFrontMatter(plain);
    if (!span) return text;
    const shift = text.length - plain.length;
    const [start, end] = [span.start + shift, span.end + shift];
    return text.slice(0, start) + inYaml(repair)(text.slice(start, end)) + text.slice(end);
  };
}

/**
 * If one of these is a string instead of a list, Hermes takes each letter for a required tool and hides the skill
 * (agent/prompt_builder.py). Other lists are not repaired, because the skill works even when they are strings.
 */
const LIST_OF_NAMES = /^metadata\.hermes\.requires_tool(?:set)?s$/;
const TEXT_FIELD = /^(?:name|description)$/;

const skillValue: ScalarRepair = (node, path) => {
  const { text = '' } = node;
  if (LIST_OF_NAMES.test(path.join('.')))
    return /^[\w-]+(?:, *[\w-]+)*$/.test(text) && isText(text) ? `[${text}]` : undefined;
  if (TEXT_FIELD.test(path.join('.')))
    return isText(text) || plainValue(text, '1.2') === null ? undefined : `"${text}"`;
  // Only text that starts with a digit, such as a version or a time of day, is quoted. The author may have meant "yes"
  // or "off" as a boolean.
  return misreading(node, String(path.at(-1))) && /^\d/.test(text) ? `"${text}"` : undefined;
};

function isText(typed: string): boolean {
  return typeof plainValue(typed, '1.1') === 'string' && typeof plainValue(typed, '1.2') === 'string';
}

/**
 * Keys that only describe a skill. Correcting the spelling of any other key could change what the skill does: it might
 * hide the skill, allow tools or ask the user for set-up.
 */
const DESCRIPTIVE_KEYS = words('name description license compatibility version author tags related_skills category');

function withKeysRespelt(yaml: string): string {
  const taken = new Set(Object.keys(readYaml(yaml, { lastKeyWins: true }).value ?? {}));
  return withScalars(
    yaml,
    () => undefined,
    ({ text = '' }, path) => {
      if (path.length > 0 || KNOWN_KEYS.includes(text)) return undefined;
      const meant = DESCRIPTIVE_KEYS.find((key) => !taken.has(key) && isTypo(text, key));
      if (meant) taken.add(meant);
      return meant;
    },
  );
}

/**
 * Whether `typed` differs from `key` only in letter case or separator, by two swapped letters, or by one letter. A
 * plural does not count, because it is often a real key of another tool.
 */
function isTypo(typed: string, key: string): boolean {
  const [a, b] = [typed, key].map((word) => word.toLowerCase().replaceAll('_', '-')) as [string, string];
  const letters = (word: string): string => [...word].sort().join('');
  if (a === `${b}s` || b === `${a}s`) return false;
  return a === b || (b.length >= 6 && distance(a, b) === 1) || (distance(a, b) === 2 && letters(a) === letters(b));
}

/** Quotes numbers and booleans in an MCP server's arguments, variables and headers, which must be strings. */
const serverValue: ScalarRepair = ({ text = '' }, [top, , key, item]) =>
  top === 'mcp_servers' &&
  /^(?:args|env|headers)$/.test(String(key)) &&
  item !== undefined &&
  !isText(text) &&
  plainValue(text, '1.2') !== null
    ? `"${text}"`
    : undefined;

/**
 * Writes `args: []` for each MCP server whose `args` is null. If the edit would change anything else, it is dropped.
 */
function withEmptyArgs(yaml: string): string {
  const read = (text: string): YamlDocument => readYaml(text, { lastKeyWins: true });
  const [original, lines] = [read(yaml), yaml.split('\n')];
  for (const [name, server] of Object.entries(valueAt(original.value, 'mcp_servers') ?? {})) {
    if (!isMapping(server) || server.args !== null) continue;
    const index = (original.lineOf(['mcp_servers', name, 'args']) ?? 0) - 1;
    lines[index] = lines[index]?.replace(NULL_ARGS, 'args: []') ?? '';
  }
  const meaning = ({ value }: YamlDocument): string =>
    JSON.stringify(value, (key, item) => (key === 'args' ? (item ?? []) : item));
  const edited = lines.join('\n');
  return meaning(read(edited)) === meaning(original) ? edited : yaml;
}

const NULL_ARGS = /\bargs:(?: +(?:null|Null|NULL|~))?(?= *(?:$|[,}])| +#)/;
const JSON_SCALAR = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;

/**
 * Gives each job without an id one of 12 hex digits, like those that Hermes makes (cron/jobs.py). The id is a digest of
 * the job, so the repair gives the same result on every machine.
 */
function withJobIds(text: string): string {
  // A chat id can have more digits than a JavaScript number holds. To keep such numbers exact, they are turned into
  // marked strings before parsing, and turned back afterwards.
  const mark = sha256(text);
  const marked = withoutBom(text).replace(JSON_SCALAR, (token, number) =>
    number && String(Number(number)) !== number ? `"${mark}${number}"` : token,
  );
  const data = attempt(() => JSON.parse(marked));
  const jobs: unknown = Array.isArray(data) ? data : data?.jobs;
  if (!Array.isArray(jobs) || !jobs.some((job) => isMapping(job) && !job.id)) return text;
  for (const [index, job] of jobs.entries()) {
    const id = sha256(JSON.stringify([index, job]).replaceAll(mark, '')).slice(0, 12);
    if (isMapping(job) && !job.id) jobs[index] = Object.assign({ id }, job, { id });
  }
  const json = JSON.stringify(data, null, /^[ \t]+/m.exec(text)?.[0] ?? 2);
  return inYaml(() => `${json.replace(new RegExp(`"${mark}([^"]+)"`, 'g'), '$1')}\n`)(text);
}
