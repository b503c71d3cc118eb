import { isUtf8 } from 'node:buffer';
import { finding, type RawFinding } from '../../core/finding.js';
import type { Skill } from '../../core/skills.js';
import { hasUtf8Bom } from '../../core/text.js';
import type { YamlDocument, YamlFault, YamlNode } from '../../core/yaml.js';
import { losesDigits, pythonFaults, readingInYaml11, walk } from '../python-yaml.js';
import { characterCount } from '../runtime.js';

/** Hermes reads only this many characters of a SKILL.md to list the skill (tools/skills_tool.py). */
const LISTING_WINDOW = 4000;
/** These keys are not checked for ambiguous values: either they are meant to be booleans, or fields.ts checks them. */
const EXEMPT_KEYS = /^(?:name|description|optional|required|enabled|default)$/;

/** Checks that Hermes can read a SKILL.md and its front matter at all (`parse_frontmatter` in agent/skill_utils.py). */
export function checkFrontMatter(skill: Skill): RawFinding[] {
  const { path, bytes, parsed } = skill;
  if (!isUtf8(bytes)) return [finding('skill/not-utf8', path)];
  return [
    ...(hasUtf8Bom(bytes) ? [finding('skill/byte-order-mark', path, { line: 1, column: 1, value: '' })] : []),
    ...(parsed.yaml ? [...checkClosingFence(skill), ...checkYaml(skill, parsed.yaml)] : [missingFence(skill)]),
  ];
}

function missingFence({ path, text, parsed }: Skill): RawFinding {
  const unread = (message: string): RawFinding => finding('skill/unread-front-matter', path, { line: 1, message });
  if (parsed.fence === 'unclosed') return unread('no "---" line closes the front matter, so Hermes reads none of it');
  if (text.startsWith('---')) return unread('the opening "---" must be alone on its line; only YAML may follow');
  if (/^[ \t]*---[ \t]*\n+(?:name|description):/m.test(text.slice(0, 500)) || text.trimStart().startsWith('---'))
    return unread('something comes before the opening "---", so Hermes reads no front matter');
  return finding('skill/no-front-matter', path, { line: 1, value: '' });
}

function checkClosingFence({ path, head }: Skill): RawFinding[] {
  const line = (): number => head.trimEnd().split('\n').length;
  if (!head.endsWith('\n')) {
    const message = 'the file ends at the closing "---", so Hermes reads no front matter';
    return [finding('skill/unread-front-matter', path, { line: line(), message, hint: 'Add the instructions below.' })];
  }
  const tooLong = head.length > LISTING_WINDOW && characterCount(head) > LISTING_WINDOW;
  return tooLong ? [finding('skill/front-matter-too-long', path, { line: line() })] : [];
}

function checkYaml({ path, frontMatter }: Skill, yaml: YamlDocument): RawFinding[] {
  if (yaml.fault) return [syntaxFault(path, yaml.text, yaml.fault)];
  if (!frontMatter)
    return [finding('skill/invalid-yaml', path, { line: 2, message: 'the front matter is not a mapping of keys' })];
  const found = pythonFaults(yaml).map((fault) => finding('skill/invalid-yaml', path, fault));
  walk(yaml.root, (node, key) => {
    const message = misreading(node, key);
    if (message) found.push(finding('skill/ambiguous-value', path, { ...yaml.positionAt(node.start), message }));
  });
  return found;
}

/**
 * Says how Hermes misreads an unquoted value, such as `no` or the version `1.10`. Undefined if it reads it as written.
 */
export function misreading(node: YamlNode, key: string): string | undefined {
  if (key === 'version' && losesDigits(node)) return 'YAML reads this version as a number, so it loses digits';
  const differs = /^(?:y|n|yes|no|on|off|\d+(?::[0-5]?\d)+)$/i.test(node.text ?? '') && !EXEMPT_KEYS.test(key);
  const reading = differs ? (readingInYaml11(node) ?? 'text') : 'text';
  return reading === 'text' ? undefined : `this value is ${reading} to Hermes (YAML 1.1), and text in YAML 1.2`;
}

/** Replaces the YAML parser's own reason with a plainer one where the line shows a common mistake. */
function syntaxFault(path: string, source: string, { line, column, reason, isUnclosed }: YamlFault): RawFinding {
  const faultyLine = source.split('\n')[line - 2] ?? '';
  const [, key, value = ''] = /^ *([\w-]{1,40}): +(\S.*)/.exec(faultyLine) ?? [];
  const isQuoted = /^["']/.test(value);
  const cause = isUnclosed ? undefined : isQuoted ? quotingFault(value) : unquotedValueFault(value);
  const message = `the front matter is not valid YAML: ${cause ?? reason}`;
  const folded = `below \`${key}: >-\`, indented`;
  const hint = isQuoted
    ? `Write the value ${folded}: there quotes and backslashes need no escaping.`
    : `Put the whole value in quotes, as in ${key}: "Use when: …", or write it ${folded}.`;
  return finding('skill/invalid-yaml', path, { line, column, message, ...(cause && { hint }) });
}

const BAD_ESCAPE = /^"(?:[^"\\]|\\.)*?\\[^0abtnvfre "/\\N_LPxuU\t]/;
const TEXT_AFTER_QUOTES = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!'))[ \t]*[^\s#]/;

function quotingFault(value: string): string | undefined {
  if (BAD_ESCAPE.test(value)) return 'a backslash inside double quotes is not a valid escape';
  return TEXT_AFTER_QUOTES.test(value) ? 'text follows the quote that closes the value' : undefined;
}

function unquotedValueFault(value: string): string | undefined {
  if (/^[@`%*!&]/.test(value)) return 'an unquoted value starts with a character that YAML reserves';
  if (/^[[{]/.test(value)) return 'a value that starts with a bracket is read as a list or mapping';
  return /:(?:\s|$)/.test(value) ? 'an unquoted value holds a colon' : undefined;
}
