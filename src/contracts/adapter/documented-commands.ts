import { markdownLines } from '../../core/markdown.js';
import type { CommandName } from './adapter.js';

/** Earlier rows win, so "Running the tests" is about tests and "Architecture lint" is not plain lint. */
const LABELS: readonly [CommandName, RegExp][] = [
  ['lint_arch', /\blint[-_: ]arch|\barchitectur(?:e|al) lint/],
  ['test', /\btest(?:s|ing)?\b/],
  ['lint', /\blint(?:s|ers?|ing)?\b/],
  ['format', /\bformat(?:ter|ting)\b|^(?:format|fmt)(?: the)?(?: code)?$/],
  ['build', /\b(?:build(?:ing)?|compil(?:e|ing))\b/],
  ['dev', /^dev$|\bwatch\b|\bdev(?:elopment)? (?:server|mode)\b/],
  ['start', /^(?:run(?:ning)?|start(?:ing)?|serve)(?: the)?(?: it| locally| app| application| server)?$/],
];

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
const PREPARATION =
  /^(?:cd|cp|git|mkdir|export|source|curl|wget|sudo|docker)\s|^(?:\S+\s+){1,3}(?:install|ci|add)(?:\s|$)/;

interface Mention {
  /** The heading, comment or table cell just before it. */
  label: string;
  command: string;
}

/** The commands that a page of Markdown documents. One under a label beats one known only by its words. */
export function documentedCommands(markdown: string): Map<string, string> {
  const labelled = new Map<string, string>();
  const worded = new Map<string, string>();
  for (const { label, command } of mentions(markdown)) {
    const byLabel = jobOfLabel(label);
    const job = byLabel ?? jobOfCommand(command);
    const found = byLabel ? labelled : worded;
    if (job && !found.has(job)) found.set(job, command);
  }
  return new Map([...worded, ...labelled]);
}

/** "Build and test" labels neither. */
function jobOfLabel(label: string): CommandName | undefined {
  const words = label
    .toLowerCase()
    .replace(/[^a-z_:&/-]+/g, ' ')
    .replace(/: *$/, '')
    .trim();
  const jobs = LABELS.filter(([, pattern]) => pattern.test(words));
  return jobs.length > 1 && /\band\b|[&/]/.test(words) ? undefined : jobs[0]?.[0];
}

function jobOfCommand(command: string): CommandName | undefined {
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
    if (line.startsWith('#')) label = kind === 'prose' || jobOfLabel(line) ? line : label;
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

/** As in "| Test | `make check` |" and "- Test: `make check`". */
function inlineMention(line: string): Mention[] {
  const [, label = '', command] = /^[|*-]?([^`|:]{1,40})[|:][* ]*`([^`]+)`/.exec(line) ?? [];
  return command && jobOfLabel(label) ? [{ label, command }] : [];
}
