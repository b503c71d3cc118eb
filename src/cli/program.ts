import { isatty } from 'node:tty';
import { CommanderError, Option, Command as Parser } from 'commander';
import { type Command, type CommandGroup, type CommonFlags, commonFlags, type Flag } from '../core/command.js';
import { asPackError } from '../core/errors.js';
import { printable } from '../core/text.js';
import { TOOL } from '../core/tool.js';
import { readBytes } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import { hasStuckThread } from '../host/isolated.js';
import { learnListsAround, runOperation } from '../scrub/boundary.js';
import { withRedactor } from '../scrub/redactor.js';
import { FEATURES } from './commands.js';
import { askAtTerminal, clearStep, present, printLine, showStep, stopReading, TERMINAL } from './output.js';

const COULD_NOT_RUN = 2;

/** Runs one command line and sets the exit status. */
export async function run(args: readonly string[]): Promise<void> {
  let misuse = '';
  const program = new Parser('pack')
    .description('Build and verify agent packs for Hermes Agent.')
    .version(TOOL.version)
    .option('--notices', 'print the licences of the software that this tool contains')
    .on('option:notices', printNotices)
    .configureOutput({ outputError: (text) => (misuse += text) })
    .addHelpText('after', '\n`pack <command> --help` gives its flags and an example.')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride();
  const features = Object.entries(FEATURES).flatMap(([user, loaders]) =>
    Object.entries(loaders).map(([names, load]) => ({ user, names, load })),
  );
  // To start quickly, only the code of the named command is loaded. Help and unknown commands need all of it.
  const named = features.filter(({ names }) => names.split(' ').includes(args[0] ?? ''));
  for (const { user, load } of named.length > 0 ? named : features) {
    program.commandsGroup(`${user}:`);
    for (const command of (await load()).commands) addCommand(program, command);
  }
  await program.parseAsync(args, { from: 'user' }).catch(fail);
  if (misuse) await explainMisuse(misuse, args);
  // A stuck worker thread would keep the process alive, so the process is ended once all output has been written.
  if (hasStuckThread()) process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

/** Prints the notices, and then throws to stop parsing, as commander does for `--version`. */
function printNotices(): never {
  process.stdout.write(readBytes(installedPath('dist/lib/THIRD-PARTY-NOTICES.txt')));
  throw new CommanderError(0, 'notices', '');
}

/**
 * Prints a usage error. It may quote a private name that the user typed, so the private lists are loaded first to mask
 * it.
 */
function explainMisuse(complaint: string, args: readonly string[]): Promise<void> {
  const words = args.flatMap((word) => word.split(/(?<=^--private)=/));
  const privateFile = words.find((_, index) => words[index - 1] === '--private');
  return withRedactor(async (redactor) => {
    await learnListsAround(args, { privateFile });
    process.stderr.write(redactor.maskSecrets(complaint));
  });
}

function addCommand(parent: Parser, command: Command | CommandGroup): void {
  const parser = parent.command(command.usage).description(command.description);
  if ('commands' in command) {
    for (const member of command.commands) addCommand(parser, member);
    return;
  }
  for (const each of [...(command.flags ?? []), ...commonFlags(command.formats)]) parser.addOption(optionOf(each));
  if (command.alias) parser.alias(command.alias);
  parser.addHelpText('after', `\nExample:\n${command.examples.map((line) => `  pack ${line}`).join('\n')}`);
  parser.action(() => execute(command, parser));
}

function optionOf(spec: Flag): Option {
  const { key, choices, conflicts, parse, repeatable } = spec;
  const option = new Option(spec.flag, spec.description + (repeatable ? ' (repeatable)' : ''));
  if (key) option.attributeName = () => key;
  if (choices) option.choices(choices);
  if (conflicts) option.conflicts(conflicts);
  if (parse) option.argParser(parse);
  if (repeatable) option.argParser((value: string, earlier: string[] = []) => [...earlier, value]);
  return option.default(spec.default).makeOptionMandatory(spec.required === true);
}

function execute(command: Command, parser: Parser): Promise<void> {
  const ask = process.stderr.isTTY && isatty(0) ? askAtTerminal : undefined;
  const terminal = ask && process.stdout.isTTY ? TERMINAL : undefined;
  const typed = parser.opts<{ format: string }>();
  const flags: CommonFlags = { verbose: false, ...typed, onStep: showStep, printLine, ask, terminal };
  return runOperation([...parser.processedArgs, flags], async () => {
    const reply = await command.run(flags as never, ...(parser.processedArgs as never[]));
    if (!reply) return;
    const advice = reply.result.questions.length > 0 && (await import('./how-to-answer.js'));
    present(advice ? advice.withAdvice(reply, command, flags, parser.processedArgs[0]) : reply, flags, parser.args[0]);
  }).finally(stopReading);
}

function fail(thrown: unknown): void {
  clearStep();
  process.exitCode = thrown instanceof CommanderError && thrown.exitCode === 0 ? 0 : COULD_NOT_RUN;
  if (thrown instanceof CommanderError) return;
  const error = asPackError(thrown);
  // A message may quote several lines, such as those of a git hook that rejected a push.
  const message = error.message.split('\n').map(printable).join('\n  ');
  process.stderr.write(`pack: ${message}\n${error.hint ? `  ${printable(error.hint)}\n` : ''}`);
  if (process.env.PACK_DEBUG) console.error(error);
}

// A reader such as `head` may close the pipe early. That is not an error, and must not change the exit status.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || fail(error));
