import type { Check } from '../../core/check.js';
import { isAsset, isPlaceholderCopy, isTemplate, isTestOrExample } from '../../core/file-roles.js';
import { digestOf, finding } from '../../core/finding.js';
import { addIfNew } from '../../core/groups.js';
import { hermesNames } from '../../core/hermes-facts.js';
import { baseName } from '../../core/paths.js';
import { discoverSkills, isToolState, owningFolder } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { declaredVariables } from '../config/distribution.js';
import { SettingsFile } from '../config/settings-file.js';
import { checkEnvironment } from '../running/environment.js';
import { requiredVariables } from '../runtime.js';
import { SETTINGS_PATHS } from '../settings-paths.js';
import { factsIn } from './behaviour.js';
import { isScript } from './code.js';
import type { Fact } from './fact.js';

interface UndeclaredVariable {
  name: string;
  /** The first script that needs it. */
  path: string;
  line: number;
}

/** Finds the environment variables that a script needs, but that nothing tells the user to set. */
export const check: Check = {
  area: 'hermes',
  run: (subject) =>
    undeclaredVariables(subject).map(({ name, path, line }) =>
      finding('config/undeclared-variable', path, {
        line,
        message: `the script needs ${name}, which is not declared`,
        value: name,
        ...(!subject.record && { hint: 'Declare it under `required_environment_variables` in the SKILL.md.' }),
      }),
    ),
};

/** Variables that the system, a terminal, a CI runner or Hermes sets, and that therefore need no declaration. */
const PROVIDED =
  /^(?:HOME|USER(?:NAME|PROFILE)?|LOGNAME|PATH(?:EXT)?|PWD|SHELL|LANG|TZ|TERM\w*|TE?MP(?:DIR)?|HOST(?:NAME)?|DISPLAY|EDITOR|COLUMNS|LINES|CI|(?:LOCAL)?APPDATA|PROGRAM(?:FILES|DATA)\w*|SYSTEMROOT|WINDIR|COMSPEC|PYTHONPATH|VIRTUAL_ENV|(?:LOCAL_)?RANK|WORLD_SIZE|GITHUB_(?!TOKEN)\w+|(?:LC|XDG|SSH|SUDO|CONDA|RUNNER|SLURM|HERMES|CLAUDE)_\w+)$/i;
const RUN_BY_HERMES = /^(?:scripts|hooks|plugins)\//;

/** Each variable is reported once, at the first script that needs it. */
function undeclaredVariables(subject: Subject): UndeclaredVariable[] {
  const { tree } = subject;
  const isProfile = subject.record !== undefined || tree.get(SETTINGS_PATHS.distribution) !== undefined;
  const isUsed = ({ path }: PackFile): boolean =>
    !(isTestOrExample(path) || isTemplate(path) || isAsset(path)) &&
    !isToolState(path) &&
    (owningFolder(tree, path) !== undefined || (isProfile && RUN_BY_HERMES.test(path)));
  const scripts = tree.files.filter((file) => isScript(file) && isUsed(file));
  const needs = scripts.flatMap(factsIn).filter(({ name, needed }) => needed && !PROVIDED.test(name));
  if (needs.length === 0) return [];
  const known = new Set([...declaredNames(subject), ...scripts.flatMap(exportedNames)]);
  return withoutWithheld(subject, needs)
    .filter(({ name }) => addIfNew(known, name))
    .map(({ name, path, line }) => ({ name, path, line }));
}

/**
 * Drops the needs that `run/withheld-variable` reports. Hermes keeps those keys from a script even if they are
 * declared.
 */
function withoutWithheld(subject: Subject, needs: Fact[]): Fact[] {
  if (!needs.some(({ name }) => hermesNames('withheldVariables').has(name))) return needs;
  const withheld = checkEnvironment(subject).filter(({ code }) => code === 'run/withheld-variable');
  const reported = new Set(withheld.map(({ path, digest }) => `${path} ${digest}`));
  return needs.filter(({ path, name }) => !reported.has(`${path} ${digestOf(name)}`));
}

function declaredNames(subject: Subject): string[] {
  const { tree, record } = subject;
  const distribution = tree.get(SETTINGS_PATHS.distribution);
  const templates = tree.files.filter(
    ({ path }) => /^\.?env\./i.test(baseName(path)) && isPlaceholderCopy(path.toLowerCase()),
  );
  return [
    ...(record?.env ?? []).map(({ name }) => name),
    ...(distribution ? declaredVariables(new SettingsFile(distribution)) : []),
    ...templates.flatMap(({ bytes }) => textOf(bytes).match(/\b\w{1,100}(?= ?=)/g) ?? []),
    ...discoverSkills(subject).flatMap(requiredVariables),
  ];
}

/** One script may set a variable for another that it sources or starts. */
function exportedNames({ bytes }: PackFile): string[] {
  const set =
    /(?<=^[ \t]{0,20}(?:export |readonly )?)[A-Z][A-Z\d_]+(?==(?!["']?(?:\$\{?[A-Z_]*(?:KEY|TOKEN)|your|<|\.\.\.)))/gm;
  return /^#!.*sh\b/.test(bytes.toString('latin1', 0, 40)) ? (bytes.toString('latin1').match(set) ?? []) : [];
}
