/**
 * This file implements the pattern format of https://git-scm.com/docs/gitignore, for when git cannot be run. Like git,
 * it compares bytes.
 */

/** A wildcard for any number of characters in a name, or any number of folders in a path. */
const ANY = Symbol('any');
type Pattern<Item> = (typeof ANY | ((item: Item) => boolean))[];

interface Rule {
  isNegated: boolean;
  isForFolders: boolean;
  names: Pattern<string>;
  /** A substring of every path that the rule matches. Looking for it first is much faster than matching. */
  literal: string;
}

/** True if the last rule that matches ignores the path, false if it is a negation, and undefined if none matches. */
export type IgnoreList = (path: string, isFolder: boolean) => boolean | undefined;

/** Parses a .gitignore. If `mustKeep` is given, the rules that would match that path are dropped. */
export function parseGitignore(bytes: Buffer, mustKeep?: string): IgnoreList {
  const lines = bytes
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '')
    .split(/\r?\n/);
  const all = lines.filter((line) => /^[^#]/.test(line)).map(ruleOf);
  const rules = mustKeep === undefined ? all : all.filter(({ names }) => !matches(names, asBytes(mustKeep).split('/')));
  return (path, isFolder) => {
    const bytewise = asBytes(path);
    const rule = rules.findLast(
      ({ isForFolders, literal, names }) =>
        (isFolder || !isForFolders) && bytewise.includes(literal) && matches(names, bytewise.split('/')),
    );
    return rule && !rule.isNegated;
  };
}

function asBytes(path: string): string {
  return Buffer.from(path).toString('latin1');
}

function ruleOf(line: string): Rule {
  const tokens = line.replace(/^!/, '').match(/\\.|./gs) ?? [];
  while (tokens.at(-1) === ' ') tokens.pop();
  const isForFolders = tokens.at(-1) === '/';
  const glob = (isForFolders ? tokens.slice(0, -1) : tokens).join('');
  const parts = glob.includes('/') ? glob.replace(/^\//, '').split('/') : undefined;
  const names = parts?.flatMap((part, at): Pattern<string> => {
    if (!/^\*\*+$/.test(part)) return [nameTest(part)];
    // "a/**" matches what is inside the folder, and not the folder itself.
    return at === parts.length - 1 ? [() => true, ANY] : [ANY];
  });
  return {
    isNegated: line.startsWith('!'),
    isForFolders,
    names: names ?? [ANY, nameTest(glob)],
    literal: literalOf(glob),
  };
}

function literalOf(glob: string): string {
  const runs = glob.replace(/[[\\].*/s, '').split(/[*?/]/);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

const TOKEN = /\\.|\[[!^]?\]?(?:\[:[a-z]{5,6}:\]|\\.|[^\]\\]){0,200}\]|./gs;

function nameTest(glob: string): (name: string) => boolean {
  if (!/[*?[\\]/.test(glob)) return (name) => name === glob;
  const pattern = (glob.match(TOKEN) ?? []).map((token): Pattern<string>[number] => {
    if (token === '*') return ANY;
    if (token === '?') return () => true;
    // An unclosed bracket or a trailing backslash makes the pattern invalid, so it never matches.
    if (token === '[' || token === '\\') return () => false;
    return token.startsWith('[') ? classTest(token) : (character) => character === token.at(-1);
  });
  return (name) => matches(pattern, name);
}

const NAMED_CLASSES: Readonly<Record<string, RegExp>> = {
  alnum: /[a-z\d]/i,
  alpha: /[a-z]/i,
  blank: /[ \t]/,
  cntrl: /[^ -~\x80-\xff]/,
  digit: /\d/,
  graph: /[!-~]/,
  lower: /[a-z]/,
  print: /[ -~]/,
  punct: /[!-/:-@[-`{-~]/,
  space: /[ \t\r\n]/,
  upper: /[A-Z]/,
  xdigit: /[a-f\d]/i,
};

function classTest(token: string): (character: string) => boolean {
  const isNegated = /^\[[!^]/.test(token);
  const members = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?/gs)];
  const has = (character: string): boolean =>
    members.some(([, name, first = '', last = first]) =>
      name ? NAMED_CLASSES[name]?.test(character) : character === first || (character > first && character <= last),
    );
  return (character) => has(character) !== isNegated;
}

/**
 * Matches a wildcard pattern. It backtracks only to the last wildcard, so unlike a regular expression it cannot take
 * exponential time.
 */
function matches<Item>(pattern: Pattern<Item>, items: ArrayLike<Item>): boolean {
  let next = 0;
  let wildcard = -1;
  let resume = 0;
  for (let at = 0; at < items.length; ) {
    const test = pattern[next++];
    if (test === ANY) {
      wildcard = next;
      resume = at;
    } else if (test?.(items[at] as Item)) at++;
    else if (wildcard === -1) return false;
    else {
      next = wildcard;
      at = ++resume;
    }
  }
  while (pattern[next] === ANY) next++;
  return next === pattern.length;
}
