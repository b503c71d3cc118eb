import { sha256 } from '../../core/bytes.js';
import { groupBy } from '../../core/groups.js';
import { memoizedFor } from '../../core/memoized.js';
import { baseName, comparePaths, folderOf, lineage } from '../../core/paths.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { discoverSkills, filesBySkill, SKILL_FILE, type SkillFiles, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { hasUtf8Bom } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { textDigest } from '../../hermes/behaviour/fact.js';
import { isProfile } from '../../hermes/settings-paths.js';
import { authoredReadme } from './generated-text.js';
import type { Part, PartKind } from './part.js';
import { settingsParts } from './settings-parts.js';

/** Line endings and a byte order mark make no difference in these files. They do in a shell script or an executable. */
const PLAIN_TEXT = /\.(?:mdx?|txt|rst|json|ya?ml|toml|csv|xml|html|css|svg|py|[cm]?[jt]sx?)$|(?:^|\/)[A-Z]+$/;
const HOOK_OR_PLUGIN = /^(hook|plugin)s\/[^/]+(?=\/)/;

/**
 * Divides a pack into the parts that a reviewer approves one by one, in path order: each skill, group of settings, hook
 * and plugin, the SOUL, and the remaining folders and files. This hashes every file and parses the settings, and a
 * review needs the parts twice.
 */
export const partsOf: (subject: Subject) => readonly Part[] = memoizedFor(divide, ({ tree }) => tree);

function divide(subject: Subject): Part[] {
  const skills = filesBySkill(subject.tree, discoverSkills(subject));
  const settings = settingsParts(subject);
  const inSkills = new Set(skills.flatMap(({ files }) => files));
  const rest = subject.tree.files
    .filter((file) => !inSkills.has(file) && !settings.has(file.path))
    .filter(({ path }) => !(subject.record && path === MANIFEST_PATH))
    .flatMap((file) => authoredReadme(subject, file) ?? []);
  return [...skills.map(skillPart), ...[...settings.values()].flat(), ...otherParts(subject, rest, skills)].sort(
    (a, b) => comparePaths(a.path, b.path),
  );
}

/** Paths are relative to the skill's folder, so that the skill is recognised in another category or another pack. */
function skillPart({ skill: { name, folder, path }, files }: SkillFiles): Part {
  const content = JSON.stringify([name, listing(files, folder === '' ? 0 : folder.length + 1)]);
  return { kind: 'skill', name, path: folder || path, line: null, content, files };
}

/** A file belongs to its hook or plugin, or else to the highest folder above it that holds no skill. */
function otherParts(subject: Subject, files: readonly PackFile[], skills: readonly SkillFiles[]): Part[] {
  const aboveSkills = new Set(skills.flatMap(({ skill }) => lineage(folderOf(skill.folder))));
  const extensionAt = (path: string): RegExpExecArray | null => (isProfile(subject) ? HOOK_OR_PLUGIN.exec(path) : null);
  const groups = groupBy(
    files,
    ({ path }) => extensionAt(path)?.[0] ?? lineage(path).findLast((above) => !aboveSkills.has(above)) ?? path,
  );
  return [...groups].map(([path, own]) => {
    const first = (own[0] as PackFile).path;
    const extension = extensionAt(first)?.[1] as PartKind | undefined;
    const kind = extension ?? (path === SOUL_FILE ? 'soul' : path === first ? 'file' : 'folder');
    return { kind, name: extension ? baseName(path) : path, path, line: null, content: listing(own, 0), files: own };
  });
}

function listing(files: readonly PackFile[], pathStart: number): string {
  return sha256(JSON.stringify(files.map((file) => [file.path.slice(pathStart), file.executable, digestOf(file)])));
}

function digestOf({ path, bytes, executable }: PackFile): string {
  // A byte order mark makes Hermes ignore a skill's front matter (agent/skill_utils.py) or the whole SOUL
  // (tools/threat_patterns.py).
  const markCounts = hasUtf8Bom(bytes) && [SKILL_FILE, SOUL_FILE].includes(baseName(path));
  return executable || markCounts || !PLAIN_TEXT.test(path) ? sha256(bytes) : textDigest(bytes);
}
