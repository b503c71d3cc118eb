import { type Command, Option } from 'commander';
import type {
  VendorAddOptions,
  VendorResult,
  VendorSyncOptions,
  VendorUpdateOptions,
} from '../../operations/vendor/result.js';
import type { VendorCommand } from '../../output/views/vendor.js';
import { repeatable } from '../flags.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';

export function addVendorCommands(program: Command): void {
  const vendor = program.command('vendor').description('add, fetch, update and check third-party references');

  reportingCommand(vendor, 'add <pack> <source>', 'take files from a git URL or path, npm:name@version or an https URL')
    .requiredOption('--to <dir>', 'the folder to fill, relative to the pack')
    .option('--ref <ref>', 'a tag, branch or commit')
    .addOption(repeatable('--file <from[:to]>', 'an upstream file or folder to take; the default is all'))
    .option('--license <id>', "the SPDX licence, where upstream's text does not settle it")
    .option('--copyright <holder>', 'the holder, where the licence names none')
    .addOption(
      new Option('--type <type>', '"record" describes files that are already in the folder').choices([
        'git',
        'npm',
        'https',
        'record',
      ]),
    )
    .option('--optional <name>', 'ship it only with `build --with <name>`')
    .option('--modified <what>', 'what you changed in a copy that is already in the folder')
    .option('--force', 'write it although the licence checks object')
    .action(async (pack: string, source: string, flags: ReportFlags & VendorAddOptions & { file?: string[] }) => {
      const { vendorAdd } = await import('../../operations/vendor/add.js');
      await show('add', pack, flags, await vendorAdd(pack, source, { ...flags, files: flags.file }));
    });

  reportingCommand(vendor, 'sync <pack>', 'pin new entries and fill the cache, so that builds need no network')
    .option('--from <dir>', 'take the bytes from this folder, with no network')
    .option('--restore', 'put the pinned bytes back where a file differs or is missing')
    .action(async (pack: string, flags: ReportFlags & VendorSyncOptions) => {
      const { vendorSync } = await import('../../operations/vendor/sync.js');
      await show('sync', pack, flags, await vendorSync(pack, flags));
    });

  reportingCommand(vendor, 'update <pack> [folder]', 'move to the newest release or branch tip, and show what changed')
    .option('--ref <ref>', 'move to this tag, branch, commit or npm version')
    .option('--license <id>', 'accept a changed licence')
    .option('--dry-run', 'show what would change, and write nothing')
    .option('--force', 'replace changes of your own')
    .action(async (pack: string, folder: string | undefined, flags: ReportFlags & VendorUpdateOptions) => {
      const { vendorUpdate } = await import('../../operations/vendor/update.js');
      await show('update', pack, flags, await vendorUpdate(pack, { ...flags, folder }));
    });

  reportingCommand(vendor, 'check <pack>', 'compare the files with the lock, and the lock with upstream').action(
    async (pack: string, flags: ReportFlags) => {
      const { vendorCheck } = await import('../../operations/vendor/check.js');
      await show('check', pack, flags, await vendorCheck(pack, flags));
    },
  );
}

async function show(command: VendorCommand, pack: string, flags: ReportFlags, result: VendorResult): Promise<void> {
  const { vendorView } = await import('../../output/views/vendor.js');
  await present(flags, result, () => vendorView(command, pack, result, flags.verbose === true));
}
