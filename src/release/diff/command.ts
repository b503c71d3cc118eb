import type { Command, CommonFlags } from '../../core/command.js';
import { flag, PRIVATE_FLAG, reply, WITH_FLAG } from '../../core/command.js';
import { plural } from '../../core/text.js';
import type { View } from '../../core/view.js';
import type { NoPatch } from '../../scrub/masked-diff.js';
import type { DiffOptions, DiffResult, FileDiff } from './diff.js';
import { diff } from './diff.js';
import { markdownDiff } from './markdown.js';

export const commands: Command[] = [
  {
    usage: 'diff <old> <new>',
    description: 'show what changed between two archives, packs, folders or git URLs',
    examples: ['diff released/helper-1.0.0.tgz helper'],
    formats: ['markdown'],
    flags: [flag('--summary', 'list the files without their text diffs'), WITH_FLAG, PRIVATE_FLAG],
    run: async (flags: CommonFlags & DiffOptions & DiffViewOptions, old: string, next: string) =>
      reply(
        await diff(old, next, flags),
        (result) => diffView(result, flags),
        flags.format === 'markdown' ? markdownDiff : undefined,
      ),
  },
];

const LINES_SHOWN = 200;
const NO_PATCH: Readonly<Record<NoPatch, string>> = {
  binary: 'binary',
  'too large': 'too large to show',
  private: 'not shown, since such a file must not ship',
  'line endings only': 'only line endings or the byte order mark differ',
  'masked values only': 'only masked values differ',
};

interface DiffViewOptions {
  /** Lists the files without their patches. */
  summary?: boolean;
  verbose?: boolean;
}

function diffView({ changes, summary }: DiffResult, options: DiffViewOptions): View {
  if (changes === null) return { verdict: 'Could not compare' };
  const { files, versions, suggestedBump, bumpReasons, authoredContentChanged } = changes;
  if (summary.length === 0 && versions.from === versions.to) return { verdict: 'No differences' };
  const reasons = bumpReasons.length > 0 ? ` (${bumpReasons.join('; ')})` : '';
  const sameVersion = versions.from === versions.to;
  return {
    body: files.flatMap((file) => [heading(file), ...(options.summary ? [] : patchLines(file, options.verbose))]),
    verdict: sameVersion ? 'They differ' : `${versions.from ?? 'No version'} -> ${versions.to ?? 'no version'}`,
    details: [...summary, `Suggested version bump: ${suggestedBump}${reasons}`],
    next:
      authoredContentChanged && sameVersion && versions.to !== null
        ? `both are version ${versions.to}; raise \`version\` in pack.yaml before you publish`
        : undefined,
  };
}

function heading({ path, change, mode, noPatch }: FileDiff): string {
  const remarks = [mode && `mode is now ${mode}`, noPatch && NO_PATCH[noPatch]].filter(Boolean);
  return `${change.padEnd(7)} ${path}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`;
}

/** Indented, so that no line of a file can pass for a heading or the verdict. */
function patchLines({ patch }: FileDiff, verbose = false): string[] {
  if (patch === undefined) return [];
  const lines = patch.split('\n').slice(0, -1);
  const shown = verbose ? lines : lines.slice(0, LINES_SHOWN);
  const more = lines.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${plural(more, 'more line')} (--verbose shows all)`] : [])].map(
    (line) => `  ${line}`,
  );
}
