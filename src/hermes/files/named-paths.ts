import { matchAt, matchesOf } from '../../core/text.js';

/** A path that a text names, in prose or in a command. */
export interface NamedPath {
  /** Without its anchor, and without "./". */
  target: string;
  offset: number;
  /** What the text says that it starts from, as `${HERMES_SKILL_DIR}/` and `$HERMES_HOME/` do. */
  anchor: 'skill' | 'profile' | undefined;
  /** The start of its line, and the rest. Both are cut short. */
  before: string;
  after: string;
}

const LONGEST = 240;
/** Group 1 is the part of a path before a mark, up to one character more than the longest. */
const AROUND_MARK = /(?<=([\w./${}<>*~:@%-]{0,241}))[\w./${}<>*~@%[-]*/y;
const SKILL_ANCHOR = /^[$<{]{1,2}(?:\w*skill[_-]?(?:dir|root|path)|basedir)[}>]?\//i;
const PROFILE_ANCHOR = /^(?:\$\{?HERMES_HOME\}?|.*hermes\/profiles\/[^/]+)\//;

const MOST_MARKS = 200;

/** Finds the paths that hold one of these names. Past some number of names, it is quicker to find every path. */
export function pathMarks(names: readonly string[]): RegExp {
  const distinct = [...new Set(names)];
  if (distinct.length > MOST_MARKS) return /\/|\.\w/g;
  return new RegExp(distinct.map((name) => name.replace(/\W/g, '\\$&')).join('|'), 'g');
}

/** The same test of a file's bytes, which spares decoding them. */
export function marksInBytes(names: readonly string[]): (bytes: Buffer) => boolean {
  const marks = pathMarks(names.map((name) => Buffer.from(name).toString('latin1')));
  return (bytes) => names.length > 0 && bytes.toString('latin1').search(marks) !== -1;
}

/** The relative paths in which `mark` matches. Patterns and addresses are not paths. */
export function namedPaths(text: string, mark: RegExp): NamedPath[] {
  const paths: NamedPath[] = [];
  mark.lastIndex = 0;
  for (let floor = 0, match = mark.exec(text); match; match = mark.exec(text)) {
    const start = matchAt(AROUND_MARK, text, match.index)?.[1] ?? '';
    const offset = Math.max(floor, match.index - start.length);
    floor = mark.lastIndex = Math.max(AROUND_MARK.lastIndex, match.index + 1);
    const path = floor - offset > LONGEST ? undefined : parse(text.slice(offset, floor));
    if (!path) continue;
    const before = text.slice(Math.max(0, offset - LONGEST), offset);
    const after = text.slice(floor, floor + LONGEST).split('\n', 1)[0] ?? '';
    paths.push({
      target: path.target,
      anchor: path.anchor,
      offset,
      before: before.slice(before.lastIndexOf('\n') + 1),
      after,
    });
  }
  return paths;
}

const QUOTED = /`[^`\n]{1,240}`|"[^"`\n]{1,240}"|「[^「」\n]{1,240}」/g;

/** The same, of paths with spaces, backslashes or letters beyond ASCII. Only their quotes show where they end. */
export function quotedPaths(text: string, mark: RegExp): NamedPath[] {
  if (text.search(mark) === -1) return [];
  return matchesOf(QUOTED, text).flatMap(({ 0: quoted, index }) => {
    const typed = quoted.slice(1, -1);
    if (typed.search(mark) === -1 || !/[ \\\x80-\uffff]/.test(typed) || !/^[^/].*[./\\]/.test(typed)) return [];
    return { ...anchored(typed.replaceAll('\\', '/')), offset: index + 1, before: '', after: '' };
  });
}

function parse(word: string): Pick<NamedPath, 'target' | 'anchor'> | undefined {
  const typed = word.replace(/^\*\*|(?:\*\*|[.}])+$/g, '');
  const path = anchored(typed);
  return /^[\w.][\w./-]*$/.test(path.target) && /[./]/.test(typed) && !path.target.includes('...') ? path : undefined;
}

function anchored(typed: string): Pick<NamedPath, 'target' | 'anchor'> {
  const skill = SKILL_ANCHOR.exec(typed);
  const profile = PROFILE_ANCHOR.exec(typed);
  const target = typed.slice((skill ?? profile)?.[0].length ?? 0).replace(/^\.\//, '');
  return { target, anchor: skill ? 'skill' : profile ? 'profile' : undefined };
}
