import { plural } from '../../core/text.js';
import type { NoPatch } from '../../scrub/masked-diff.js';
import type { FileDiff } from './diff.js';

const LINES_SHOWN = 200;
const NO_PATCH: Readonly<Record<NoPatch, string>> = {
  binary: 'binary',
  'too large': 'too large to show',
  private: 'not shown, since such a file must not ship',
  'line endings only': 'only line endings or the byte order mark differ',
  'masked values only': 'only masked values differ',
};

export interface DiffViewOptions {
  /** Lists the files without their patches. */
  summary?: boolean;
  verbose?: boolean;
}

/** The changed files as lines for the terminal: a heading for each file, and then its patch. */
export function diffLines(files: readonly FileDiff[], { summary, verbose }: DiffViewOptions): string[] {
  return files.flatMap((file) => [heading(file), ...(summary ? [] : patchLines(file, verbose))]);
}

function heading({ path, change, mode, noPatch }: FileDiff): string {
  const remarks = [mode && `mode is now ${mode}`, noPatch && NO_PATCH[noPatch]].filter(Boolean);
  return `${change.padEnd(7)} ${path}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`;
}

/** The lines are indented, so that no line of a file can be mistaken for one of our headings or for the verdict. */
function patchLines({ patch }: FileDiff, verbose = false): string[] {
  if (patch === undefined) return [];
  const lines = patch.split('\n').slice(0, -1);
  const shown = verbose ? lines : lines.slice(0, LINES_SHOWN);
  const more = lines.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${plural(more, 'more line')} (--verbose shows all)`] : [])].map(
    (line) => `  ${line}`,
  );
}
