import { finding, type RawFinding } from '../../core/finding.js';
import { HERMES } from '../../core/hermes-facts.js';
import { Literals } from '../../core/literals.js';
import type { SkillFiles } from '../../core/skills.js';
import { locator } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';

interface Trigger {
  what: string;
  /** Literal text, one of which must occur. */
  marks: readonly string[];
  /** What must follow it on the line. */
  followedBy?: RegExp;
  /** `--force` overrides the refusal. */
  forcible?: true;
}

const SECRET_NAME = '(?:key|token|secret|password|credential)';

/** The commonest causes of a refusal. The guard has about 120 rules and changes often, so a skill with no note may still be refused. */
const TRIGGERS: readonly Trigger[] = [
  { what: 'a download piped to an interpreter', marks: ['curl ', 'wget '], followedBy: /\|\s*(?:sh|bash|python)/ },
  {
    what: 'a request with a secret variable',
    marks: ['curl ', 'wget '],
    followedBy: RegExp(`\\$\\{?\\w{0,80}(?:api|${SECRET_NAME})`, 'i'),
  },
  {
    what: "a mention of an agent's instruction file",
    marks: ['AGENTS.md', 'CLAUDE.md', '.cursorrules', '.clinerules'],
  },
  {
    what: "a mention of Hermes's own files",
    marks: ['~/.hermes/.env', 'HOME/.hermes/.env', '.hermes/config.yaml', '.hermes/SOUL.md'],
  },
  {
    what: 'code that reads a secret variable',
    marks: ['.getenv(', '.environ.get('],
    followedBy: RegExp(`^["']\\w{0,80}${SECRET_NAME}`, 'i'),
  },
  { what: 'a mention of system accounts', marks: ['/etc/passwd', '/etc/shadow', '/etc/sudoers', 'authorized_keys'] },
  { what: 'a recursive removal by absolute path', marks: ['rm -rf /'] },
  { what: 'sudo', marks: ['sudo '], forcible: true },
  { what: 'a mention of a credential folder', marks: ['~/.ssh', '~/.aws', '~/.kube', '~/.gnupg'], forcible: true },
  { what: 'code that reads the environment', marks: ['.environ[', 'process.env[', 'printenv'], forcible: true },
];
const SCANNED = /\.(?:md|txt|py|sh|bash|[jt]s|rb|ya?ml|json|toml|cfg|ini|conf|html|css|xml|tex|r|jl|pl|php)$/i;
const PROGRAM = /\.(?:exe|dll|so|dylib|bin|dat|com|msi|dmg|app|deb|rpm)$/i;
const LINE_WINDOW = 400;
const LARGEST_SKILL = 1024 * 1024;

interface Cause {
  what: string;
  forcible?: true | undefined;
  path: string;
  line?: number;
}

/** At most one note a skill: the first cause that nothing overrides, else the first that `--force` does. */
export function hubAdvisories(skills: readonly SkillFiles[]): RawFinding[] {
  const anyMark = new Literals(TRIGGERS.flatMap(({ marks }) => marks));
  return skills.flatMap((skill) => advisory(skill, anyMark));
}

function advisory({ skill, files }: SkillFiles, anyMark: Literals): RawFinding[] {
  let cause: Cause | undefined;
  for (const file of files) {
    cause = worstIn(file, anyMark, cause);
    if (cause && !cause.forcible) break;
  }
  if (files.reduce((sum, { bytes }) => sum + bytes.length, 0) > LARGEST_SKILL)
    cause ??= { what: 'its size, over 1 MiB', forcible: true, path: skill.path };
  if (!cause) return [];
  const verdict = cause.forcible ? 'unless forced' : 'even if forced';
  const message = `the hub guard of ${HERMES} would refuse this skill ${verdict}, for ${cause.what}`;
  return [finding('skill/hub-guard', cause.path, { line: cause.line ?? null, message })];
}

function worstIn({ path, bytes }: PackFile, anyMark: Literals, earlier: Cause | undefined): Cause | undefined {
  if (PROGRAM.test(path)) return { what: 'a binary file', path };
  if (!SCANNED.test(path)) return earlier;
  let worst = earlier;
  for (const { literal: mark, offset } of anyMark.findAll(bytes)) {
    const [rest = ''] = bytes.toString('latin1', offset + mark.length, offset + LINE_WINDOW).split('\n', 1);
    const trigger = TRIGGERS.find(({ marks, followedBy }) => marks.includes(mark) && (followedBy?.test(rest) ?? true));
    if (!trigger || (trigger.forcible && worst)) continue;
    const { line } = locator(bytes.toString('latin1', 0, offset))(offset);
    worst = { what: trigger.what, forcible: trigger.forcible, path, line };
    if (!trigger.forcible) break;
  }
  return worst;
}
