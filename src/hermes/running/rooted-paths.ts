import { matchesOf, words } from '../../core/text.js';
import { lineBefore } from '../behaviour/code.js';

/** Hermes replaces this exact text in a SKILL.md with the skill's folder (agent/skill_preprocessing.py). */
export const SKILL_DIR = '${HERMES_SKILL_DIR}';

/** Other agents replace or set these, and Hermes does neither. The first two name the skill's own folder. */
export const OTHER_HOSTS_VARIABLES: readonly string[] =
  words(`CLAUDE_SKILL_DIR baseDir CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_PROJECT_DIR CURSOR_PLUGIN_ROOT
  CODEX_HOME`);

/** Every rooted path contains one of these strings, so a file with none of them can be skipped. */
export const ROOT_MARKS: readonly string[] = [
  ...words('.hermes .claude/skills .codex/skills .agents/skills .cursor/skills .gemini/skills .openclaw/ .clawdbot/'),
  ...OTHER_HOSTS_VARIABLES,
  'HERMES_SKILL_DIR',
];

/** A path that starts from a Hermes home, from another agent's folder, or from a variable. */
export interface RootedPath {
  kind: 'hermes-home' | 'host-folder' | 'variable';
  /** The start of the path as it is written, such as `~/.hermes` or `${CLAUDE_PLUGIN_ROOT}`. */
  root: string;
  /** The name of the variable, or the login in an absolute home path. */
  name: string | undefined;
  /** What follows the root, with its first slash. */
  rest: string;
  start: number;
  /** The text before the path and after it on the same line, each shortened to `CONTEXT_LENGTH` characters. */
  before: string;
  after: string;
}

const HOME = String.raw`(?:~|\$HOME|\$\{HOME\}|/root|/(?:home|Users)/(?<login>[\w.$<>{}-]{1,40}))`;
const HOST_FOLDER = String.raw`\.(?:claude|codex|agents|cursor|gemini|openclaw|clawdbot)(?:/workspace)?(?=/skills/)`;
const VARIABLE = [...OTHER_HOSTS_VARIABLES, 'HERMES_SKILL_DIR'].join('|');
const ROOTED = new RegExp(
  String.raw`(?<![\w./~$-])(?<root>(?:${HOME}/|\./)?(?:(?<hermes>\.hermes)(?![\w-]|\.\w)|${HOST_FOLDER})` +
    String.raw`|\$(?<bare>${VARIABLE})\b|\$?\{(?<braced>${VARIABLE})\})(?<rest>"?(?:/[\w.@+\x80-\uffff-]{0,100}){1,32})?`,
  'g',
);
/** `Path.home() / ".hermes" / "skills"`, or `join(homedir(), '.hermes', 'skills')`. */
const JOINED =
  /(?:home\(\)|homedir\(\)|["']~["']\)|\.HOME|["']HOME["'][\])]) ?[/,+] ?["']\/?\.hermes((?:(?:\/|["'] ?[/,] ?["'])[\w.-]{1,100}){0,32})\/?["']/g;
const CONTEXT_LENGTH = 200;

/** Finds the rooted paths in a text. They may work on the author's machine, and fail in an installed profile. */
export function rootedPaths(text: string): RootedPath[] {
  return matchesOf(ROOTED, text).flatMap(({ 0: whole, groups = {}, index }) => {
    const { root = '', hermes, login, bare, braced, rest = '' } = groups;
    const variable = bare ?? braced;
    // A relative .hermes folder belongs to the user's project. Without a "$", only {baseDir} is a variable.
    if ((hermes && root.startsWith('.')) || (root.startsWith('{') && braced !== 'baseDir')) return [];
    const kind = variable ? 'variable' : hermes ? 'hermes-home' : 'host-folder';
    const place = around(text, index, whole);
    return { kind, root, name: variable ?? login, rest: rest.replace(/(?<=\w)\.+$/, ''), ...place };
  });
}

/** The paths into the default Hermes home that a script puts together from pieces. */
export function joinedPaths(code: string): RootedPath[] {
  return matchesOf(JOINED, code).map(({ 0: whole, 1: pieces = '', index }) => ({
    kind: 'hermes-home',
    root: '~/.hermes',
    name: undefined,
    rest: pieces.replace(/["'] ?[/,] ?["']/g, '/'),
    ...around(code, index, whole),
  }));
}

function around(text: string, start: number, found: string): Pick<RootedPath, 'start' | 'before' | 'after'> {
  const end = start + found.length;
  // A backslash carries a command on to the next line.
  const lines = text.slice(Math.max(0, start - CONTEXT_LENGTH), start).replace(/\\\r?\n\s*/g, ' ');
  return {
    start,
    before: lineBefore(lines, lines.length),
    after: text.slice(end, end + CONTEXT_LENGTH).split(/\r?\n/, 1)[0] ?? '',
  };
}

const COPIES = /\b(?:cp|mv|ln|rsync|git clone|unzip|tar)\s[^;&|`]*$/;
const MANAGES = /\b(?:mkdir|touch|rm|scp|ssh|docker|podman)\s[^;&|`]*$|(?:\s-o|--output|>) ?["']?$/;
const TESTS = /(?:\[|\btest) (?:! )?-[defrxnz] ["']?$|\bfor \w+ in\b|:[-=]["']?$|\|\| ?["']?$/;
const NAMES_AN_ALTERNATIVE = /HERMES_(?:HOME|SKILL_DIR)\b|\b(?:Claude Code|Codex|Cursor|OpenClaw|fallback)\b/;

const OTHER_HOSTS_HOOK = /"command": "/;

/**
 * Whether the line works even if the path does not exist. That is so if it creates or tests the path, lists it as one
 * of several places, or sets up another agent's hook.
 */
export function isNotReliedOn({ kind, before, after, name }: RootedPath): boolean {
  const isLastArgument = /^["']?\s*(?:$|[;&|`#])/.test(after);
  if (kind !== 'hermes-home' && OTHER_HOSTS_HOOK.test(before)) return true;
  const isOneOfSeveral = name !== 'HERMES_SKILL_DIR' && NAMES_AN_ALTERNATIVE.test(before + after);
  return (COPIES.test(before) && isLastArgument) || MANAGES.test(before) || TESTS.test(before) || isOneOfSeveral;
}

/**
 * Returns the start of a path, up to the folder of a skill that `isSkill` accepts: `/skills/food/meals` for
 * `/skills/food/meals/scripts/a.py`. The category folders may differ between the author's machine and the pack.
 */
export function skillPrefix(rest: string, isSkill: (name: string) => boolean): string | undefined {
  const [, skills, below = ''] = /^("?(?:\/profiles\/[^/]+)?\/skills)(\/.*)/.exec(rest) ?? [];
  const names = below.split('/', 4);
  // A category may have the name of its skill, as in skills/email/email.
  const first = names.findIndex((name) => name !== '' && isSkill(name));
  const last = first !== -1 && names[first + 1] === names[first] ? first + 1 : first;
  return last === -1 ? undefined : skills + names.slice(0, last + 1).join('/');
}
