import { matchAt, matchesOf } from '../../core/text.js';
import type { Marks } from './marks.js';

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

/** Finds the relative paths in a text that contain one of the marks. Glob patterns and URLs are left out. */
export function namedPaths(text: string, marks: Marks): NamedPath[] {
  const paths: NamedPath[] = [];
  const nextMark = marks.finder(text);
  for (let end = 0, mark = nextMark(0); mark !== -1; mark = nextMark(end)) {
    const start = matchAt(AROUND_MARK, text, mark)?.[1] ?? '';
    const offset = Math.max(end, mark - start.length);
    end = Math.max(AROUND_MARK.lastIndex, mark + 1);
    const path = end - offset > LONGEST ? undefined : parse(text.slice(offset, end));
    if (!path) continue;
    const before = text.slice(Math.max(0, offset - LONGEST), offset);
    const after = text.slice(end, end + LONGEST);
    const lineEnd = after.indexOf('\n');
    paths.push({
      target: path.target,
      anchor: path.anchor,
      offset,
      before: before.slice(before.lastIndexOf('\n') + 1),
      after: lineEnd === -1 ? after : after.slice(0, lineEnd),
    });
  }
  return paths;
}

const QUOTED = /`[^`\n]{1,240}`|"[^"`\n]{1,240}"|「[^「」\n]{1,240}」/g;

/**
 * Like `namedPaths`, for paths with spaces, backslashes or non-ASCII letters. Only quotes show where such a path ends.
 */
export function quotedPaths(text: string, marks: Marks): NamedPath[] {
  if (!marks.areIn(text)) return [];
  return matchesOf(QUOTED, text).flatMap(({ 0: quoted, index }) => {
    const written = quoted.slice(1, -1);
    if (!/[ \\\x80-\uffff]/.test(written) || !/^[^/].*[./\\]/.test(written) || !marks.areIn(written)) return [];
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
