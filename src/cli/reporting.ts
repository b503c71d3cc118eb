import { type Command, Option } from 'commander';
import type { Outcome } from '../model/outcome.js';
import { renderText } from '../output/text.js';
import type { View } from '../output/view.js';
import { clearStep } from './progress.js';

export interface ReportFlags {
  format: string;
  strict?: boolean;
  verbose?: boolean;
  /** The command's first argument. */
  argument?: string;
}

const FORMATS = ['text', 'json', 'sarif', 'github'];

/** A subcommand with the flags that every command shares. */
export function reportingCommand(
  parent: Command,
  usage: string,
  description: string,
  moreFormats: string[] = [],
): Command {
  return parent
    .command(usage)
    .description(description)
    .addOption(new Option('--format <format>', 'output format').choices([...FORMATS, ...moreFormats]).default('text'))
    .option('--strict', 'warnings block too')
    .option('--verbose', 'show every finding and file')
    .hook('preAction', (command) => {
      command.setOptionValue('argument', command.args[0]);
    });
}

/** Prints a result in the chosen format and sets the exit status. */
export async function present(flags: ReportFlags, outcome: Outcome, view: () => View): Promise<void> {
  presentDocument(outcome, await render(flags, outcome, view));
}

export function presentDocument(outcome: Outcome, document: string): void {
  clearStep();
  process.stdout.write(document);
  process.exitCode = outcome.ok ? 0 : 1;
}

async function render(flags: ReportFlags, outcome: Outcome, view: () => View): Promise<string> {
  if (flags.format === 'json') return `${JSON.stringify(outcome, null, 2)}\n`;
  if (flags.format === 'sarif' || flags.format === 'github') {
    return (await import('./annotations.js')).renderForCodeHost(flags.format, outcome, flags.argument);
  }
  const color = process.stdout.isTTY === true && !process.env.NO_COLOR;
  return renderText(outcome, view(), { color, verbose: flags.verbose === true });
}
