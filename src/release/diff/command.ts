import type { Command, CommonFlags } from '../../core/command.js';
import { flag, PRIVATE_FLAG, reply, WITH_FLAG } from '../../core/command.js';
import type { View } from '../../core/view.js';
import type { DiffOptions, DiffResult } from './diff.js';
import { diff } from './diff.js';
import { markdownDiff } from './markdown.js';
import { type DiffViewOptions, diffLines } from './text.js';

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

function diffView({ changes, summary }: DiffResult, options: DiffViewOptions): View {
  if (changes === null) return { verdict: 'Could not compare' };
  const { files, versions, suggestedBump, bumpReasons, authoredContentChanged } = changes;
  if (summary.length === 0 && versions.from === versions.to) return { verdict: 'No differences' };
  const reasons = bumpReasons.length > 0 ? ` (${bumpReasons.join('; ')})` : '';
  const sameVersion = versions.from === versions.to;
  return {
    body: diffLines(files, options),
    verdict: sameVersion ? 'They differ' : `${versions.from ?? 'No version'} -> ${versions.to ?? 'no version'}`,
    details: [...summary, `Suggested version bump: ${suggestedBump}${reasons}`],
    next:
      authoredContentChanged && sameVersion && versions.to !== null
        ? `both are version ${versions.to}; raise \`version\` in pack.yaml before you publish`
        : undefined,
  };
}
