/**
 * Compiles a pattern from an adapter. Adapters are also read by Python programs, so this accepts Python's syntax for
 * named groups, `(?P<name>...)`, and for leading flags, such as `(?i)`.
 */
export function compileRegex(pattern: string): RegExp {
  const [opening = '', flags = ''] = /^\(\?([aimsu]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(opening.length)
    .replaceAll('(?P<', '(?<')
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>');
  return new RegExp(
    source,
    ['i', 's']
      .filter((flag) => flags.includes(flag))
      .join('')
      .concat('m'),
  );
}

/** Returns the reason why a pattern does not compile, without quoting the pattern. The pattern is not run. */
export function regexFault(pattern: string): string | undefined {
  try {
    compileRegex(pattern);
    return undefined;
  } catch (error) {
    const { message } = error as Error;
    return message.slice(message.lastIndexOf(': ') + 2).toLowerCase();
  }
}

/**
 * `\\[` matches a real backslash and then opens a character class. It is nearly always a YAML quoting mistake for `\[`.
 */
export function hasDoubledBackslash(pattern: string): boolean {
  return /(?<!\\)\\\\[[.$]/.test(pattern);
}
