import { type Code, type FindingDetail, finding, type RawFinding } from '../../core/finding.js';
import { hermesNames } from '../../core/hermes-facts.js';
import type { Skill } from '../../core/skills.js';
import { didYouMean } from '../../core/suggest.js';
import { plural, words } from '../../core/text.js';
import type { KeyPath } from '../../core/yaml.js';
import { redactor, SECRET_LIKE } from '../../scrub/redactor.js';
import { readingInYaml11, readingOf } from '../python-yaml.js';
import { characterCount, firstCharacters, isLetterOrDigit } from '../runtime.js';

/**
 * The limits, in characters, of the Agent Skills specification. Hermes uses the first two too (tools/skills_tool.py).
 */
const LONGEST = { name: 64, description: 1024, compatibility: 500 } as const;
/**
 * The system prompt has this many characters of a description (`extract_skill_description` in agent/skill_utils.py).
 */
const SHOWN_IN_PROMPT = 60;
export const KNOWN_KEYS = words(`name description license compatibility metadata allowed-tools
  version author platforms environments tags related_skills category dependencies prerequisites setup
  required_environment_variables required_credential_files applies_when component`);

type TextField = keyof typeof LONGEST;

/** A finding at a key of the front matter. */
export function atKey(skill: Skill, code: Code, keyPath: KeyPath, detail: FindingDetail = {}): RawFinding {
  return finding(code, skill.path, { line: skill.lineOf(keyPath) ?? 1, ...detail });
}

/** Checks the fields that the Agent Skills specification defines, both by its rules and as Hermes reads them. */
export function checkFields(skill: Skill, fields: Record<string, unknown>): RawFinding[] {
  return [
    textFault(skill, 'name', fields.name) ?? checkName(skill),
    textFault(skill, 'description', fields.description),
    lengthFault(skill, 'name', fields.name),
    lengthFault(skill, 'description', fields.description),
    compatibilityFault(skill, fields.compatibility),
    cutByComment(skill),
    unknownKeys(skill, fields),
  ].flatMap((found) => found ?? []);
}

function textFault(skill: Skill, key: TextField, value: unknown): RawFinding | undefined {
  const reading =
    typeof value === 'string' ? (readingInYaml11(skill.parsed.yaml?.nodeAt([key])) ?? 'text') : readingOf(value);
  // If a key has no value, Hermes skips the skill. The exception is `description`, for which it can use a line of the
  // body instead (tools/skills_tool.py).
  const isAbsent =
    value === undefined ||
    (value === null && key !== 'name' && /^[ \t]*[^\s#]/m.test(skill.text.slice(skill.head.length)));
  if (isAbsent || (typeof value === 'string' && value.trim() === ''))
    return atKey(skill, 'skill/missing-field', [key], { message: `there is no ${key}`, value: key });
  if (reading === 'text') return undefined;
  const message = `\`${key}\` is read as ${reading}, not as text, so Hermes drops or garbles the skill`;
  return atKey(skill, 'skill/wrong-type', [key], { message });
}

function lengthFault(skill: Skill, key: TextField, value: unknown): RawFinding | undefined {
  const length = typeof value === 'string' && value.length > LONGEST[key] ? characterCount(value) : 0;
  if (length <= LONGEST[key]) return undefined;
  const message = `\`${key}\` has ${plural(length, 'character')}, but the limit is ${plural(LONGEST[key], 'character')}`;
  return atKey(skill, 'skill/field-too-long', [key], { message, value: key });
}

function compatibilityFault(skill: Skill, value: unknown): RawFinding | undefined {
  if (typeof value !== 'object' || value === null) return lengthFault(skill, 'compatibility', value);
  const message = 'the Agent Skills specification requires `compatibility` to be text';
  return atKey(skill, 'skill/wrong-type', ['compatibility'], { message, severity: 'warning', value: 'compatibility' });
}

function checkName(skill: Skill): RawFinding[] {
  const name = skill.name.trim().normalize('NFKC');
  const found: RawFinding[] = [];
  if (!isPortableName(name)) {
    const message = `the name "${skill.name}" breaks the Agent Skills specification`;
    found.push(atKey(skill, 'skill/name-format', ['name'], { message, value: name }));
  }
  if (name !== skill.folderName.normalize('NFKC')) {
    const message = `the name is "${skill.name}", but the folder is "${skill.folderName}"`;
    // If one name contains the other, this is only a note. Collections often add a prefix to every name or a number to
    // every folder, and Hermes opens a skill by either.
    const [own = '', folder = ''] = [name, skill.folderName].map((written) => `-${written.replace(/[:/+]+/g, '-')}-`);
    const severity = own.includes(folder) || folder.includes(own) ? 'note' : 'warning';
    found.push(atKey(skill, 'skill/name-mismatch', ['name'], { message, severity, value: name }));
  }
  return found;
}

function isPortableName(name: string): boolean {
  if (name !== name.toLowerCase() || /^-|--|-$/.test(name)) return false;
  return [...name.replace(/[a-z\d-]+/g, '')].every(isLetterOrDigit);
}

/** Tells the author how much of a long description the model will see. */
export function cutDescription(skill: Skill): RawFinding | undefined {
  const { description } = skill;
  const length = characterCount(description);
  if (length <= SHOWN_IN_PROMPT) return undefined;
  // The mask would not recognise a secret that is cut in half, so the text is quoted only if it holds no secret.
  const atCut = description.slice(SHOWN_IN_PROMPT - 16, SHOWN_IN_PROMPT + 8);
  const message =
    atCut.search(SECRET_LIKE) === -1 && redactor().mask(description) === description
      ? `the model sees only "${firstCharacters(description, SHOWN_IN_PROMPT - 3).replaceAll('\n', ' ')}..."`
      : `the model sees only 57 of the description's ${plural(length, 'character')}`;
  return atKey(skill, 'skill/description-cut', ['description'], { message });
}

function cutByComment({ path, parsed: { yaml }, description }: Skill): RawFinding | undefined {
  const end = yaml?.nodeAt(['description'])?.plainEnd ?? -1;
  const gap = end < 0 ? undefined : /^[ \t]+(?=#)/.exec(yaml?.text.slice(end) ?? '')?.[0];
  if (gap === undefined) return undefined;
  return finding('skill/cut-by-comment', path, { ...yaml?.positionAt(end + gap.length), value: description });
}

function unknownKeys(skill: Skill, fields: Record<string, unknown>): RawFinding | undefined {
  const unknown = Object.keys(fields).filter((key) => !KNOWN_KEYS.includes(key) && !hermesNames('skillKeys').has(key));
  const [first] = unknown;
  if (first === undefined) return undefined;
  const named = unknown.slice(0, 6).map((key) => `"${key}"`);
  if (unknown.length > named.length) named.push(`${unknown.length - named.length} more`);
  const suggestion = unknown.length === 1 ? didYouMean(first, KNOWN_KEYS) : '';
  const message = `neither Hermes nor the Agent Skills specification knows ${named.join(', ')}${suggestion}`;
  return atKey(skill, 'skill/unknown-key', [first], { message });
}
