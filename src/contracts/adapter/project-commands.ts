import { finding, type RawFinding } from '../../core/finding.js';
import { complete, filledText, listAt, listOf, mapping, orNull, problemsIn, textRule } from '../../core/shape.js';
import { type Document, dataMapping, problemFindings } from '../document.js';
import type { CommandName } from './adapter.js';
import type { Project } from './choose.js';
import { documentedCommands } from './documented-commands.js';
import { isInsideProject } from './fields.js';

/**
 * The commands, such as `build` and `test`, that one file provides. This module reads them from a project's own files:
 * validate.json, Markdown pages and the Makefile.
 */
export interface CommandSet {
  from: string;
  commands: ReadonlyMap<string, string>;
}

export const IGNORED = 'adapter/ignored-override';

/** Reads the project's settings files with this name. The file that takes precedence comes first. */
export function settingsFiles(project: Project, name: string): Document[] {
  return ['.harness/config', 'harness/config'].flatMap((folder) => {
    const text = project.text(`${folder}/${name}`);
    return text === undefined ? [] : [dataMapping(`${folder}/${name}`, text)];
  });
}

interface Step {
  name: string;
  command: string;
  skip_if_missing?: string | null;
}

const step = mapping(
  {
    name: filledText,
    command: filledText,
    skip_if_missing: orNull(textRule('a path inside the project', isInsideProject)),
  },
  ['name', 'command'],
);

/** Reads the commands in the project's validate.json. A malformed file gives findings and no commands. */
export function validationSteps(project: Project): { commandSets: CommandSet[]; findings: RawFinding[] } {
  const files = settingsFiles(project, 'validate.json').map((file) => ({
    file,
    faults: file.fault
      ? [finding(IGNORED, file.path, file.fault)]
      : problemFindings(IGNORED, file, problemsIn(file.value, complete({ steps: listOf(step) }))),
  }));
  const commandSets = files
    .filter(({ faults }) => faults.length === 0)
    .map(({ file }) => commandsOfSteps(file, project));
  return { commandSets, findings: files.flatMap(({ faults }) => faults) };
}

function commandsOfSteps({ path, value }: Document, project: Project): CommandSet {
  const commands = new Map<string, string>();
  for (const { name, command, skip_if_missing: needed } of listAt(value, 'steps') as Step[]) {
    const key = name.toLowerCase().replace(/^lint[-: ]arch$/, 'lint_arch');
    if (!commands.has(key) && (!needed || project.has(needed))) commands.set(key, command);
  }
  return { from: path, commands };
}

export function documentedIn(project: Project, ...paths: string[]): CommandSet[] {
  return paths.map((from) => ({ from, commands: documentedCommands(project.text(from) ?? '') }));
}

/** The Makefile targets that usually run each command, in order of preference. */
const TARGETS: Readonly<Record<CommandName, readonly string[]>> = {
  build: ['build', 'compile'],
  test: ['test', 'check'],
  lint: ['lint'],
  lint_arch: ['lint-arch', 'lint_arch'],
  format: ['fmt', 'format'],
  start: ['run', 'start', 'serve'],
  dev: ['dev', 'watch'],
};

/** Finds a `make` command for each of the usual targets that the project's Makefile defines. */
export function makefileTargets(project: Project): CommandSet[] {
  // The folder is listed to get the real name. On a file system that ignores case, all three names would seem to exist.
  const names = project.paths(false);
  const from = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => names.includes(name)) ?? 'Makefile';
  const rules = (project.text(from) ?? '').match(/^[^\s:=#][^\n:=#]*(?=::?(?![:=]))/gm) ?? [];
  const targets = new Set(rules.flatMap((rule) => rule.split(/\s+/)));
  const commands = Object.entries(TARGETS).flatMap(([name, usual]): [string, string][] => {
    const target = usual.find((each) => targets.has(each));
    return target ? [[name, `make ${target}`]] : [];
  });
  return [{ from, commands: new Map(commands) }];
}
