import type { Command } from 'commander';
import type { InitOptions } from '../../operations/init/init.js';
import type { SyncOptions } from '../../operations/sync/sync.js';
import { privateFlag, repeatable } from '../flags.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';

const PROFILE = 'a Hermes profile: its name, its folder or its export';

export function addAuthoringCommands(program: Command): void {
  reportingCommand(program, 'init <name>', 'start packs/<name>, empty or from a Hermes profile')
    .option('--from <profile>', PROFILE)
    .addOption(repeatable('--skill <name>', 'take only this skill or category of the profile'))
    .option('--description <text>', 'what the agent does')
    .option('--license <id>', 'the licence of your own content (default: MIT)')
    .addOption(repeatable('--author <name>', 'an author, as it is to be published'))
    .action(runInit);

  reportingCommand(program, 'sync <pack>', "bring a pack's SOUL and skills up to date with a Hermes profile")
    .requiredOption('--from <profile>', PROFILE)
    .addOption(repeatable('--skill <name>', 'add this skill or category of the profile'))
    .addOption(repeatable('--keep <path>', "keep the pack's version of this file or folder"))
    .addOption(repeatable('--take <path>', "take the profile's version of this file or folder"))
    .option('--fix', 'put placeholders into what is copied, as `scrub --fix` does')
    .option('--dry-run', 'show the changes, and write nothing')
    .addOption(privateFlag())
    .action(runSync);
}

async function runInit(name: string, flags: ReportFlags & InitOptions): Promise<void> {
  const { copyView, starterView } = await import('../../output/views/init.js');
  const result = await (await import('../../operations/init/init.js')).init(name, flags);
  return present(flags, result, () =>
    flags.from === undefined ? starterView(result) : copyView(result, flags.verbose === true),
  );
}

async function runSync(pack: string, flags: ReportFlags & SyncOptions): Promise<void> {
  const { syncView } = await import('../../output/views/sync.js');
  const result = await (await import('../../operations/sync/sync.js')).sync(pack, flags);
  return present(flags, result, () => syncView(result, pack, flags.verbose === true));
}
