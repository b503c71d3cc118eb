import { Command, CommanderError } from 'commander';
import { declareShortLived } from '../host/threads.js';
import { PackError } from '../model/errors.js';
import { printable } from '../model/text.js';
import { TOOL } from '../model/tool.js';
import { addAuthoringCommands } from './commands/authoring.js';
import { addBuildCommands } from './commands/build.js';
import { addCatalogCommands } from './commands/catalog.js';
import { addCheckCommands } from './commands/check.js';
import { addContractsCommands } from './commands/contracts.js';
import { addLicensesCommands } from './commands/licenses.js';
import { addReleaseCommands } from './commands/release.js';
import { addReviewCommands } from './commands/review.js';
import { addScrubCommands } from './commands/scrub.js';
import { addVendorCommands } from './commands/vendor.js';
import { clearStep } from './progress.js';

const COULD_NOT_RUN = 2;

const COMMAND_GROUPS = [
  addAuthoringCommands,
  addBuildCommands,
  addCheckCommands,
  addScrubCommands,
  addLicensesCommands,
  addVendorCommands,
  addReviewCommands,
  addReleaseCommands,
  addCatalogCommands,
  addContractsCommands,
];

/** Runs one command line and sets the exit status. */
export async function run(args: readonly string[]): Promise<void> {
  declareShortLived();
  const program = new Command('pack')
    .description('Build and verify agent packs for Hermes Agent.')
    .version(TOOL.version)
    .exitOverride();
  for (const addCommands of COMMAND_GROUPS) addCommands(program);
  await program.parseAsync(args, { from: 'user' }).catch(fail);
}

function fail(error: unknown): void {
  clearStep();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  const message = error instanceof Error ? error.message : String(error);
  const hint = error instanceof PackError && error.hint ? `  ${printable(error.hint)}\n` : '';
  process.stderr.write(`pack: ${printable(message)}\n${hint}`);
  if (process.env.PACK_DEBUG) console.error(error);
  process.exitCode = COULD_NOT_RUN;
}

// A reader such as `head` may leave early; the verdict still stands.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || fail(error));
