import { isUtf8 } from 'node:buffer';
import { digestOf, type RawFinding } from '../../core/finding.js';
import { baseName, joinPath, lineage } from '../../core/paths.js';
import { valueAt } from '../../core/shape.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { configsIn } from '../../hermes/config/settings-file.js';
import { Destinations } from '../../hermes/running/destinations.js';
import { type PathFault, pathFaults } from '../../hermes/running/path-faults.js';
import { rootOf } from '../../hermes/running/running.check.js';
import { isProfile } from '../../hermes/settings-paths.js';
import { isPlaceholderLogin, withSkillDir } from '../fix/own-folder.js';

type FileRepair = (path: string, bytes: Buffer, findings: readonly RawFinding[]) => Buffer;

/**
 * Repairs a SKILL.md that refers to a file of its own skill by a path that does not exist in a profile, such as
 * `~/.hermes/skills/meals/run.py`. The path is made to start with ${HERMES_SKILL_DIR}. Nothing is repaired if the
 * config sets `skills.template_vars: false`, since Hermes then leaves the variable as it is (agent/skill_commands.py).
 */
export function skillDirRepair(subject: Subject): FileRepair {
  if (configsIn(subject).some(({ data }) => valueAt(data, 'skills', 'template_vars') === false))
    return (_, bytes) => bytes;
  const skills = new Map(discoverSkills(subject).map((skill) => [skill.path, skill]));
  const destinations = new Destinations(subject);
  return (path, bytes, findings) => {
    const skill = skills.get(path);
    const open = new Set(findings.flatMap(({ code, digest }) => (code.startsWith('run/') ? digest : [])));
    if (!skill || open.size === 0 || !isUtf8(bytes)) return bytes;
    const text = bytes.toString();
    const isShared = !isProfile(subject) && isAlsoForOtherHosts(subject, skill);
    const ranges = pathFaults({ kind: 'skill', skill, file: { path, bytes, executable: false } }, text, destinations)
      .filter((fault) => open.has(digestOf(rootOf(fault))) && !(isShared && fault.code === 'run/other-host'))
      .flatMap(ownFolderRange);
    return Buffer.from(withSkillDir(text, ranges));
  };
}

function ownFolderRange({ typed, destination }: PathFault): { start: number; end: number }[] {
  const { kind, name, start, root, rest } = typed;
  const length = destination?.ownFolderLength;
  // A path with a login is left for `scrub --fix`. The scrub needs the home path to recognise the login elsewhere.
  const hasLogin = kind !== 'variable' && name !== undefined && !isPlaceholderLogin(name);
  // A path with ".." is left, because the folders above a skill may differ in a profile. So is a path where the
  // replacement would remove a closing quote.
  const isUnsure = rest.includes('/..') || (rest.startsWith('"') && length !== root.length);
  return length === undefined || hasLogin || isUnsure ? [] : [{ start, end: start + length }];
}

/** Whether the skill lies in another agent's plugin or hidden folder, where it still needs that agent's variables. */
function isAlsoForOtherHosts({ tree }: Subject, { folder }: Skill): boolean {
  const isPlugin = (above: string): boolean =>
    ['.claude-plugin', '.codex-plugin', '.cursor-plugin'].some((name) => tree.under(joinPath(above, name)).length > 0);
  return [...lineage(folder), ''].some((above) => baseName(above).startsWith('.') || isPlugin(above));
}
