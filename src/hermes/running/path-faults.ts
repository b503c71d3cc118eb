import type { Code } from '../../core/finding.js';
import { codeBlocks } from '../../core/markdown.js';
import { baseName } from '../../core/paths.js';
import { SKILL_FILE } from '../../core/skills.js';
import { isMessage, scriptCode, withoutComments } from '../behaviour/code.js';
import type { Destination, Destinations } from './destinations.js';
import { isNotReliedOn, joinedPaths, type RootedPath, rootedPaths, SKILL_DIR } from './rooted-paths.js';
import type { Source } from './sources.js';

/** A path that does not lead where its author meant once the skill is in a named profile. */
export interface PathFault {
  code: Code;
  /** The path as the author wrote it. */
  typed: RootedPath;
  destination: Destination | undefined;
}

/**
 * Every profile has its own copy of these (hermes_cli/profiles.py). The rest of ~/.hermes, such as the program, is
 * shared.
 */
const PER_PROFILE =
  /^\/(?:skills|scripts|plugins|hooks|cron|memories|sessions|logs|\.env|config\.yaml|SOUL\.md|state\.db)(?:\/|$)/;
const KNOWS_OF_PROFILES = /["'{$.]HERMES_HOME|get_hermes_home/;
const ABOUT_PLUGINS = /\b(?:(?:Pre|Post)ToolUse|SessionStart|hooks\.json|plugin\.json)\b/;
const SHELLS = /^(?:(?:ba|z)?sh|shell|console|)$/;
const RUNS = /(?:\b(?:python[\d.]*|bash|sh|node|bun|source|cd|run) |\w=)["']?$/;

/** Finds the paths in a file that will not work in an installed profile, and that the file relies on. */
export function pathFaults(source: Source, text: string, destinations: Destinations): PathFault[] {
  const isScript = source.kind === 'script' || source.kind === 'extension';
  return isScript ? inScript(source, text, destinations) : inDocument(source, text, destinations);
}

/** Paths that start from a variable are skipped here, because environment.ts checks a script's variables. */
function inScript({ file, skill }: Source, script: string, destinations: Destinations): PathFault[] {
  const { text } = withoutComments(scriptCode(file.path, script));
  const [knowsOfProfiles, listsProfiles] = [KNOWS_OF_PROFILES.test(text), /\bprofiles\b/.test(text)];
  return [...rootedPaths(text), ...joinedPaths(text)].flatMap((typed) => {
    if (typed.kind === 'variable' || knowsOfProfiles || isMessage(typed.before) || isNotReliedOn(typed)) return [];
    if (isInSentence(typed)) return [];
    const destination = destinations.of(typed, skill);
    const isProfileData =
      typed.kind === 'hermes-home' && !listsProfiles && (typed.rest === '' || PER_PROFILE.test(typed.rest));
    return isProfileData || isUsedFile(typed, destination) ? { code: codeOf(typed), typed, destination } : [];
  });
}

/** Whether the path is part of a sentence, as in the help text "saved to ~/.hermes/logs". */
function isInSentence({ before }: RootedPath): boolean {
  return /\b(?:in|to|at|from|or|under|into|see|the|default:?) \(?$/i.test(before);
}

function inDocument({ kind, skill, file }: Source, document: string, destinations: Destinations): PathFault[] {
  const text = file.path.endsWith('.yaml') ? withoutComments(scriptCode(file.path, document)).text : document;
  const paths = rootedPaths(text).filter(({ root }) => kind !== 'skill' || root !== SKILL_DIR);
  if (paths.length === 0) return [];
  const handled = handledVariables(text);
  const isCommand = kind === 'skill' ? commandTest(text) : (): boolean => kind === 'prompt';
  const [knowsOfProfiles, isAboutPlugins] = [/HERMES_HOME|hermes\/profiles/.test(text), ABOUT_PLUGINS.test(text)];
  const failsAsCommand = ({ kind: root, rest, name }: RootedPath): boolean =>
    root === 'hermes-home'
      ? PER_PROFILE.test(rest) && !knowsOfProfiles
      : root === 'variable' && (name === 'HERMES_SKILL_DIR' || !isAboutPlugins);
  return paths.flatMap((typed) => {
    // jobs.check.ts checks the `script` of a job.
    if (kind === 'prompt' && /"script": ?"$/.test(typed.before)) return [];
    if (isNotReliedOn(typed) || (typed.kind === 'variable' && handled.has(typed.name))) return [];
    const destination = destinations.of(typed, skill);
    const fails = isUsedFile(typed, destination) || (failsAsCommand(typed) && isCommand(typed));
    return fails ? { code: codeOf(typed), typed, destination } : [];
  });
}

/**
 * Whether the path is there to use a shipped file. A path to a skill's folder or its SKILL.md usually just says where
 * to install the skill, so it counts only after a command such as `cd` or `python`.
 */
function isUsedFile(typed: RootedPath, destination: Destination | undefined): boolean {
  if (destination === undefined || typed.rest.startsWith('/profiles/')) return false;
  const { path, ownFolderLength } = destination;
  if (typed.kind === 'hermes-home' && /^(?:config\.yaml|SOUL\.md|[^/.]+)$/.test(path) && !ownFolderLength) return false;
  const below = (typed.root + typed.rest).slice(ownFolderLength);
  const isFolderItself = ownFolderLength === undefined ? !baseName(path).includes('.') : !/[^"/]/.test(below);
  return isFolderItself || baseName(path) === SKILL_FILE ? RUNS.test(typed.before) : true;
}

function codeOf({ kind, name }: RootedPath): Code {
  if (kind === 'hermes-home') return 'run/default-home';
  return name === 'HERMES_SKILL_DIR' ? 'run/skill-dir-not-set' : 'run/other-host';
}

/** The variables that a text sets, tests or gives a default. It may also tell the agent what {baseDir} means. */
function handledVariables(text: string): Set<string | undefined> {
  const handling = /\b([A-Z_]{10,20})(?:=(?!["'`]?\$\{?\1\b)|:[-=])|-[nz] "?\$\{?([A-Z_]{10,20})|`\{(baseDir)\}`/g;
  return new Set(Array.from(text.matchAll(handling), (match) => match[1] ?? match[2] ?? match[3]));
}

/** Makes a test of whether a path is part of a shell command. Call the test on paths in the order of the text. */
function commandTest(text: string): (typed: RootedPath) => boolean {
  const blocks = codeBlocks(text);
  let next = 0;
  return ({ start, before }) => {
    while ((blocks[next]?.end ?? Infinity) <= start) next++;
    const block = blocks[next];
    if (block === undefined || start < block.start) return /`[^`]*$/.test(before) && RUNS.test(before);
    if (!SHELLS.test(block.language) || /(?:^|\s)#/.test(before) || isMessage(before)) return false;
    return block.language !== '' || RUNS.test(before);
  };
}
