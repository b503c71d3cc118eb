import { finding, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { hermesNames } from '../../core/hermes-facts.js';
import { memoizedBriefly, memoizedFor } from '../../core/memoized.js';
import { baseName } from '../../core/paths.js';
import type { Subject } from '../../core/subject.js';
import { locator, matchesOf, textOf } from '../../core/text.js';
import { factsIn } from '../behaviour/behaviour.js';
import { isMessage, lineBefore, scriptCode, withoutComments } from '../behaviour/code.js';
import { requiredVariables } from '../runtime.js';
import { SETTINGS_PATHS } from '../settings-paths.js';
import { OTHER_HOSTS_VARIABLES } from './rooted-paths.js';
import { type Source, sourcesOf } from './sources.js';

interface VariableRead {
  name: string;
  line: number;
  /** The code fails if the variable is not set. */
  needed?: boolean | undefined;
}

const ENV_FILE = /dotenv|["'/]\.env\b/g;
const SOURCES_ENV_FILE = /(?:\bsource|\bgrep|^ *\.) .{0,80}\.env\b/m;
/** The clients of these libraries read the key themselves when they are given none. */
const CLIENT = /\b(?:Async)?(OpenAI|Anthropic)\(\)/;

/** Matches a key that goes straight to a client or into a header, as in `api_key=os.getenv("NAME")`. */
const PASSED_TO_CLIENT = /(?:(?:api[_-]?key|token|auth)["']?(?:=|: ?)|Bearer [^a-z]{0,6})(?:os\.|process\.|ENV\b)/i;
const FALLS_BACK = /["'], ?["']|\bor\b|\bif\b|\|\||\?|&&/;

/**
 * Finds the variables that a script, or a command in a SKILL.md, relies on but will not get. Hermes removes its own
 * provider and platform keys from the environment of every command (tools/environments/local.py), and does not set the
 * variables of other agents.
 */
export const checkEnvironment: (subject: Subject) => readonly RawFinding[] = memoizedBriefly((subject) => {
  const sources = sourcesOf(subject);
  const configs = SETTINGS_PATHS.configs.map((path) => subject.tree.text(path) ?? '').join('\n');
  // A script that the config starts, such as an MCP server, gets the variables that the config lists for it.
  const inConfig = new Set(configs.match(/[\w.-]+/g));
  const declared = new Set(subject.record?.env.map(({ name }) => name));
  const mayLoadKey = envFileTest(sources);
  return sources.flatMap((source) => {
    const { file, kind, skill } = source;
    if (kind === 'script' ? inConfig.has(baseName(file.path)) : kind !== 'skill') return [];
    const reads = readsOf(source);
    if (reads.length === 0) return [];
    const required = new Set(skill && requiredVariables(skill));
    const isPassedToClient = passedToClientTest(source);
    const isReliedOn = ({ name, needed, line }: VariableRead): boolean =>
      required.has(name) ||
      declared.has(name) ||
      (kind === 'script' ? needed || isPassedToClient(line) : needed === true && isInCommand(source, name));
    const withheld = reads.filter((read) => hermesNames('withheldVariables').has(read.name) && isReliedOn(read));
    return [
      ...(withheld.length > 0 && !mayLoadKey(source) ? withheld : []).map((read) => withheldFinding(file.path, read)),
      ...(kind === 'script' ? reads.flatMap((read) => unsetFinding(file.path, read)) : []),
    ];
  });
});

function readsOf({ file, kind }: Source): VariableRead[] {
  const reads: VariableRead[] = factsIn(file).filter((fact) => fact.kind === 'variable');
  if (kind !== 'script' || !(file.bytes.includes('OpenAI()') || file.bytes.includes('Anthropic()'))) return reads;
  const text = textOf(file.bytes);
  const client = CLIENT.exec(withoutComments(scriptCode(file.path, text)).text);
  const name = `${client?.[1]?.toUpperCase()}_API_KEY`;
  if (!client || reads.some((read) => read.name === name)) return reads;
  return [...reads, { name, line: locator(text)(client.index).line, needed: true }];
}

function passedToClientTest({ file }: Source): (line: number) => boolean {
  let lines: string[] | undefined;
  return (line) => {
    lines ??= textOf(file.bytes).split('\n');
    const text = lines[line - 1]?.slice(0, 500) ?? '';
    return PASSED_TO_CLIENT.test(text) && !FALLS_BACK.test(text);
  };
}

/** Whether a SKILL.md uses the variable in a shell command. Code in other languages there is usually only a sample. */
function isInCommand({ file: { bytes } }: Source, name: string): boolean {
  const isExpanded = bytes.includes(`$${name}`) || bytes.includes(`\${${name}}`);
  return isExpanded && !bytes.includes(`${name}=$(`);
}

/** Makes a test of whether a source may get the key from a .env file that it, or a script of the same skill, loads. */
function envFileTest(sources: readonly Source[]): (source: Source) => boolean {
  let bySkill: Map<Source['skill'], Source[]> | undefined;
  const anyLoads = memoizedFor((ofSkill: Source[]) => ofSkill.some(loadsEnvFile));
  return ({ kind, skill }) => {
    if (kind === 'skill') return SOURCES_ENV_FILE.test(skill?.text ?? '');
    bySkill ??= groupBy(sources, (source) => source.skill);
    return anyLoads(bySkill.get(skill) ?? []);
  };
}

function loadsEnvFile({ kind, file: { path, bytes } }: Source): boolean {
  if (kind !== 'script' || !(bytes.includes('.env') || bytes.includes('dotenv'))) return false;
  const { text } = withoutComments(scriptCode(path, textOf(bytes)));
  return matchesOf(ENV_FILE, text).some(({ index }) => !isMessage(lineBefore(text, index)));
}

function withheldFinding(path: string, { name, line }: VariableRead): RawFinding {
  const message = `this reads ${name}, which Hermes removes from the environment of every command and script`;
  return finding('run/withheld-variable', path, { line, message, value: name });
}

function unsetFinding(path: string, { name, line, needed }: VariableRead): RawFinding[] {
  const isSkillDir = name === 'HERMES_SKILL_DIR';
  if (!needed || !(isSkillDir || OTHER_HOSTS_VARIABLES.includes(name))) return [];
  const message = `the script needs ${name}, which Hermes does not set`;
  const hint = "Work the path out from the script's own location, or take it as an argument.";
  return [finding(isSkillDir ? 'run/skill-dir-not-set' : 'run/other-host', path, { line, message, hint, value: name })];
}
