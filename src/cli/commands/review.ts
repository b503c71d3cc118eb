import type { Command } from 'commander';
import type { ReviewOptions } from '../../operations/review/gather.js';
import { showStep } from '../progress.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';
import { withVerifyFlags } from '../verify-flags.js';

export function addReviewCommands(program: Command): void {
  withVerifyFlags(reportingCommand(program, 'review <archive>', 'verify an archive, and write one HTML page about it'))
    .option('--out <file>', 'the page (default: <name>-<version>.review.html, beside the archive)')
    .option('--previous <archive>', 'show what changed since this archive or pack')
    .option('--private <file>', 'a private list to scrub against and to mask')
    .action(runReview);
}

async function runReview(archive: string, flags: ReportFlags & ReviewOptions & { private?: string }): Promise<void> {
  const { review } = await import('../../output/review/write.js');
  const { reviewView } = await import('../../output/views/review.js');
  const result = await review(archive, { ...flags, privateFile: flags.private, onStep: showStep });
  await present(flags, result, () => reviewView(result, flags.verbose));
}
