import type { Command } from 'commander';
import { PackError } from '../../model/errors.js';
import type { FixOptions } from '../../operations/fix/fix.js';
import type { WaiveOptions } from '../../operations/waive.js';
import { present, type ReportFlags, repeated, reportingCommand } from '../reporting.js';

type ScrubFlags = ReportFlags & FixOptions & { private?: string; fix?: boolean };
type WaiveFlags = ReportFlags & WaiveOptions & { private?: string };

export function addScrubCommands(program: Command): void {
  reportingCommand(program, 'scrub [path]', 'look for secrets and identities in a pack, a folder or an archive')
    .option('--private <file>', 'the private list')
    .option('--with <name>', 'include an optional vendored reference', repeated)
    .option('--accept-waivers', "let an archive's own waivers count")
    .option('--fix', 'apply the private rewrites, and put placeholders where findings are')
    .option('--dry-run', 'with --fix: show the changes, and write nothing')
    .action(runScrub);

  reportingCommand(
    program,
    'waive <pack> [place...]',
    'record why a finding is acceptable; a place is PATH[:LINE[:COLUMN]]',
  )
    .option('--reason <text>', 'why; without it, the findings are only listed')
    .option('--rule <code>', 'only findings with this code, or of this area', repeated)
    .option('--all', 'waive every finding that matches')
    .option('--dry-run', 'show what would be waived, and write nothing')
    .option('--private <file>', 'the private list')
    .option('--with <name>', 'include an optional vendored reference', repeated)
    .action(runWaive);
}

async function runScrub(typed: string | undefined, flags: ScrubFlags): Promise<void> {
  const options = { ...flags, privateFile: flags.private };
  const { fixView, scrubView } = await import('../../output/views/scrub.js');
  if (flags.fix) {
    if (typed === undefined)
      throw new PackError('--fix changes files, so name the pack or folder', 'For this folder, give ".".');
    const result = await (await import('../../operations/fix/fix.js')).scrubFix(typed, options);
    return present(flags, result, () => fixView(result, flags.verbose === true));
  }
  const result = await (await import('../../operations/scrub.js')).scrub(typed ?? '.', options);
  return present(flags, result, () => scrubView(result, flags.verbose === true));
}

async function runWaive(pack: string, at: string[], flags: WaiveFlags): Promise<void> {
  const { waiveView } = await import('../../output/views/waive.js');
  const result = await (await import('../../operations/waive.js')).waive(pack, {
    ...flags,
    at,
    privateFile: flags.private,
  });
  return present(flags, result, () => waiveView(result, pack));
}
