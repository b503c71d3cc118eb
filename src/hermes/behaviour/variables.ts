import { CuedPattern } from '../../core/cued-pattern.js';
import { matchesOf } from '../../core/text.js';
import { type Code, lineBefore, originalOf } from './code.js';
import type { Mention } from './fact.js';

const NAME = '[A-Za-z_]\\w{0,99}';
export const READ: CuedPattern = new CuedPattern(
  new RegExp(
    [
      String.raw`(?:\benviron|\bENV|\benv)\[["'](?<index>${NAME})["']\]`,
      String.raw`(?:environ\.(?:get|setdefault)|[gG]et[eE]nv|ENV\.fetch|Deno\.env\.get|LookupEnv)\(\s{0,40}["'](?<call>${NAME})["']`,
      // A script's own helper, such as require_env("NAME").
      String.raw`(?:env|Env)(?:\w{0,20}|\.get)\(\s{0,40}["'](?<helper>[A-Z][A-Z\d_]{2,99})["']`,
      String.raw`(?:(?:process|Bun|meta)\.env\??\.|(?<![\w.])env\.(?=[A-Z]{2})|\$env:|\$ENV\{)(?<field>${NAME})\b(?!\()`,
      String.raw`["'](?<test>${NAME})["'] (?:not )?in os\.environ`,
    ].join('|'),
    'y',
  ),
  [
    [/env(?=(?:iron)?[[.]\S|\w{0,20}\(|[:{?])/gi, 'process.'.length],
    [/os\.environ(?<=in os\.environ)/g, 100 + '"" not in '.length],
  ],
);
const USES_PROCESS = /process\.env|= process\b|(?:from |require\()["'](?:node:)?process["']/;
const DESTRUCTURED = /\{([\w\s,]{1,300})\} = process\.env\b/g;
/** Single quotes and a backslash keep the shell from expanding a name. */
const EXPANSION = /'(?<=[\s=]')[^'"\n]{0,300}'|\\.|\$(?:([A-Z][A-Z\d_]+)\b|\{([A-Z][A-Z\d_]+)(:?[-=+?])?)/g;
const MAY_EXPAND = /\$(?=\{?[A-Z][A-Z\d_])/;
const ASSIGNED =
  /\b([A-Z][A-Z\d_]+)\+?=(?!["']?\$\{?\1\b)|\b(?:for|local|declare|read|mapfile|readarray|printf -v|getopts)\b((?:[ \t]{1,9}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w-]{1,99})){1,12})/g;
const SET_BY_SHELL =
  /^(?:BASH\w*|ZSH_\w+|RANDOM|SECONDS|LINENO|FUNCNAME|PIPESTATUS|OPT(?:ARG|IND)|REPLY|IFS|E?UID|PPID|OLDPWD|(?:OS|MACH|HOST)TYPE)$/;
export const CREDENTIAL: RegExp = /(?:KEY|TOKEN|SECRET|PASSWORD|_PAT|CREDENTIALS|WEBHOOK(?:_URL)?)$/;
const DEFAULT_AFTER = /^(?:\s*,|\)?(?:\??\.(?:trim|strip)\(\))?\s*(?:or\b|\|\||\?\?))(?!\s*(?:""|''|None))/;
const DEFAULT_BEFORE = /(?:\bor|\|\||\?\?) [\w.]*$/;
const STOPS = /^(?:.*\r?\n){0,6}?.*?(?:\braise\b|\bthrow\b|exit\(|\bdie\(|return [1-9]|\b(?:Error|ERROR)\b)/;
const EMPTINESS_TEST = / -([nz]) "?\$\{?([A-Z][A-Z\d_]+)/g;
/** Matches if the script exits before the current `if` ends. */
const EXITS = /^(?:(?![ \t]*(?:fi|else)\b).*\r?\n){0,8}?.*\b(?:exit|die|fail|return [1-9])\b/;
/** A script that sources or evaluates other code may get any variable from there. */
const IMPORTS = /^[ \t]{0,40}(?:source|\.|eval) /m;
/** In a document, only these names and credentials count. Others are usually placeholders for the reader to fill in. */
const SURELY_INHERITED = /(?:HOME|_URL|_HOST|_ENDPOINT)$/;

/** Finds the environment variables that code reads. One is marked `needed` if the code seems to fail without it. */
export function variablesIn(code: Code): Mention[] {
  const original = originalOf(code);
  const inherited = code.language === 'shell' && MAY_EXPAND.test(original) ? expansions(code) : [];
  return /env/i.test(original) ? reads(code).concat(destructured(code), inherited) : inherited;
}

function destructured(code: Code): Mention[] {
  if (!originalOf(code).includes('process.env') || !code.text.includes('} = process')) return [];
  return matchesOf(DESTRUCTURED, code.text).flatMap(({ 1: names = '', index }) =>
    (names.match(/\w+/g) ?? []).map((name) => variable(name, index, CREDENTIAL.test(name))),
  );
}

function variable(name: string, offset: number, needed: boolean): Mention {
  return { kind: 'variable', name, offset, needed };
}

function reads(code: Code): Mention[] {
  const all = READ.matchesIn(code);
  if (all.length === 0) return [];
  const { text, language } = code;
  // In a Python file, `process.env.NAME` and the like can only be text that the script writes out.
  const isRead = ({ groups }: RegExpExecArray): boolean => language !== 'python' || !groups?.field;
  // If the script does not use `process`, then `env` is an ordinary argument, as in a Cloudflare Worker.
  const isOfBareEnv = (match: RegExpExecArray): boolean => !!match.groups?.field && match[0].startsWith('env.');
  const dropsBareEnv = all.some(isOfBareEnv) && !USES_PROCESS.test(text);
  const matches = all.filter((match) => isRead(match) && !(dropsBareEnv && isOfBareEnv(match)));
  const found = matches.map(({ 0: whole, groups = {}, index }) => {
    const name = Object.values(groups).find(Boolean) as string;
    const [before, after] = [lineBefore(text, index), text.slice(index + whole.length, index + whole.length + 1000)];
    const isSet = /^ *\+?=(?!=)/.test(after) || /(?:\bdel(?:ete)? (?:os\.)?|set_?|put|del)$/i.test(before);
    const hasDefault = DEFAULT_AFTER.test(after) || DEFAULT_BEFORE.test(before);
    // Only Python's `os.environ["NAME"]` raises an error by itself if the variable is missing.
    const fails = groups.index !== undefined && language === 'python';
    const isTested = groups.test !== undefined || /(?:\b(?:el)?if|!!|bool\(|&&|\band) ?\(?(?:os\.)?$/.test(before);
    const isRequired = !hasDefault && failsWithout(before, whole, after);
    return { name, index, isSet, needed: isRequired || fails, isOptional: !isRequired && (hasDefault || isTested) };
  });
  const notNeeded = new Set(found.filter(({ isSet, isOptional }) => isSet || isOptional).map(({ name }) => name));
  return found
    .filter(({ isSet }) => !isSet)
    .map(({ name, index, needed }) => variable(name, index, needed && !notNeeded.has(name)));
}

/** Whether the code stops if the value is missing, or uses a credential without testing it first. */
function failsWithout(before: string, read: string, after: string): boolean {
  if (/(?:\bnot |[^!]!)(?:os\.)?$/.test(before) || read.includes(' not in ')) return STOPS.test(after);
  const assignedTo = /(\w{1,60})(?::[^=]{1,40})? = (?:os\.)?$/.exec(before)?.[1];
  if (assignedTo === undefined) return false;
  const test = [...after.matchAll(/^[ \t]{0,40}if\b.*/gm)].find(([line]) => line.includes(assignedTo));
  if (test === undefined) return CREDENTIAL.test(read.replace(/\W+$/, ''));
  return /\bnot |!(?!=)|is None/.test(test[0]) && !/ and |&&/.test(test[0]) && STOPS.test(after.slice(test.index));
}

function expansions({ text, start }: Code): Mention[] {
  const expanded = matchesOf(EXPANSION, text).flatMap(({ 1: bare, 2: braced, 3: operator, index }) => {
    const name = bare ?? braced;
    if (name === undefined || SET_BY_SHELL.test(name)) return [];
    // Code that starts after offset 0 is a block or a command in a document.
    const isPlaceholder = start > 0 && !operator && !CREDENTIAL.test(name) && !SURELY_INHERITED.test(name);
    return isPlaceholder ? [] : { name, operator, index };
  });
  if (expanded.length === 0) return [];
  const own = assignedIn(text);
  const matches = expanded.filter(({ name }) => !own.has(name));
  if (matches.length === 0) return [];
  const optional = new Set(matches.filter(({ operator }) => /[-=+]/.test(operator ?? '')).map(({ name }) => name));
  // Code at offset 0 is a whole script, and only for those does it matter whether a variable is needed.
  const isExpected = start === 0 ? expectedBy(text) : (): boolean => true;
  return matches.map(({ name, operator = '', index }) =>
    variable(name, index, operator.includes('?') || (!optional.has(name) && isExpected(name))),
  );
}

/** Makes a test of whether the user must set a variable, because the script has no other way to get its value. */
function expectedBy(script: string): (name: string) => boolean {
  const isRequiredByTest = new Map<string, boolean>();
  for (const { 1: test, 2: name = '', index } of matchesOf(EMPTINESS_TEST, script)) {
    const after = script.slice(index, index + 1000);
    const stops = (test === 'z' || /^.*\]\]? \|\|/.test(after)) && EXITS.test(after);
    isRequiredByTest.set(name, stops || isRequiredByTest.get(name) === true);
  }
  let imports: boolean | undefined;
  const mayImport = (): boolean => (imports ??= IMPORTS.test(script));
  // A name of one word, such as ID or NF, is usually local to the script or to an embedded program such as awk.
  return (name) => isRequiredByTest.get(name) ?? (CREDENTIAL.test(name) || (name.includes('_') && !mayImport()));
}

/** The names that shell code gives a value of its own. */
function assignedIn(text: string): Set<string> {
  const names = matchesOf(ASSIGNED, text).flatMap(
    ({ 1: name, 2: list = '' }) => name ?? list.replace(/"[^"]*"|'[^']*'| in .*/g, '').match(/\w+/g) ?? [],
  );
  return new Set(names);
}
