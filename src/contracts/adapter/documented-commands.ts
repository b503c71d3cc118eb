import { markdownLines } from '../../core/markdown.js';
import type { CommandName } from './adapter.js';

/**
 * The labels that identify each command. The first match wins, so "Architecture lint" is `lint_arch` and not `lint`.
 */
const LABELS: readonly [CommandName, RegExp][] = [
  ['lint_arch', /\blint[-_: ]arch|\barchitectur(?:e|al) lint/],
  ['test', /\btest(?:s|ing)?\b/],
  ['lint', /\blint(?:s|ers?|ing)?\b/],
  ['format', /\bformat(?:ter|ting)\b|^(?:format|fmt)(?: the)?(?: code)?$/],
  ['build', /\b(?:build(?:ing)?|compil(?:e|ing))\b/],
  ['dev', /^dev$|\bwatch\b|\bdev(?:elopment)? (?:server|mode)\b/],
  ['start', /^(?:run(?:ning)?|start(?:ing)?|serve)(?: the)?(?: it| locally| app| application| server)?$/],
];

/** Words that identify a command that has no label, as "test" does in `npm test`. */
const WORDS: ReadonlyMap<string, CommandName> = new Map<string, CommandName>([
  ['lint-arch', 'lint_arch'],
  ['lint_arch', 'lint_arch'],
  ['lint:arch', 'lint_arch'],
  ['build', 'build'],
  ['compile', 'build'],
  ['test', 'test'],
  ['pytest', 'test'],
  ['lint', 'lint'],
  ['format', 'format'],
  ['fmt', 'format'],
  ['start', 'start'],
  ['serve', 'start'],
  ['dev', 'dev'],
  ['watch', 'dev'],
]);

const SHELLS = ['', 'sh', 'bash', 'shell', 'zsh', 'console'];
/** Commands that only set things up, such as `cd app` or `npm install`. */
const PREPARATION =
  /^(?:cd|cp|git|mkdir|export|source|curl|wget|sudo|docker)\s|^(?:\S+\s+){1,3}(?:install|ci|add)(?:\s|$)/;

interface Mention {
  /** The heading, comment or table cell just before the command. */
  label: string;
  command: string;
}

/**
 * Finds the commands for building, testing and so on in a Markdown page. A command with a label, such as the heading
 * "Testing", is preferred to one that is recognised only by its own words.
 */
export function documentedCommands(markdown: string): Map<string, string> {
  const labelled = new Map<string, string>();
  const unlabelled = new Map<string, string>();
  for (const { label, command } of mentions(markdown)) {
    const byLabel = nameFromLabel(label);
    const name = byLabel ?? nameFromWords(command);
    const found = byLabel ? labelled : unlabelled;
    if (name && !found.has(name)) found.set(name, command);
  }
  return new Map([...unlabelled, ...labelled]);
}

/** Returns the command that a label names. A label that joins two, such as "Build and test", names neither. */
function nameFromLabel(label: string): CommandName | undefined {
  const words = label
    .toLowerCase()
    .replace(/[^a-z_:&/-]+/g, ' ')
    .replace(/: *$/, '')
    .trim();
  const matches = LABELS.filter(([, pattern]) => pattern.test(words));
  return matches.length > 1 && /\band\b|[&/]/.test(words) ? undefined : matches[0]?.[0];
}

function nameFromWords(command: string): CommandName | undefined {
  return command
    .split(/\s+/, 4)
    .map((word) => WORDS.get(word))
    .find(Boolean);
}

const LONGEST_LINE = 1000;
const LINE_CONTINUATION = /\\\r?\n[ \t]*/g;

function* mentions(markdown: string): Generator<Mention> {
  let label = '';
  for (const { text, kind, language = '' } of markdownLines(markdown.replace(LINE_CONTINUATION, ''))) {
    if (kind === 'fence' || !SHELLS.includes(language) || text.length > LONGEST_LINE) continue;
    const line = text.trim();
    if (line.startsWith('#')) label = kind === 'prose' || nameFromLabel(line) ? line : label;
    else if (kind === 'prose') yield* inlineMention(line);
    else if (isCommand(line, language)) {
      yield {
        label,
        command: line
          .replace(/^\$ /, '')
          .replace(/\s#\s[^'"]*$/, '')
          .trimEnd(),
      };
      label = '';
    }
  }
}

function isCommand(line: string, language: string): boolean {
  if (language === 'console' && !line.startsWith('$ ')) return false;
  return /^(?:\$ )?[\w./]/.test(line) && !(PREPARATION.test(line.replace(/^\$ /, '')) && !line.includes('&&'));
}

/**
 * Finds a labelled command in a table row or list item, such as "| Test | `make check` |" or "- Test: `make check`".
 */
function inlineMention(line: string): Mention[] {
  const [, label = '', command] = /^[|*-]?([^`|:]{1,40})[|:][* ]*`([^`]+)`/.exec(line) ?? [];
  return command && nameFromLabel(label) ? [{ label, command }] : [];
}
