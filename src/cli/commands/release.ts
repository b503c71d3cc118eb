import { type Command, Option } from 'commander';
import type { DiffOptions } from '../../operations/diff/diff.js';
import type { ExportOptions } from '../../operations/export/export.js';
import type { UnpackOptions } from '../../operations/unpack.js';
import { renderText } from '../../output/text.js';
import { addVerifyFlags, privateFlag, withFlag } from '../flags.js';
import { clearStep, showStep } from '../progress.js';
import { present, presentDocument, type ReportFlags, reportingCommand } from '../reporting.js';

export function addReleaseCommands(program: Command): void {
  reportingCommand(program, 'diff <old> <new>', 'show what changed between two archives or packs')
    .option('--summary', 'list the files without their text diffs')
    .addOption(withFlag())
    .addOption(privateFlag())
    .action(runDiff);

  addVerifyFlags(reportingCommand(program, 'unpack <archive>', 'verify an archive, then extract it'))
    .requiredOption('--to <dir>', 'the folder that becomes the pack')
    .option('--replace', 'upgrade an earlier unpack, keeping what you changed or added')
    .action(runUnpack);

  addVerifyFlags(reportingCommand(program, 'export <archive>', 'verify an archive, then write it in another form'))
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

type DiffFlags = ReportFlags & DiffOptions & { summary?: boolean };

async function runDiff(old: string, next: string, flags: DiffFlags): Promise<void> {
  const { diff } = await import('../../operations/diff/diff.js');
  const { diffView } = await import('../../output/views/diff.js');
  const result = await diff(old, next, flags);
  await present(flags, result, () => diffView(result, flags));
}

async function runUnpack(archive: string, flags: ReportFlags & UnpackOptions): Promise<void> {
  const { unpack } = await import('../../operations/unpack.js');
  const { unpackView } = await import('../../output/views/unpack.js');
  const result = await unpack(archive, { ...flags, onStep: showStep });
  await present(flags, result, () => unpackView(result));
}

async function runExport(archive: string, flags: ReportFlags & ExportOptions): Promise<void> {
  const { exportArchive } = await import('../../operations/export/export.js');
  const { exportView } = await import('../../output/views/export.js');
  const result = await exportArchive(archive, { ...flags, onStep: showStep });
  if (!result.record || flags.out !== undefined || flags.format !== 'text')
    return present(flags, result, () => exportView(result));
  // The record is the output, so what must not go unsaid goes beside it.
  clearStep();
  if (result.waived.length > 0 || result.findings.some(({ severity }) => severity !== 'note'))
    process.stderr.write(renderText(result, exportView(result), { color: false, verbose: false }));
  presentDocument(result, `${JSON.stringify(result.record, null, 2)}\n`);
}
