import type { Check } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { Literals } from '../../core/literals.js';
import type { Subject } from '../../core/subject.js';
import { locator, plural, textOf } from '../../core/text.js';
import { dropWarningsInCopies } from '../skill/skills.check.js';
import { Destinations } from './destinations.js';
import { checkEnvironment } from './environment.js';
import { type PathFault, pathFaults } from './path-faults.js';
import { ROOT_MARKS, SKILL_DIR } from './rooted-paths.js';
import { type Source, sourcesOf } from './sources.js';

/**
 * Finds the paths and variables that Hermes loads without complaint, but that fail when the agent uses them. The usual
 * cause is that a profile lives in ~/.hermes/profiles/NAME, and not in ~/.hermes (hermes_cli/profiles.py).
 */
export const check: Check = { area: 'hermes', run: checkRunning };

function checkRunning(subject: Subject): RawFinding[] {
  return dropWarningsInCopies(subject, [...checkPaths(subject), ...checkEnvironment(subject)]);
}

function checkPaths(subject: Subject): RawFinding[] {
  const marks = new Literals(ROOT_MARKS);
  const destinations = new Destinations(subject);
  return sourcesOf(subject).flatMap((source) => {
    const { file, kind } = source;
    if (!marks.find(file.bytes) || (kind === 'guide' && destinations.shipped.isVendored(file.path))) return [];
    const text = textOf(file.bytes);
    const locate = locator(text);
    const byRoot = groupBy(pathFaults(source, text, destinations), rootOf);
    return [...byRoot].map(([value, faults]) => {
      const first = faults[0] as PathFault;
      const others = faults.length > 1 ? ` (and ${plural(faults.length - 1, 'more path')} like it in this file)` : '';
      const detail = { message: problemOf(first) + others, hint: hintFor(source, first), value };
      return finding(first.code, file.path, { ...locate(first.typed.start), ...detail });
    });
  });
}

/** The key by which a file's faults are grouped, so that all paths with the same start make one finding. */
export function rootOf({ typed }: PathFault): string {
  return typed.kind === 'variable' ? (typed.name as string) : typed.kind;
}

function problemOf({ code, typed: { kind, root, name, rest } }: PathFault): string {
  // A home folder is shown as "~", so that the message does not reveal a login. The scrub reports the login itself.
  const path = kind !== 'variable' && name ? root.replace(/^\/\w+\/[^/]+/, '~') + rest : root + rest;
  if (kind === 'hermes-home') return `${path} is in the default Hermes home, and not in the installed profile`;
  if (kind === 'host-folder') return `${path} is where another agent keeps skills, and Hermes installs none there`;
  if (code === 'run/other-host') return `${root} belongs to another agent, and Hermes neither sets nor replaces it`;
  return `${root} has no value here: Hermes replaces only the exact text ${SKILL_DIR}, and only in a SKILL.md`;
}

function hintFor({ kind }: Source, { destination, typed }: PathFault): string | undefined {
  if (typed.name === 'CLAUDE_PROJECT_DIR') return 'Write the path relative to the working folder.';
  if (kind === 'config') return 'Start the path from ${HERMES_HOME}, which is the folder of the profile in use.';
  if (destination?.ownFolderLength === undefined && typed.name !== 'HERMES_SKILL_DIR') return undefined;
  if (kind === 'script') return "Work the path out from the script's own location.";
  if (kind === 'guide') return "Write the path relative to the skill's folder, as in scripts/plan.py.";
  if (kind !== 'skill') return undefined;
  const command = typed.kind !== 'variable' && typed.name ? 'scrub' : 'check';
  return `Start the path from ${SKILL_DIR}, which Hermes replaces with the skill's folder. \`pack ${command} --fix\` does so where it is safe.`;
}
