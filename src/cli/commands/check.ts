import type { Command } from 'commander';
import type { CheckOptions } from '../../operations/check.js';
import { acceptWaiversFlag, withFlag } from '../flags.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';

export function addCheckCommands(program: Command): void {
  reportingCommand(program, 'check <path>', 'say whether Hermes will load a pack, an archive or skills')
    .option('--facts <file>', 'the fact registry that `applies_when` is checked against')
    .addOption(withFlag())
    .addOption(acceptWaiversFlag())
    .action(async (path: string, flags: ReportFlags & CheckOptions) => {
      const { check } = await import('../../operations/check.js');
      const { checkView } = await import('../../output/views/check.js');
      const result = await check(path, flags);
      await present(flags, result, () => checkView(result));
    });
}
