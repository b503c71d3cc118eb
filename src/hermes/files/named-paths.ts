import { matchAt, matchesOf } from '../../core/text.js';

/** A path that a text names, in prose or in a command. */
export interface NamedPath {
  /** The path without its anchor, and without a leading "./". */
  target: string;
  offset: number;
  /**
   * The folder that the path explicitly starts from: "skill" for `${HERMES_SKILL_DIR}/`, "profile" for `$HERMES_HOME/`.
   */
  anchor: 'skill' | 'profile' | undefined;
  /** The text before the path and after it on the same line, each shortened to `LONGEST` characters. */
  before: string;
  after: string;
}

const LONGEST = 240;
/**
 * Matches the path around a mark. Group 1 is the part before the mark, and can exceed `LONGEST` so that this is
 * noticed.
 */
const AROUND_MARK = /(?<=([\w./${}<>*~:@%-]{0,241}))[\w./${}<>*~@%[-]*/y;
const SKILL_ANCHOR = /^[$<{]{1,2}(?:\w*skill[_-]?(?:dir|root|path)|basedir)[}>]?\//i;
const PROFILE_ANCHOR = /^(?:\$\{?HERMES_HOME\}?|.*hermes\/profiles\/[^/]+)\//;

const MOST_MARKS = 200;

/**
 * Makes a pattern for the "marks": the names that a path must contain to be of interest. If there are very many names,
 * the pattern matches in every path instead, which is quicker.
 */
export function pathMarks(names: readonly string[]): RegExp {
  const distinct = [...new Set(names)];
  if (distinct.length > MOST_MARKS) return /\/|\.\w/g;
  return new RegExp(distinct.map((name) => name.replace(/\W/g, '\\$&')).join('|'), 'g');
}

/** Makes a test of whether a file may contain one of the names. It works on bytes, so the file need not be decoded. */
export function marksInBytes(names: readonly string[]): (bytes: Buffer) => boolean {
  const marks = pathMarks(names.map((name) => Buffer.from(name).toString('latin1')));
  return (bytes) => names.length > 0 && bytes.toString('latin1').search(marks) !== -1;
}

/** Finds the relative paths in a text that contain a match of `mark`. Glob patterns and URLs are left out. */
export function namedPaths(text: string, mark: RegExp): NamedPath[] {
  const paths: NamedPath[] = [];
  mark.lastIndex = 0;
  for (let end = 0, match = mark.exec(text); match; match = mark.exec(text)) {
    const start = matchAt(AROUND_MARK, text, match.index)?.[1] ?? '';
    const offset = Math.max(end, match.index - start.length);
    end = mark.lastIndex = Math.max(AROUND_MARK.lastIndex, match.index + 1);
    const path = end - offset > LONGEST ? undefined : parse(text.slice(offset, end));
    if (!path) continue;
    const before = text.slice(Math.max(0, offset - LONGEST), offset);
    const after = text.slice(end, end + LONGEST).split('\n', 1)[0] ?? '';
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

/**
 * Like `namedPaths`, for paths with spaces, backslashes or non-ASCII letters. Only quotes show where such a path ends.
 */
export function quotedPaths(text: string, mark: RegExp): NamedPath[] {
  if (text.search(mark) === -1) return [];
  return matchesOf(QUOTED, text).flatMap(({ 0: quoted, index }) => {
    const written = quoted.slice(1, -1);
    if (written.search(mark) === -1 || !/[ \\\x80-\uffff]/.test(written) || !/^[^/].*[./\\]/.test(written)) return [];
    return { ...anchored(written.replaceAll('\\', '/')), offset: index + 1, before: '', after: '' };
  });
}

function parse(word: string): Pick<NamedPath, 'target' | 'anchor'> | undefined {
  const written = word.replace(/^\*\*|(?:\*\*|[.}])+$/g, '');
  const path = anchored(written);
  return /^[\w.][\w./-]*$/.test(path.target) && /[./]/.test(written) && !path.target.includes('...') ? path : undefined;
}

function anchored(written: string): Pick<NamedPath, 'target' | 'anchor'> {
  const skill = SKILL_ANCHOR.exec(written);
  const profile = PROFILE_ANCHOR.exec(written);
  const target = written.slice((skill ?? profile)?.[0].length ?? 0).replace(/^\.\//, '');
  return { target, anchor: skill ? 'skill' : profile ? 'profile' : undefined };
}
