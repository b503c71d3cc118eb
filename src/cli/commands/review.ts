import type { Command } from 'commander';
import type { ReviewOptions } from '../../operations/review/gather.js';
import { addVerifyFlags } from '../flags.js';
import { showStep } from '../progress.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';

export function addReviewCommands(program: Command): void {
  addVerifyFlags(reportingCommand(program, 'review <archive>', 'verify an archive, and write one HTML page about it'))
    .option('--out <file>', 'the page (default: <name>-<version>.review.html, beside the archive)')
    .option('--previous <archive>', 'show what changed since this archive or pack')
    .action(runReview);
}

async function runReview(archive: string, flags: ReportFlags & ReviewOptions): Promise<void> {
  const { review } = await import('../../output/review/write.js');
  const { reviewView } = await import('../../output/views/review.js');
  const result = await review(archive, { ...flags, onStep: showStep });
  await present(flags, result, () => reviewView(result, flags.verbose));
}
