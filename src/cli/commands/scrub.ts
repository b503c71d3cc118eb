import type { Command } from 'commander';
import { PackError } from '../../model/errors.js';
import type { FixOptions } from '../../operations/fix/fix.js';
import type { WaiveOptions } from '../../operations/waive.js';
import { acceptWaiversFlag, privateFlag, repeatable, withFlag } from '../flags.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';

type ScrubFlags = ReportFlags & FixOptions & { fix?: boolean };
type WaiveFlags = ReportFlags & WaiveOptions;

export function addScrubCommands(program: Command): void {
  reportingCommand(program, 'scrub [path]', 'look for secrets and identities in a pack, a folder or an archive')
    .addOption(privateFlag())
    .addOption(withFlag())
    .addOption(acceptWaiversFlag())
    .option('--fix', 'apply the private rewrites, and put placeholders where findings are')
    .option('--dry-run', 'with --fix: show the changes, and write nothing')
    .action(runScrub);

  reportingCommand(
    program,
    'waive <pack> [place...]',
    'record why a finding is acceptable; a place is PATH[:LINE[:COLUMN]]',
  )
    .option('--reason <text>', 'why; without it, the findings are only listed')
    .addOption(repeatable('--rule <code>', 'only findings with this code, or of this area'))
    .option('--all', 'waive every finding that matches')
    .option('--dry-run', 'show what would be waived, and write nothing')
    .addOption(privateFlag())
    .addOption(withFlag())
    .action(runWaive);
}

async function runScrub(typed: string | undefined, flags: ScrubFlags): Promise<void> {
  const { fixView, scrubView } = await import('../../output/views/scrub.js');
  if (flags.fix) {
    if (typed === undefined)
      throw new PackError('--fix changes files, so name the pack or folder', 'For this folder, give ".".');
    const result = await (await import('../../operations/fix/fix.js')).scrubFix(typed, flags);
    return present(flags, result, () => fixView(result, flags.verbose === true));
  }
  const result = await (await import('../../operations/scrub.js')).scrub(typed ?? '.', flags);
  return present(flags, result, () => scrubView(result, flags.verbose === true));
}

async function runWaive(pack: string, at: string[], flags: WaiveFlags): Promise<void> {
  const { waiveView } = await import('../../output/views/waive.js');
  const result = await (await import('../../operations/waive.js')).waive(pack, { ...flags, at });
  return present(flags, result, () => waiveView(result, pack));
}
