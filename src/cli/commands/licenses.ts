import type { Command } from 'commander';
import type { LicensesOptions, LicensesResult } from '../../operations/licenses.js';
import { acceptWaiversFlag, policyFlag, withFlag } from '../flags.js';
import { present, presentDocument, type ReportFlags, reportingCommand } from '../reporting.js';

const DOCUMENTS: Readonly<Record<string, () => Promise<(result: LicensesResult) => string>>> = {
  markdown: async () => (await import('../../output/licenses/markdown.js')).markdownDocument,
  cyclonedx: async () => (await import('../../output/licenses/cyclonedx.js')).cycloneDxDocument,
  spdx: async () => (await import('../../output/licenses/spdx.js')).spdxDocument,
};

export function addLicensesCommands(program: Command): void {
  reportingCommand(
    program,
    'licenses <path>',
    'show the licence and provenance of each component',
    Object.keys(DOCUMENTS),
  )
    .alias('licences')
    .addOption(policyFlag())
    .addOption(withFlag())
    .addOption(acceptWaiversFlag())
    .action(run);
}

async function run(path: string, flags: ReportFlags & LicensesOptions): Promise<void> {
  const result = await (await import('../../operations/licenses.js')).licenses(path, flags);
  const render = await DOCUMENTS[flags.format]?.();
  if (render === undefined) {
    const { licensesView } = await import('../../output/views/licenses.js');
    return present(flags, result, () => licensesView(result, flags.verbose === true));
  }
  presentDocument(result, render(result));
  if (!result.ok) process.stderr.write('pack: there are blocking findings; run this without --format to read them\n');
}
