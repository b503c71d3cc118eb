import type { CommonOptions, Outcome } from './outcome.js';
import type { View } from './view.js';

/** A command-line option, described as data so that the parser, the help and the manual all come from it. */
export interface Flag {
  /** As in the help, such as `--out <dir>`. */
  flag: string;
  description: string;
  /** The option's name in the library, if that is not simply the flag's name in camel case. */
  key?: string;
  default?: string;
  choices?: readonly string[];
  /** It may be given several times, and is read as a list. */
  repeatable?: true;
  required?: true;
  /** The keys of the flags that cannot be combined with this one. */
  conflicts?: string[];
  parse?(typed: string): unknown;
}

/** The terminal of an interactive run. Control characters are escaped in what it shows, but secrets are not masked. */
export interface Terminal {
  show(lines: readonly string[]): void;
  /** The next line that is typed, or undefined at the end of the input. */
  read(prompt: string): Promise<string | undefined>;
}

/** What every command is given, besides its own flags. */
export interface CommonFlags extends CommonOptions {
  format: string;
  verbose: boolean;
  /** Prints a result as one line of JSON. Resolves to false once the reader has closed the output. */
  printLine(result: Outcome): Promise<boolean>;
  /** Shows a redacted result and asks a yes-or-no question. Undefined when there is no terminal. */
  ask: ((result: Outcome, view: View, question: string) => Promise<boolean>) | undefined;
  /** Undefined unless the input and all the output are at a terminal. */
  terminal: Terminal | undefined;
}

/** A command's result, with the functions that display it. They receive the result after it has been redacted. */
export interface Reply<Result extends Outcome = Outcome> {
  result: Result;
  view(result: Result): View;
  /** A whole document to print instead of the usual output. If it returns undefined, the usual output is printed. */
  document?(result: Result): string | undefined;
}

export function reply<Result extends Outcome>(
  result: Result,
  view: Reply<Result>['view'],
  document?: Reply<Result>['document'],
): Reply<Result> {
  return { result, view, document };
}

/** One subcommand of the CLI. Each feature defines its own, and `cli/commands.ts` lists them. */
export interface Command {
  /** Its name and arguments, such as `build [pack]`. */
  usage: string;
  description: string;
  /** Command lines for the help, without the leading `pack`. */
  examples: string[];
  alias?: string;
  flags?: Flag[];
  /** The values of `--format` that it accepts besides text, json, sarif and github. */
  formats?: string[];
  /** The command reads finished releases, so its output must not suggest answering questions with `pack waive`. */
  takesReleases?: true;
  run(flags: never, ...args: never[]): Promise<Reply | undefined>;
}

export interface CommandGroup {
  usage: string;
  description: string;
  commands: Command[];
}

export function flag(name: string, description: string, more: Omit<Flag, 'flag' | 'description'> = {}): Flag {
  return { flag: name, description, ...more };
}

/** The flags that every command takes. `formats` are the command's extra values of `--format`. */
export function commonFlags(formats: readonly string[] = []): Flag[] {
  const choices = ['text', 'json', 'sarif', 'github', ...formats];
  return [
    flag('--format <format>', 'output format', { choices, default: 'text' }),
    flag('--strict', 'fail on warnings as well as on errors'),
    flag('--verbose', 'show every finding and file'),
  ];
}

export const WITH_FLAG = flag(
  '--with <name>',
  'include the vendored files that pack.yaml marks as `optional` under this name',
  { repeatable: true },
);
export const POLICY_FLAG = flag('--policy <file>', 'a YAML file that says which licences you accept');
export const ACCEPT_WAIVERS_FLAG = flag(
  '--accept-waivers',
  "trust the waivers and the licence policy that the archive's author wrote",
);
export const PRIVATE_FLAG = flag('--private <file>', 'a private list: names to search for, which are never printed', {
  key: 'privateFile',
});
export const REVIEWS_FLAG = flag(
  '--reviews <file>',
  'your reviews file from `pack approve`; fail on anything that is new or changed since you approved',
);
