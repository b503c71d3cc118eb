import { isUtf8 } from 'node:buffer';
import { digestOf, type RawFinding } from '../../core/finding.js';
import { baseName, joinPath, lineage } from '../../core/paths.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { configsIn } from '../../hermes/config/settings-file.js';
import { Destinations } from '../../hermes/running/destinations.js';
import { type PathFault, pathFaults } from '../../hermes/running/path-faults.js';
import { rootOf } from '../../hermes/running/running.check.js';
import { valueAt } from '../../hermes/runtime.js';
import { isProfile } from '../../hermes/settings-paths.js';
import { isPlaceholderLogin, withSkillDir } from '../fix/own-folder.js';

type FileRepair = (path: string, bytes: Buffer, findings: readonly RawFinding[]) => Buffer;

/** Writes ${HERMES_SKILL_DIR} where a SKILL.md reaches for a file of its own skill by a path that fails in a profile. */
export function skillDirRepair(subject: Subject): FileRepair {
  if (configsIn(subject).some(({ data }) => valueAt(data, ['skills', 'template_vars']) === false))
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
  // A login must stay for the scrub, which finds its repeats only while the home path gives it away.
  const hasLogin = kind !== 'variable' && name !== undefined && !isPlaceholderLogin(name);
  // The folders above a skill may differ in a profile, and a quote that closes the root must not be swallowed.
  const isUnsure = rest.includes('/..') || (rest.startsWith('"') && length !== root.length);
  return length === undefined || hasLogin || isUnsure ? [] : [{ start, end: start + length }];
}

/** A skill in another agent's plugin or folder has to go on working there. */
function isAlsoForOtherHosts({ tree }: Subject, { folder }: Skill): boolean {
  const isPlugin = (above: string): boolean =>
    ['.claude-plugin', '.codex-plugin', '.cursor-plugin'].some((name) => tree.under(joinPath(above, name)).length > 0);
  return [...lineage(folder), ''].some((above) => baseName(above).startsWith('.') || isPlugin(above));
}
