import { finding, type RawFinding } from '../../core/finding.js';
import { valueAt } from '../../core/shape.js';
import type { PatternRunner } from '../pattern-thread.js';
import { readAdapter } from './adapter.check.js';
import { type Adapter, COMMAND_NAMES, GENERIC } from './adapter.js';
import { type Project, rankAdapters } from './choose.js';
import {
  type CommandSet,
  documentedIn,
  IGNORED,
  makefileTargets,
  settingsFiles,
  validationSteps,
} from './project-commands.js';

export type CommandSource = 'override' | 'adapter' | 'generic';

export interface DetectedCommand {
  command: string;
  source: CommandSource;
  /** The file that the command came from: an adapter, or a file in the project. */
  from: string;
}

export interface Detection {
  language: string;
  displayName: string;
  confidence: number;
  /** The path of the chosen adapter. Null if no adapter matched and there is no generic one. */
  adapter: string | null;
  packageManager: string | null;
  /** The lock file that identified the package manager. Null if the adapter's default was used. */
  lockfile: string | null;
  /** `install`, the seven standard commands, and any steps that the project adds. Null if a command was not found. */
  commands: Record<string, DetectedCommand | null>;
  /** Every adapter that matched, best first, with the project files that made it match. */
  candidates: { language: string; confidence: number; files: string[]; contentMatches: boolean }[];
}

/**
 * Detects a project's language and its commands for building, testing and so on. An adapter describes one language, and
 * the one that fits best is chosen. For each command, the project's own settings come first, then the adapter, and last
 * the Makefile, the README or the generic adapter.
 */
export function detect(
  adapters: readonly Adapter[],
  project: Project,
  run: PatternRunner,
): { detection: Detection; findings: RawFinding[] } {
  const own = projectAdapter(project);
  const ranking = rankAdapters(adapters, project, run);
  const steps = validationSteps(project);
  const fallback = adapters.find(({ isFallback }) => isFallback);
  const matched = own.adapter ?? ranking.candidates[0]?.adapter;
  const adapter = matched ?? fallback;
  const lock = adapter?.lockfiles.find(({ lockfile }) => project.has(lockfile));
  const packageManager = lock?.manager ?? adapter?.defaultManager ?? null;
  const chain: [CommandSource, CommandSet[]][] = [
    ['override', [...steps.commandSets, ...documentedIn(project, 'docs/DEVELOPMENT.md', 'DEVELOPMENT.md')]],
    [own.adapter ? 'override' : 'adapter', commandsOfAdapter(matched, packageManager)],
    [
      'generic',
      [
        ...makefileTargets(project),
        ...documentedIn(project, 'README.md'),
        ...commandsOfAdapter(fallback, packageManager),
      ],
    ],
  ];
  const detection: Detection = {
    language: adapter?.language ?? GENERIC,
    displayName: adapter?.displayName ?? GENERIC,
    confidence: own.adapter ? 1 : (adapter?.confidence ?? 0),
    adapter: adapter?.path ?? null,
    packageManager,
    lockfile: lock?.lockfile ?? null,
    commands: resolveCommands(chain),
    candidates: ranking.candidates.map(({ adapter: { language, confidence }, ...evidence }) => ({
      language,
      confidence,
      ...evidence,
    })),
  };
  return { detection, findings: [own.findings, ranking.findings, steps.findings].flat() };
}

/** Reads the project's own adapter.json, if it has one. Its fields may be at the top level or under `adapter`. */
function projectAdapter(project: Project): { adapter?: Adapter | undefined; findings: RawFinding[] } {
  const readings = settingsFiles(project, 'adapter.json').map((file) => {
    if (file.fault) return { findings: [finding(IGNORED, file.path, file.fault)] };
    const at = valueAt(file.value, 'adapter') === undefined ? [] : ['adapter'];
    const { adapter, findings } = readAdapter(file, valueAt(file.value, ...at), at);
    const asIgnored = ({ path, line, message }: RawFinding): RawFinding => finding(IGNORED, path, { line, message });
    return { adapter, findings: adapter ? findings : findings.map(asIgnored) };
  });
  return {
    adapter: readings.find(({ adapter }) => adapter)?.adapter,
    findings: readings.flatMap(({ findings }) => findings),
  };
}

const PLACEHOLDER = /(?<!\$)\{(?:pkg_)?manager\}/g;

/** Fills the package manager into an adapter's commands. If there is none, commands that need one are left out. */
function commandsOfAdapter(adapter: Adapter | undefined, manager: string | null): CommandSet[] {
  if (!adapter) return [];
  const usable = [...adapter.commands].filter(([, command]) => manager !== null || command.search(PLACEHOLDER) === -1);
  const commands = new Map(usable.map(([name, command]) => [name, command.replace(PLACEHOLDER, () => manager ?? '')]));
  return [{ from: adapter.path, commands }];
}

/** Each command comes from the first file in the chain that has it. */
function resolveCommands(chain: readonly [CommandSource, CommandSet[]][]): Detection['commands'] {
  const resolved = new Map<string, DetectedCommand | null>(['install', ...COMMAND_NAMES].map((name) => [name, null]));
  for (const [source, commandSets] of chain) {
    for (const { from, commands } of commandSets) {
      for (const [name, command] of commands) resolved.set(name, resolved.get(name) ?? { command, source, from });
    }
  }
  return Object.fromEntries(resolved);
}
