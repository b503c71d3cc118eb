import { finding, type RawFinding } from '../../core/finding.js';
import { HERMES } from '../../core/hermes-facts.js';
import { Literals } from '../../core/literals.js';
import type { SkillFiles } from '../../core/skills.js';
import { locator } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';

interface Trigger {
  description: string;
  /** The trigger applies where one of these strings occurs. */
  marks: readonly string[];
  /** If given, this must also match later on the same line. */
  followedBy?: RegExp;
  /** `--force` overrides the refusal. */
  forcible?: true;
}

const SECRET_NAME = '(?:key|token|secret|password|credential)';

/**
 * Hermes scans a skill before it installs it from a hub, and these are its most common reasons to refuse one. That
 * guard has about 120 rules and changes often, so it may still refuse a skill that gets no note.
 */
const TRIGGERS: readonly Trigger[] = [
  {
    description: 'a download piped to an interpreter',
    marks: ['curl ', 'wget '],
    followedBy: /\|\s*(?:sh|bash|python)/,
  },
  {
    description: 'a request with a secret variable',
    marks: ['curl ', 'wget '],
    followedBy: RegExp(`\\$\\{?\\w{0,80}(?:api|${SECRET_NAME})`, 'i'),
  },
  {
    description: "a mention of an agent's instruction file",
    marks: ['AGENTS.md', 'CLAUDE.md', '.cursorrules', '.clinerules'],
  },
  {
    description: "a mention of Hermes's own files",
    marks: ['~/.hermes/.env', 'HOME/.hermes/.env', '.hermes/config.yaml', '.hermes/SOUL.md'],
  },
  {
    description: 'code that reads a secret variable',
    marks: ['.getenv(', '.environ.get('],
    followedBy: RegExp(`^["']\\w{0,80}${SECRET_NAME}`, 'i'),
  },
  {
    description: 'a mention of system accounts',
    marks: ['/etc/passwd', '/etc/shadow', '/etc/sudoers', 'authorized_keys'],
  },
  { description: 'a recursive removal by absolute path', marks: ['rm -rf /'] },
  { description: 'sudo', marks: ['sudo '], forcible: true },
  {
    description: 'a mention of a credential folder',
    marks: ['~/.ssh', '~/.aws', '~/.kube', '~/.gnupg'],
    forcible: true,
  },
  { description: 'code that reads the environment', marks: ['.environ[', 'process.env[', 'printenv'], forcible: true },
];
const SCANNED = /\.(?:md|txt|py|sh|bash|[jt]s|rb|ya?ml|json|toml|cfg|ini|conf|html|css|xml|tex|r|jl|pl|php)$/i;
const PROGRAM = /\.(?:exe|dll|so|dylib|bin|dat|com|msi|dmg|app|deb|rpm)$/i;
const LINE_WINDOW = 400;
const LARGEST_SKILL = 1024 * 1024;

interface Cause {
  description: string;
  forcible?: true | undefined;
  path: string;
  line?: number;
}

/**
 * Predicts which skills `hermes skills install` would refuse to install from a hub (tools/skills_guard.py). A skill
 * gets at most one note: for the first cause that `--force` cannot override, or else for the first that it can.
 */
export function hubAdvisories(skills: readonly SkillFiles[]): RawFinding[] {
  const anyMark = new Literals(TRIGGERS.flatMap(({ marks }) => marks));
  return skills.flatMap((skill) => noteFor(skill, anyMark));
}

function noteFor({ skill, files }: SkillFiles, anyMark: Literals): RawFinding[] {
  let cause: Cause | undefined;
  for (const file of files) {
    cause = worstIn(file, anyMark, cause);
    if (cause && !cause.forcible) break;
  }
  if (files.reduce((sum, { bytes }) => sum + bytes.length, 0) > LARGEST_SKILL)
    cause ??= { description: 'its size, over 1 MiB', forcible: true, path: skill.path };
  if (!cause) return [];
  const verdict = cause.forcible ? 'unless forced' : 'even if forced';
  const message = `the hub guard of ${HERMES} would refuse this skill ${verdict}, for ${cause.description}`;
  return [finding('skill/hub-guard', cause.path, { line: cause.line ?? null, message })];
}

function worstIn({ path, bytes }: PackFile, anyMark: Literals, earlier: Cause | undefined): Cause | undefined {
  if (PROGRAM.test(path)) return { description: 'a binary file', path };
  if (!SCANNED.test(path)) return earlier;
  let worst = earlier;
  for (const { literal: mark, offset } of anyMark.findAll(bytes)) {
    const [rest = ''] = bytes.toString('latin1', offset + mark.length, offset + LINE_WINDOW).split('\n', 1);
    const trigger = TRIGGERS.find(({ marks, followedBy }) => marks.includes(mark) && (followedBy?.test(rest) ?? true));
    if (!trigger || (trigger.forcible && worst)) continue;
    const { line } = locator(bytes.toString('latin1', 0, offset))(offset);
    worst = { description: trigger.description, forcible: trigger.forcible, path, line };
    if (!trigger.forcible) break;
  }
  return worst;
}
