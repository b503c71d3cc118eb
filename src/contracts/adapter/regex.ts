/** Adapters are written for Python as well, so its spellings of named groups and leading flags are taken too. */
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

/** Why a pattern does not compile, without the pattern itself. Compiling runs nothing. */
export function regexFault(pattern: string): string | undefined {
  try {
    compileRegex(pattern);
    return undefined;
  } catch (error) {
    const { message } = error as Error;
    return message.slice(message.lastIndexOf(': ') + 2).toLowerCase();
  }
}

/** `\\[` asks for a backslash in the text and then opens a class: a YAML quoting slip nearly every time. */
export function hasDoubledBackslash(pattern: string): boolean {
  return /(?<!\\)\\\\[[.$]/.test(pattern);
}
