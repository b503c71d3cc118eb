import type { CommonFlags, Reply, Terminal } from '../core/command.js';
import type { Outcome } from '../core/outcome.js';
import { printable } from '../core/text.js';
import type { View } from '../core/view.js';
import { inputLines } from '../host/input-lines.js';
import { redactor } from '../scrub/redactor.js';
import { renderForCodeHost } from './code-host.js';
import { renderText } from './text.js';

/**
 * Redacts a result, prints it in the chosen format and sets the exit status. `argument` is the command's first
 * argument, which the SARIF and GitHub formats use to find the pack that the findings' paths belong to.
 */
export function present(reply: Reply, { format, verbose, strict }: CommonFlags, argument: string | undefined): void {
  const result = redactor().redact(reply.result);
  const view = (): View => masked(reply.view(result));
  const document = reply.document?.(result);
  // The progress line is erased first, so that the result does not run into it.
  clearStep();
  process.exitCode = result.ok ? 0 : 1;
  if (document !== undefined) {
    // The command prints a document of its own on stdout in place of the usual output. Warnings, errors and waivers go
    // to stderr, where the user still sees them.
    if (result.waived.length > 0 || result.findings.some(({ severity }) => severity !== 'note'))
      process.stderr.write(renderText(result, { verdict: view().verdict }, { color: false, verbose, strict }));
    process.stdout.write(document);
  } else if (format === 'json') process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  else if (format === 'sarif' || format === 'github')
    process.stdout.write(renderForCodeHost(format, reply.result, result, argument));
  else
    process.stdout.write(
      renderText(result, view(), { color: process.stdout.isTTY && !process.env.NO_COLOR, verbose, strict }),
    );
}

/** Masks the suggestion of what to do next, which may repeat arguments that were not redacted with the result. */
function masked(view: View): View {
  return { ...view, next: view.next && redactor().maskSecrets(view.next) };
}

/** Prints a result as one line of JSON. Resolves to false if the write failed, as it does when the pipe is closed. */
export function printLine(result: Outcome): Promise<boolean> {
  const line = `${JSON.stringify(redactor().redact(result))}\n`;
  return new Promise((resolve) => process.stdout.write(line, (error) => resolve(!error)));
}

/** Shows a result and asks for confirmation. It writes to stderr, so that stdout keeps the chosen format. */
export async function askAtTerminal(result: Outcome, view: View, question: string): Promise<boolean> {
  clearStep();
  const shown = renderText(result, view, { color: !process.env.NO_COLOR, verbose: false });
  process.stderr.write(`${shown}\n`);
  return /^y(?:es)?$/i.test((await TERMINAL.read(`${question} [y/N] `))?.trim() ?? '');
}

async function* typedLines(): AsyncGenerator<string, undefined> {
  for await (const lines of inputLines()) yield* lines;
}

let typed: ReturnType<typeof typedLines> | undefined;

export const TERMINAL: Terminal = {
  show(lines) {
    clearStep();
    process.stderr.write(lines.map((line) => `${printable(line)}\n`).join(''));
  },
  async read(prompt) {
    clearStep();
    process.stderr.write(prompt);
    typed ??= typedLines();
    return (await typed.next()).value;
  },
};

/** Stops reading standard input, which would otherwise keep the process alive. */
export async function stopReading(): Promise<void> {
  await typed?.return(undefined);
}

const CLEAR_LINE = '\r\x1b[K';
// The progress line is shown only after this time, so that a quick run prints none.
const QUIET_SECONDS = 0.25;
let isStepShown = false;

/** Shows the current step of the work as a progress line on stderr, if that is a terminal. */
export function showStep(step: string): void {
  if (process.uptime() < QUIET_SECONDS || !process.stderr.isTTY) return;
  process.stderr.write(`${CLEAR_LINE}${step}...`);
  isStepShown = true;
}

/** Erases the progress line, if one is shown. */
export function clearStep(): void {
  if (isStepShown) process.stderr.write(CLEAR_LINE);
  isStepShown = false;
}
