import type { Code } from './code.js';
import type { Mention } from './fact.js';

const NAME = '[A-Za-z_]\\w{0,99}';
const READ = new RegExp(
  [
    String.raw`(?:\benviron|\bENV|\benv)\[["'](?<index>${NAME})["']\]`,
    String.raw`(?:environ\.(?:get|setdefault)|[gG]et[eE]nv|ENV\.fetch|Deno\.env\.get|LookupEnv)\(\s{0,40}["'](?<call>${NAME})["']`,
    // A script's own helper, such as require_env("NAME").
    String.raw`(?:env|Env)(?:\w{0,20}|\.get)\(\s{0,40}["'](?<helper>[A-Z][A-Z\d_]{2,99})["']`,
    String.raw`(?:(?:process|Bun|meta)\.env\??\.|\$env:|\$ENV\{)(?<field>${NAME})\b(?!\()`,
    String.raw`["'](?<test>${NAME})["'] (?:not )?in os\.environ`,
  ].join('|'),
  'g',
);
const DESTRUCTURED = /\{([\w\s,]{1,300})\} = process\.env\b/g;
/** Single quotes and a backslash keep the shell from expanding a name. */
const EXPANSION = /(?<=[\s=])'[^'"\n]{0,300}'|\\.|\$(?:([A-Z][A-Z\d_]+)\b|\{([A-Z][A-Z\d_]+)(:?[-=+?]\}?)?)/g;
const ASSIGNED =
  /\b([A-Z][A-Z\d_]+)\+?=(?!["']?\$\{?\1\b)|\b(?:for|local|declare|read|mapfile|readarray|printf -v|getopts)\b((?:[ \t]{1,9}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w-]{1,99})){1,12})/g;
const SET_BY_SHELL =
  /^(?:BASH\w*|ZSH_\w+|RANDOM|SECONDS|LINENO|FUNCNAME|PIPESTATUS|OPT(?:ARG|IND)|REPLY|IFS|E?UID|PPID|OLDPWD|(?:OS|MACH|HOST)TYPE)$/;
const CREDENTIAL = /(?:KEY|TOKEN|SECRET|PASSWORD|_PAT|CREDENTIALS|WEBHOOK(?:_URL)?)$/;

/** The environment variables that code reads. */
export function variablesIn(code: Code): Mention[] {
  const { language, text } = code;
  const listed = [...text.matchAll(DESTRUCTURED)].flatMap(({ 1: names = '', index }) =>
    (names.match(/\w+/g) ?? []).map((name) => variable(name, index, CREDENTIAL.test(name))),
  );
  return [...reads(code), ...listed, ...(language === 'shell' ? expansions(text) : [])];
}

function variable(name: string, offset: number, needed: boolean): Mention {
  return { kind: 'variable', name, offset, needed };
}

function reads({ text, language }: Code): Mention[] {
  const found = [...text.matchAll(READ)].map(({ 0: whole, groups = {}, index }) => {
    const name = Object.values(groups).find(Boolean) as string;
    const [before, after] = [text.slice(Math.max(0, index - 24), index), text.substr(index + whole.length, 40)];
    const isSet = /^\s*=(?!=)|^\s*\+=/.test(after) || /(?:\bdel(?:ete)? (?:os\.)?|set_?|put|del)$/i.test(before);
    const hasDefault =
      /^(?:\s*,|\)?\s*(?:or\b|\|\||\?\?))(?!\s*(?:""|''|None))/.test(after) ||
      /(?:\bor|\|\||\?\?)\s+[\w.]*$/.test(before);
    // Only Python's subscript fails by itself. Elsewhere an unset variable is most often a switch that is off.
    const fails = groups.index !== undefined && language === 'python';
    return { isSet, hasDefault, mention: variable(name, index, fails || (!hasDefault && CREDENTIAL.test(name))) };
  });
  const own = new Set(found.filter(({ isSet, hasDefault }) => isSet || hasDefault).map(({ mention }) => mention.name));
  return found
    .filter(({ isSet }) => !isSet)
    .map(({ mention }) => ({ ...mention, needed: mention.needed === true && !own.has(mention.name) }));
}

function expansions(text: string): Mention[] {
  const own = assignedIn(text);
  const matches = [...text.matchAll(EXPANSION)].flatMap(({ 1: bare, 2: braced, 3: operator, index }) => {
    const name = bare ?? braced;
    if (name === undefined || SET_BY_SHELL.test(name)) return [];
    return own.has(name) && operator === undefined ? [] : { name, operator, index };
  });
  const optional = new Set(matches.filter(({ operator }) => /[-=+]/.test(operator ?? '')).map(({ name }) => name));
  return matches
    .filter(({ name }) => !own.has(name))
    .map(({ name, operator = '', index }) => {
      const isDemanded = operator.includes('?') || (operator.endsWith('-}') && CREDENTIAL.test(name));
      return variable(name, index, isDemanded || !optional.has(name));
    });
}

/** The names that shell code gives a value of its own. */
export function assignedIn(text: string): Set<string> {
  const names = [...text.matchAll(ASSIGNED)].flatMap(
    ({ 1: name, 2: list = '' }) => name ?? list.replace(/"[^"]*"|'[^']*'| in .*/g, '').match(/\w+/g) ?? [],
  );
  return new Set(names);
}
