import { type Command, Option } from 'commander';
import type { DiffOptions } from '../../operations/diff/diff.js';
import type { ExportOptions } from '../../operations/export/export.js';
import type { UnpackOptions } from '../../operations/unpack.js';
import { renderText } from '../../output/text.js';
import { present, presentDocument, type ReportFlags, repeated, reportingCommand } from '../reporting.js';
import { withVerifyFlags } from '../verify-flags.js';

export function addReleaseCommands(program: Command): void {
  reportingCommand(program, 'diff <old> <new>', 'what changed between two archives or packs')
    .option('--summary', 'list the files without their text diffs')
    .option('--with <name>', 'include an optional vendored reference of a pack', repeated)
    .option('--private <file>', 'a private list whose terms are masked')
    .action(runDiff);

  withVerifyFlags(reportingCommand(program, 'unpack <archive>', 'verify an archive, then extract it'))
    .requiredOption('--to <dir>', 'the folder that becomes the pack')
    .option('--replace', 'upgrade an earlier unpack, keeping what you changed or added')
    .action(runUnpack);

  withVerifyFlags(reportingCommand(program, 'export <archive>', 'verify an archive, then write it in another form'))
    .addOption(
      new Option('--as <form>', 'one zip for each skill, or the OASF record')
        .choices(['skills', 'oasf'])
        .makeOptionMandatory(),
    )
    .option(
      '--out <path>',
      "the zips' folder (default: dist/<name>-<version>-skills), or the record's file (default: stdout)",
    )
    .action(runExport);
}

type DiffFlags = ReportFlags & DiffOptions & { summary?: boolean; private?: string };

async function runDiff(old: string, next: string, flags: DiffFlags): Promise<void> {
  const { diff } = await import('../../operations/diff/diff.js');
  const { diffView } = await import('../../output/views/diff.js');
  const result = await diff(old, next, { ...flags, privateFile: flags.private });
  await present(flags, result, () => diffView(result, flags));
}

async function runUnpack(archive: string, flags: ReportFlags & UnpackOptions): Promise<void> {
  const { unpack } = await import('../../operations/unpack.js');
  const { unpackView } = await import('../../output/views/unpack.js');
  const result = await unpack(archive, flags);
  await present(flags, result, () => unpackView(result));
}

async function runExport(archive: string, flags: ReportFlags & ExportOptions): Promise<void> {
  const { exportArchive } = await import('../../operations/export/export.js');
  const { exportView } = await import('../../output/views/export.js');
  const result = await exportArchive(archive, flags);
  if (!result.record || flags.out !== undefined || flags.format !== 'text')
    return present(flags, result, () => exportView(result));
  // The record is the output, so what must not go unsaid goes beside it.
  if (result.waived.length > 0 || result.findings.some(({ severity }) => severity !== 'note'))
    process.stderr.write(renderText(result, exportView(result), { color: false, verbose: false }));
  presentDocument(result, `${JSON.stringify(result.record, null, 2)}\n`);
}
