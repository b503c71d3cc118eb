import { valueAt } from '../core/shape.js';
import type { Skill } from '../core/skills.js';
import { unicodePattern } from '../core/unicode-pattern.js';
import { isMapping } from '../core/yaml.js';

// This file measures text and reads values as Hermes's Python code does, so that the checks agree with it.

/** The length of a text as Hermes measures it. Python counts code points, whereas JavaScript counts UTF-16 units. */
export function characterCount(text: string): number {
  return text.replace(/[\ud800-\udbff]/g, '').length;
}

export function firstCharacters(text: string, count: number): string {
  const start = text.slice(0, count);
  return characterCount(start) === start.length ? start : [...text.slice(0, 2 * count)].slice(0, count).join('');
}

const LETTER_OR_DIGIT = unicodePattern(String.raw`[\p{L}\p{N}]`);

/** Whether a character is a letter or digit in any alphabet. */
export function isLetterOrDigit(character: string): boolean {
  return LETTER_OR_DIGIT(character).test(character);
}

/**
 * Treats a single value as a list of one, as Hermes does for `platforms` and many other keys (agent/skill_utils.py).
 */
export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/**
 * The variables that a skill's front matter asks the user to set, under any of the three keys that Hermes reads
 * (`_get_required_environment_variables` in tools/skills_tool.py).
 */
export function requiredVariables({ frontMatter }: Skill): string[] {
  return [['required_environment_variables'], ['prerequisites', 'env_vars'], ['setup', 'collect_secrets']]
    .flatMap((keys) => listOf(valueAt(frontMatter, ...keys)))
    .map((entry) => String(isMapping(entry) ? (entry.name ?? entry.env_var) : entry).trim());
}
