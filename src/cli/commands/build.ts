import type { Command } from 'commander';
import { PackError } from '../../model/errors.js';
import { DEFAULT_OUTPUT } from '../../model/release-names.js';
import type { BuildOptions } from '../../operations/build/result.js';
import type { VerifyOptions } from '../../operations/verify/result.js';
import { addVerifyFlags, privateFlag, withFlag } from '../flags.js';
import { showStep } from '../progress.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';

type BuildFlags = ReportFlags & BuildOptions & { all?: boolean };
type VerifyFlags = ReportFlags & VerifyOptions;

export function addBuildCommands(program: Command): void {
  reportingCommand(program, 'build [pack]', 'build an archive, its checksum and its changeNote')
    .option('--all', 'build every pack under packs/')
    .option('--out <dir>', 'the output folder', DEFAULT_OUTPUT)
    .addOption(withFlag())
    .option('--previous <archive|dir>', 'compare with the last release')
    .option('--sign <key>', 'sign with this SSH key')
    .addOption(privateFlag())
    .option('--dry-run', 'list and check what would ship, and write nothing')
    .action(runBuild);

  addVerifyFlags(reportingCommand(program, 'verify <archive...>', 'run every check on an archive')).action(runVerify);
}

async function runBuild(pack: string | undefined, flags: BuildFlags): Promise<void> {
  const options = { ...flags, onStep: showStep };
  const { buildAllView, buildView } = await import('../../output/views/build.js');
  if (flags.all) {
    if (pack !== undefined) throw new PackError('give a pack or --all, not both');
    const result = await (await import('../../operations/build/all.js')).buildAll(options);
    return present(flags, result, () => buildAllView(result));
  }
  const result = await (await import('../../operations/build/build.js')).build(pack ?? '.', options);
  return present(flags, result, () => buildView(result, Boolean(flags.dryRun || flags.verbose)));
}

async function runVerify(paths: [string, ...string[]], flags: VerifyFlags): Promise<void> {
  const options = { ...flags, onStep: showStep };
  const { verifyAllView, verifyView } = await import('../../output/views/verify.js');
  if (paths.length > 1) {
    const result = await (await import('../../operations/verify/all.js')).verifyAll(paths, options);
    return present(flags, result, () => verifyAllView(result));
  }
  const result = await (await import('../../operations/verify/verify.js')).verify(paths[0], options);
  return present(flags, result, () => verifyView(result, flags.verbose));
}
