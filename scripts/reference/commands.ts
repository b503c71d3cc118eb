import { FEATURES } from '../../src/cli/commands.js';
import { type Command, type CommandGroup, commonFlags, type Flag } from '../../src/core/command.js';
import { VERIFY_FLAGS } from '../../src/release/verify/command.js';
import { table } from './table.js';

const INTRODUCTION = `# Commands

This page lists every command and its flags, grouped by who uses it. \`pack <command> --help\` prints the same for one
command. If you are new to \`pack\`, start with the [authors' guide](authors.md). The [glossary](glossary.md) explains our terms.

In a usage line, \`<name>\` is an argument that you must give, \`[name]\` is optional, and \`...\` means that you can give several.
A flag marked "repeatable" can be given more than once, as in \`--skill meals --skill shopping\`.

Every command ends with one of three exit statuses:

| Status | Meaning |
|---|---|
| 0 | The command ran, and nothing blocks |
| 1 | The command ran, and a [finding](findings.md) or an open question blocks |
| 2 | The command could not run, for example because a flag is wrong or a file is missing |

Every command takes the flags below. For example, \`pack check sitebase --strict --format json\` fails on warnings too, and
prints the result as JSON.

${flagTable(commonFlags())}
\`npm run docs\` generates this page from the commands' definitions.
`;

function meaning({ description, choices, required, repeatable, default: fallback }: Flag): string {
  const notes = [
    choices?.join(', '),
    fallback && `default: ${fallback}`,
    required && 'required',
    repeatable && 'repeatable',
  ].filter(Boolean);
  return notes.length > 0 ? `${description} (${notes.join('; ')})` : description;
}

function flagTable(flags: readonly Flag[]): string {
  const rows = flags.map((each) => [`\`${each.flag}\``, meaning(each)]);
  return table(['Flag', 'Meaning'], rows);
}

function section(command: Command | CommandGroup, parent: string): string[] {
  const usage = `${parent} ${command.usage}`;
  if ('commands' in command) return command.commands.flatMap((member) => section(member, usage));
  const { description, examples, alias, formats, flags = [] } = command;
  const name = usage.replace(/ [<[].*/, '');
  const verifies = name !== 'pack verify' && VERIFY_FLAGS.every((each) => flags.includes(each));
  const own = verifies ? flags.filter((each) => !VERIFY_FLAGS.includes(each)) : flags;
  const sentences = [
    `\`${usage}\`: ${description}.`,
    alias && `Also spelled \`${alias}\`.`,
    formats && `\`--format\` also takes ${formats.join(', ')}.`,
    verifies && 'It takes the flags of [`verify`](#pack-verify).',
  ];
  return [
    `### ${name}\n`,
    `${sentences.filter(Boolean).join(' ')}\n`,
    `\`\`\`sh\n${examples.map((line) => `pack ${line}\n`).join('')}\`\`\`\n`,
    ...(own.length > 0 ? [flagTable(own)] : []),
  ];
}

export async function commandsPage(): Promise<string> {
  const parts = [INTRODUCTION];
  for (const [user, loaders] of Object.entries(FEATURES)) {
    parts.push(`## ${user}\n`);
    for (const load of Object.values(loaders)) {
      for (const command of (await load()).commands) parts.push(...section(command, 'pack'));
    }
  }
  return parts.join('\n');
}
