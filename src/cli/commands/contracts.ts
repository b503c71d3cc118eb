import type { Command } from 'commander';
import type { FingerprintParts } from '../../contracts/report/fingerprint.js';
import type { ReportLevel } from '../../contracts/report/levels.js';
import { PackError } from '../../model/errors.js';
import { repeatable } from '../flags.js';
import { present, presentDocument, type ReportFlags, reportingCommand } from '../reporting.js';

const views = () => import('../../output/views/contracts.js');

export function addContractsCommands(program: Command): void {
  addSelect(program);
  addRoute(program.command('capability').description('route a request to a capability'));
  addDetect(program.command('adapter').description("detect a project's language and commands"));
  const report = program.command('report').description('validate and fingerprint agent reports');
  addValidate(report);
  addFingerprint(report);
}

interface SelectFlags extends ReportFlags {
  profile: string;
  facts?: string;
  phase?: string;
  trigger?: string[];
}

function addSelect(parent: Command): void {
  reportingCommand(parent, 'select <path>', 'list the skills whose applies_when holds')
    .requiredOption('--profile <file>', 'the facts, as a JSON or YAML mapping')
    .option('--facts <file>', "a fact registry or JSON Schema, in place of the pack's own")
    .option('--phase <phase>', 'the current workflow phase')
    .addOption(repeatable('--trigger <trigger>', 'an active temporal trigger'))
    .action(async (path: string, flags: SelectFlags) => {
      const { selectSkills } = await import('../../operations/contracts/select.js');
      const result = await selectSkills(path, { ...flags, triggers: flags.trigger });
      const { selectView } = await views();
      await present(flags, result, () => selectView(result, flags.verbose === true));
    });
}

function addRoute(parent: Command): void {
  reportingCommand(
    parent,
    'route <path> <text...>',
    'find the capability for a request: by name, alias or trigger',
  ).action(async (path: string, words: string[], flags: ReportFlags) => {
    const { routeCapability } = await import('../../operations/contracts/route.js');
    const result = await routeCapability(path, words.join(' '), flags);
    const { routeView } = await views();
    await present(flags, result, () => routeView(result));
  });
}

function addDetect(parent: Command): void {
  reportingCommand(parent, 'detect <project>', "give a project's language, package manager and commands; run none")
    .requiredOption('--adapters <dir>', 'a folder, pack or archive that holds adapter files')
    .action(async (project: string, flags: ReportFlags & { adapters: string }) => {
      const { detectAdapter } = await import('../../operations/contracts/detect.js');
      const result = await detectAdapter(project, flags);
      const { detectView } = await views();
      await present(flags, result, () => detectView(result));
    });
}

function addValidate(parent: Command): void {
  reportingCommand(parent, 'validate <file...>', 'check agent reports (ARP), and state the level that they reach')
    .option('--level <level>', 'the level to demand, L0 to L4', (typed) => typed.toUpperCase(), 'L0')
    .option('--schema <file>', 'a JSON Schema that each report must satisfy as well')
    .action(async (files: string[], flags: ReportFlags & { level: ReportLevel; schema?: string }) => {
      const { validateReports } = await import('../../operations/contracts/validate-reports.js');
      const result = await validateReports(files, flags);
      const { reportsView } = await views();
      await present(flags, result, () => reportsView(result, flags.level));
    });
}

type FingerprintFlags = ReportFlags & Partial<FingerprintParts>;

const FINGERPRINT_USAGE = '<category> <agent> <message> | <report.json>';

function addFingerprint(parent: Command): void {
  reportingCommand(parent, 'fingerprint [words...]', 'give the fingerprint of a warning, or of each one in a report')
    .usage(`[options] ${FINGERPRINT_USAGE}`)
    .option('--category <category>', "the warning's category, in place of the first argument")
    .option('--agent <name>', "the agent's name, in place of the second")
    .option('--message <text>', "the warning's message, in place of the third")
    .action((words: string[], flags: FingerprintFlags) => {
      const namesFile = words.length === 1 && (flags.category ?? flags.agent ?? flags.message) === undefined;
      return namesFile ? fingerprintFile(words[0] as string, flags) : fingerprintOne(words, flags);
    });
}

async function fingerprintFile(path: string, flags: ReportFlags): Promise<void> {
  const { fingerprintWarnings } = await import('../../operations/contracts/fingerprint.js');
  const result = await fingerprintWarnings(path);
  const { fingerprintsView } = await views();
  await present(flags, result, () => fingerprintsView(result));
}

/** As text it prints the bare digest, for use in a script. */
async function fingerprintOne(words: readonly string[], flags: FingerprintFlags): Promise<void> {
  const rest = [...words];
  const [category, agent, message] = [flags.category, flags.agent, flags.message].map((given) => given ?? rest.shift());
  if (category === undefined || agent === undefined || message === undefined || rest.length > 0)
    throw new PackError(`report fingerprint takes ${FINGERPRINT_USAGE}`, 'Put the message in quotes.');
  const { reportFingerprint } = await import('../../operations/contracts/fingerprint.js');
  const result = { ok: true, findings: [], waived: [], fingerprint: reportFingerprint({ category, agent, message }) };
  if (flags.format === 'text') presentDocument(result, `${result.fingerprint}\n`);
  else await present(flags, result, () => ({ verdict: result.fingerprint }));
}
