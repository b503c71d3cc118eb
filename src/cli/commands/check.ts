import type { Command } from 'commander';
import { present, type ReportFlags, repeated, reportingCommand } from '../reporting.js';

interface CheckFlags extends ReportFlags {
  facts?: string;
  with?: string[];
  acceptWaivers?: boolean;
}

export function addCheckCommands(program: Command): void {
  reportingCommand(program, 'check <path>', 'will Hermes load it? a pack, an archive, a skill or a folder of skills')
    .option('--facts <file>', 'the fact registry that `applies_when` is checked against')
    .option('--with <name>', 'include an optional vendored reference', repeated)
    .option('--accept-waivers', "let an archive's own waivers count")
    .action(async (path: string, flags: CheckFlags) => {
      const { check } = await import('../../operations/check.js');
      const { checkView } = await import('../../output/views/check.js');
      const result = await check(path, flags);
      await present(flags, result, () => checkView(result));
    });
}
