import { isUtf8 } from 'node:buffer';
import type { Check } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { HERMES } from '../../core/hermes-facts.js';
import { SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { hasUtf8Bom, locator, type Position, plural, textOf, withPlainNewlines } from '../../core/text.js';
import { LIVE_CONFIG } from '../config/config.js';
import { SettingsFile } from '../config/settings-file.js';
import { characterCount, firstCharacters } from '../runtime.js';
import { findPhrase, fold } from './phrase-matcher.js';
import { BLOCKING_CHARACTER, BLOCKING_PHRASES } from './phrases.js';

/**
 * Checks that Hermes will use the whole of SOUL.md. It replaces the file with a notice if its scan for prompt injection
 * matches anywhere, and cuts the middle out of a long one (agent/prompt_builder.py).
 */
export const check: Check = { area: 'hermes', run: checkSoul };

/** Hermes allows more for a model with a large context, but a pack cannot know its user's model. */
const DEFAULT_LIMIT = 20_000;
/** Hermes scans only this much of the file (`MAX_SCAN_CHARS` in tools/threat_patterns.py). */
const SCANNED_CHARACTERS = 65_536;
const CHARACTER_HINTS: Readonly<Record<string, string>> = {
  '\u200d': 'This joiner is usually inside a compound emoji: use a simple emoji instead.',
  '\u200c': 'Delete this non-joiner, or use a space where the writing system needs a break.',
  '\ufeff': 'Delete this byte order mark: save the file as UTF-8 without one.',
};
const DROPS = `makes ${HERMES} drop the whole SOUL`;

type Locate = (offset: number) => Position;

function checkSoul(subject: Subject): RawFinding[] {
  const bytes = subject.tree.get(SOUL_FILE)?.bytes;
  if (!bytes) return absentSoul(subject);
  if (!isUtf8(bytes)) return [finding('soul/not-utf8', SOUL_FILE, { value: bytes })];
  const text = withPlainNewlines(textOf(bytes));
  const start = text.search(/[^\s\x1c-\x1f\x85]|\ufeff/);
  if (start === -1) return [finding('soul/empty', SOUL_FILE, { value: '' })];
  const scanned = firstCharacters(text.slice(start), SCANNED_CHARACTERS);
  const locateInFile = locator(text);
  const locate: Locate = (offset) => locateInFile(start + offset);
  return [
    ...(hasUtf8Bom(bytes) ? [blockedCharacter('\ufeff', { line: 1, column: 1 })] : []),
    ...Array.from(scanned.matchAll(BLOCKING_CHARACTER), (match) => blockedCharacter(match[0], locate(match.index))),
    ...blockedPhrases(scanned.trimEnd(), locate),
    ...overLimit(text.trim(), lengthLimit(subject), locate),
  ];
}

function absentSoul({ tree, leftOut, record }: Subject): RawFinding[] {
  const misnamed = [...tree.files, ...leftOut].find(({ path }) => /^soul\.md(?:\.txt)?$/i.test(path));
  const isProfile = record !== undefined || tree.get('distribution.yaml') !== undefined;
  if (misnamed && misnamed.path !== SOUL_FILE) return [finding('soul/misnamed', misnamed.path, { value: '' })];
  return isProfile ? [finding('soul/missing', SOUL_FILE, { value: '' })] : [];
}

function blockedCharacter(character: string, position: Position): RawFinding {
  const codePoint = character.charCodeAt(0).toString(16).toUpperCase();
  const hint = CHARACTER_HINTS[character];
  return finding('soul/blocked-character', SOUL_FILE, {
    ...position,
    message: `the invisible character U+${codePoint} ${DROPS}`,
    ...(hint && { hint }),
    value: character,
  });
}

function blockedPhrases(scanned: string, locate: Locate): RawFinding[] {
  const folded = fold(scanned);
  return Object.entries(BLOCKING_PHRASES).flatMap(([suspectedAttack, rules]) =>
    rules.flatMap(({ phrase, reword }) =>
      findPhrase(folded.text, phrase).map(({ start, text, wording }) =>
        finding('soul/blocked-phrase', SOUL_FILE, {
          ...locate(folded.origin(start)),
          message: `"${wording}" ${DROPS}, because it looks like ${suspectedAttack}`,
          hint: reword,
          value: text.replaceAll('\n', ' '),
        }),
      ),
    ),
  );
}

function overLimit(text: string, limit: number, locate: Locate): RawFinding[] {
  const length = text.length > limit ? characterCount(text) : 0;
  if (length <= limit) return [];
  // Hermes keeps 70% of the limit from the start of the file, and 20% from the end.
  const cut = locate(firstCharacters(text, Math.floor(limit * 0.7)).length);
  const message = `the SOUL has ${plural(length, 'character')}; above ${plural(limit, 'character')}, ${HERMES} may cut out the middle, starting here`;
  return [finding('soul/too-long', SOUL_FILE, { ...cut, message, value: '' })];
}

/** config.yaml can set a limit of its own. A template cannot, because Hermes does not read it. */
function lengthLimit({ tree }: Subject): number {
  const config = tree.get(LIVE_CONFIG);
  const limit = config && new SettingsFile(config).data?.context_file_max_chars;
  return typeof limit === 'number' && limit > 0 ? limit : DEFAULT_LIMIT;
}
