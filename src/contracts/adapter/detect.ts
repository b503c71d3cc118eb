import { finding, type RawFinding } from '../../core/finding.js';
import { valueAt } from '../../core/shape.js';
import { readAdapter } from './adapter.check.js';
import { type Adapter, COMMAND_NAMES, GENERIC } from './adapter.js';
import type { Project, TimeLimit } from './choose.js';
import { rankAdapters } from './choose.js';
import {
  documentedIn,
  IGNORED,
  makefileTargets,
  type Offer,
  settingsFiles,
  validationSteps,
} from './project-commands.js';

export type CommandSource = 'override' | 'adapter' | 'generic';

export interface DetectedCommand {
  command: string;
  source: CommandSource;
  /** The file that gave it: an adapter, or one of the project's. */
  from: string;
}

export interface Detection {
  language: string;
  displayName: string;
  confidence: number;
  /** The adapter's file; null when nothing matched and there is no generic adapter. */
  adapter: string | null;
  packageManager: string | null;
  /** The lock file that named the manager; null for the adapter's default. */
  lockfile: string | null;
  /** `install`, the seven standard commands and any other step of the project's own; null where no source has one. */
  commands: Record<string, DetectedCommand | null>;
  /** Every adapter that matched, best first, with the files that it found. */
  candidates: { language: string; confidence: number; files: string[]; contentMatches: boolean }[];
}

export function detect(
  adapters: readonly Adapter[],
  project: Project,
  limit: TimeLimit,
): { detection: Detection; findings: RawFinding[] } {
  const own = projectAdapter(project);
  const ranking = rankAdapters(adapters, project, limit);
  const steps = validationSteps(project);
  const fallback = adapters.find(({ isFallback }) => isFallback);
  const matched = own.adapter ?? ranking.candidates[0]?.adapter;
  const adapter = matched ?? fallback;
  const lock = adapter?.lockfiles.find(({ lockfile }) => project.has(lockfile));
  const packageManager = lock?.manager ?? adapter?.defaultManager ?? null;
  const chain: [CommandSource, Offer[]][] = [
    ['override', [...steps.offers, ...documentedIn(project, 'docs/DEVELOPMENT.md', 'DEVELOPMENT.md')]],
    [own.adapter ? 'override' : 'adapter', offerOf(matched, packageManager)],
    [
      'generic',
      [...makefileTargets(project), ...documentedIn(project, 'README.md'), ...offerOf(fallback, packageManager)],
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

/** A project may keep a whole adapter of its own, with or without the `adapter` key around it. */
function projectAdapter(project: Project): { adapter?: Adapter | undefined; findings: RawFinding[] } {
  const readings = settingsFiles(project, 'adapter.json').map((file) => {
    if (file.fault) return { findings: [finding(IGNORED, file.path, file.fault)] };
    const at = valueAt(file.value, 'adapter') === undefined ? [] : ['adapter'];
    const { adapter, findings } = readAdapter(file, valueAt(file.value, ...at), at);
    const passedOver = ({ path, line, message }: RawFinding): RawFinding => finding(IGNORED, path, { line, message });
    return { adapter, findings: adapter ? findings : findings.map(passedOver) };
  });
  return {
    adapter: readings.find(({ adapter }) => adapter)?.adapter,
    findings: readings.flatMap(({ findings }) => findings),
  };
}

const PLACEHOLDER = /(?<!\$)\{(?:pkg_)?manager\}/g;

/** A command that needs a package manager is left out when there is none. */
function offerOf(adapter: Adapter | undefined, manager: string | null): Offer[] {
  if (!adapter) return [];
  const usable = [...adapter.commands].filter(([, command]) => manager !== null || command.search(PLACEHOLDER) === -1);
  const commands = new Map(usable.map(([name, command]) => [name, command.replace(PLACEHOLDER, () => manager ?? '')]));
  return [{ from: adapter.path, commands }];
}

/** Each command comes from the first file in the chain that has it. */
function resolveCommands(chain: readonly [CommandSource, Offer[]][]): Detection['commands'] {
  const resolved = new Map<string, DetectedCommand | null>(['install', ...COMMAND_NAMES].map((name) => [name, null]));
  for (const [source, offers] of chain) {
    for (const { from, commands } of offers) {
      for (const [name, command] of commands) resolved.set(name, resolved.get(name) ?? { command, source, from });
    }
  }
  return Object.fromEntries(resolved);
}
