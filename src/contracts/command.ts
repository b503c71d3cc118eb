import type { Command, CommandGroup, CommonFlags, Reply } from '../core/command.js';
import { flag, reply } from '../core/command.js';
import { PackError } from '../core/errors.js';
import { conclude } from '../core/outcome.js';
import type { DetectOptions } from './operations/detect.js';
import { detectAdapter } from './operations/detect.js';
import { fingerprintWarnings, reportFingerprint } from './operations/fingerprint.js';
import { routeCapability } from './operations/route.js';
import type { SelectOptions } from './operations/select.js';
import { selectSkills } from './operations/select.js';
import { validateReports } from './operations/validate-reports.js';
import type { ReportLevel } from './report/assess.js';
import type { FingerprintParts } from './report/fingerprint.js';
import { detectView, fingerprintsView, reportsView, routeView, selectView } from './view.js';

export const commands: (Command | CommandGroup)[] = [
  {
    usage: 'select <path>',
    description: 'list the skills whose applies_when condition is met',
    examples: ['select repo-steward --profile facts.yaml'],
    flags: [
      flag('--profile <file>', 'a JSON or YAML file with the facts to test the conditions against', { required: true }),
      flag('--facts <file>', "a fact registry or JSON Schema to use instead of the pack's own"),
      flag('--phase <phase>', 'the current workflow phase'),
      flag('--trigger <trigger>', 'an event that is in effect now, for conditions with temporal_trigger', {
        repeatable: true,
        key: 'triggers',
      }),
    ],
    run: async (flags: CommonFlags & SelectOptions, path: string) =>
      reply(await selectSkills(path, flags), (result) => selectView(result, flags.verbose)),
  },
  {
    usage: 'capability',
    description: 'route a request to a capability',
    commands: [
      {
        usage: 'route <path> <text...>',
        description: 'find the capability for a request: by name, alias or trigger',
        examples: ['capability route repo-steward cut a release'],
        run: async (flags: CommonFlags, path: string, words: string[]) =>
          reply(await routeCapability(path, words.join(' '), flags), routeView),
      },
    ],
  },
  {
    usage: 'adapter',
    description: "detect a project's language and commands",
    commands: [
      {
        usage: 'detect <project>',
        description: "show a project's language, package manager and commands, without running them",
        examples: ['adapter detect . --adapters repo-steward'],
        flags: [flag('--adapters <dir>', 'a folder, pack or archive that holds adapter files', { required: true })],
        run: async (flags: CommonFlags & DetectOptions, project: string) =>
          reply(await detectAdapter(project, flags), detectView),
      },
    ],
  },
  {
    usage: 'report',
    description: 'validate and fingerprint agent reports',
    commands: [
      {
        usage: 'validate <file...>',
        description: 'check agent reports against the AgentMinds Reporting Profile, and show their level',
        examples: ['report validate report.json --level L2'],
        flags: [
          flag('--level <level>', 'the level that each report must reach, L0 to L4', {
            parse: (typed) => typed.toUpperCase(),
            default: 'L0',
          }),
          flag('--schema <file>', 'a JSON Schema that each report must satisfy as well'),
        ],
        run: async (flags: CommonFlags & { level: ReportLevel }, files: string[]) =>
          reply(await validateReports(files, flags), (result) => reportsView(result, flags.level)),
      },
      {
        usage: 'fingerprint [words...]',
        description: 'compute the fingerprint of one warning, or of every warning in a report',
        examples: ['report fingerprint security scanner "weak cipher"', 'report fingerprint report.json'],
        flags: [
          flag('--category <category>', "the warning's category, in place of the first argument"),
          flag('--agent <name>', "the agent's name, in place of the second argument"),
          flag('--message <text>', "the warning's message, in place of the third argument"),
        ],
        run: runFingerprint,
      },
    ],
  },
];

async function runFingerprint(flags: CommonFlags & Partial<FingerprintParts>, words: string[]): Promise<Reply> {
  if (words.length === 1 && (flags.category ?? flags.agent ?? flags.message) === undefined)
    return reply(await fingerprintWarnings(words[0] as string), fingerprintsView);
  const rest = [...words];
  const [category, agent, message] = [flags.category, flags.agent, flags.message].map((given) => given ?? rest.shift());
  if (category === undefined || agent === undefined || message === undefined || rest.length > 0)
    throw new PackError(
      'usage',
      'report fingerprint takes <category> <agent> <message> | <report.json>',
      'Give those three values, or one report file. Put a message of several words in quotes.',
    );
  const fingerprint = reportFingerprint({ category, agent, message });
  // In text format only the fingerprint is printed, so that a script can capture it.
  const bare = flags.format === 'text' ? `${fingerprint}\n` : undefined;
  return reply(
    { ...conclude([]), fingerprint },
    () => ({ verdict: fingerprint }),
    () => bare,
  );
}
