import { CATALOGUE } from '../core/finding.js';
import { findFrontMatter } from '../core/front-matter.js';
import { decodeText } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { unicodePattern } from '../core/unicode-pattern.js';
import type { Leak } from './leak.js';

const MAY_BE_NOTES = /user\.md$|memor(?:y|ies)[./]/i;
/** The names of an agent's notes. In a subfolder, a lower-case "memory.md" is nearly always a page about memory. */
const NOTES_FILE = [/(?:^|\/)(?:USER|MEMORY)\.(?:md|MD)$/, /^(?:user|memory)\.md$/i];
const ANY_CASE = /\/(?:user|memory)\.md$/i;
const IN_MEMORY_FOLDER = /(?:^|\/)\.?memor(?:y|ies)\/(?:[^/]+|(?:.*\/)?\d{4}-\d\d-\d\d[^/]*)\.(?:md|txt|jsonl?)$/i;
/** A skill, a plugin or a chapter of a manual may also be called "memory". */
const ABOUT_MEMORY =
  /(?:^|\/)(?:skills|plugins|docs|src|references\/.+)\/memor(?:y|ies)\/\D[^/]*$|\/(?:SKILL|README|DESCRIPTION)\.md$/i;
/** Hermes separates its notes with § (tools/memory_tool.py). A "Name:" line marks notes too. */
const NOTE_MARK = /^(?:§\s*$|[-* ]{0,6}name\**:)/im;

/** Text that is only layout: HTML comments, and a table's header with the row of dashes under it. */
const LAYOUT = /<!--(?:(?!<!--)[\s\S])*?-->|^\|.*\r?\n\|[ :]*-[-|: ]*$/gm;
/** One line of text. Italics that wrap over several lines count as one line. */
const LINE = /^[_*][^\s_*][^_*]{1,600}[_*]$|\S(?:.*\S)?/gm;
const BULLET = /^(?:[-*+]|\d+\.)(?:\s+|$)/;
/** A field's label: "Name:", "**Name:**" or the first of a row's two cells. */
const LABEL = /^(?:[^:：|.]{1,40}(?::(?![\d/])|：)\**|\|[^|]*\|(?=[^|]*\|$))/;
/**
 * A blank to fill in, such as "{{ name }}", "<city>" or "[role] at [firm]". Links, ticked boxes, addresses and JSON do
 * not match.
 */
const SLOT = /\{\{[^{}]*\}\}|[[<{](?!x\]|\s*["{]|[\w.]+@|http)[^[\]<>{}]*[\]>}](?!\()(?: \w\w (?=\[))?|YYYY-MM-DD/gi;
const NOTHING =
  /^[_*( ]*(?:todo|tbd|n\/a|none|unknown|empty|not (?:set|specified)|no(?:ne|thing)?(?: \w+)? yet|your[ _](?:\w+ ){0,2}(?:name|here))[_*).]*$/i;
/** A line that tells the user what to write: a remark in parentheses, a question or an instruction. */
const PROMPT =
  /^[_*]*[(（][^()]*[)）][_*.]*$|^[^.!。]*[?？]$|^(?:add|describe|fill) (?=.*\b(?:your?|here)\b)[^.]*\.?$/i;
/** Italics or a quotation. */
const ASIDE = /^(?:_[^_].*_|\*[^*]+\*|>.*)$/s;
const TO_READER = /\b(?:your?|this file|informa\w+|dein\w*|vous|votre|tus?|seu|sua)\b|[你您]|あなた|당신|ваш/i;
/** Fields that a template may fill in beforehand, and that do not identify a person. */
const PRESET = /^[^:]{0,20}(?:language|time ?zone|style|tone|communication|format)\W*:\**(?: \S+){1,4}$/i;
const WORD = unicodePattern(String.raw`[\p{L}\d]`);
/** A sign of real content: a number, an address, or a capitalised name in the middle of a sentence. */
const DETAIL = unicodePattern(String.raw`\d\d|\w@\w|[\p{Ll}] [\p{Lu}][\p{Ll}]`);

function bodyOf(bytes: Buffer): string {
  const text = decodeText(bytes);
  return text.slice(findFrontMatter(text)?.bodyOffset);
}

function isNotes({ path, bytes }: PackFile): boolean {
  if (NOTES_FILE.some((name) => name.test(path))) return true;
  if (IN_MEMORY_FOLDER.test(path)) return !ABOUT_MEMORY.test(path);
  return ANY_CASE.test(path) && NOTE_MARK.test(bodyOf(bytes));
}

/**
 * Whether the notes are an empty template. Plain prose counts as the template's guidance only if it addresses the
 * reader, and comes either directly under the title or after a final "---".
 */
function isBlank({ path, bytes }: PackFile): boolean {
  const lines: string[] = bodyOf(bytes).replace(LAYOUT, '').match(LINE) ?? [];
  return lines.every((line, at) => {
    const item = line.replace(BULLET, '');
    const value = item.replace(SLOT, '').replace(LABEL, '').trim();
    if (/^#+ /.test(line)) return !/\d{4}-\d\d-\d\d\W+\w|@/.test(line);
    if (!WORD(value).test(value) || NOTHING.test(value) || PRESET.test(line)) return true;
    if (DETAIL(value).test(value.replace(/\be\.g\.[^)]*/g, ''))) return false;
    const isFrame = at < lines.length - 1 ? at === 1 && lines[0]?.startsWith('# ') : lines[at - 1] === '---';
    // An unticked box is an option in a USER.md form, but a real task in a memory file.
    if (line.startsWith('- [ ]')) return /user\.md$/i.test(path);
    return ASIDE.test(item) || PROMPT.test(value) || (isFrame && value === line && TO_READER.test(line));
  });
}

/**
 * Reports a file of an agent's notes about its owner, such as USER.md, unless it is an empty template. The file is
 * reported whole, because no rule could recognise the people and places that it names.
 */
export function ownerNotes(file: PackFile): Leak[] {
  if (!MAY_BE_NOTES.test(file.path) || !isNotes(file) || isBlank(file)) return [];
  const code = 'identity/owner-notes';
  return [{ code, severity: 'error', message: CATALOGUE[code].summary, value: file.bytes }];
}
