import { isMarkdown, isScriptOrConfig, isSourceCode } from '../../core/file-roles.js';
import { findFrontMatter } from '../../core/front-matter.js';
import { codeBlocks, withoutCode } from '../../core/markdown.js';
import { type Code, isScript, scriptCode, withoutComments } from '../../hermes/behaviour/code.js';
import { type Range, rangeCursor } from './edits.js';

/**
 * The kind of text at some offset, which decides what a fix may write there. "data" is JSON or YAML, where any wording
 * can be quoted. "word" is unquoted text, as in a shell command, which a space would split in two.
 */
export type Region = 'prose' | 'data' | 'comment' | 'string' | 'word' | 'code';

/** Gives the region at an offset. Offsets must not decrease from one call to the next. */
export type RegionAt = (offset: number) => Region;

export type Format = 'json' | 'yaml' | 'toml' | 'markdown';

export function formatOf(path: string): Format | undefined {
  const name = path.replace(/\.(?:example|sample|template)$/i, '');
  if (/\.(?:json[lc]?|ndjson|ipynb|geojson|har)$/i.test(name)) return 'json';
  if (/\.ya?ml$/i.test(name)) return 'yaml';
  if (/\.toml$/i.test(name)) return 'toml';
  return isMarkdown(name) ? 'markdown' : undefined;
}

/** The file's code, or undefined if the file is not a script. */
export function programIn(path: string, text: string): Code | undefined {
  if (!isScript({ path, bytes: Buffer.from(text.slice(0, 8)), executable: false })) return undefined;
  const code = scriptCode(path, text);
  // Languages such as Go and C write comments and strings much as JavaScript does, so they are read with its rules.
  const hasSlashComments = code.language === 'other' && isSourceCode(path) && !path.endsWith('.rb');
  return hasSlashComments ? { ...code, language: 'javascript' } : code;
}

// Builds the pattern of a string literal, which may not cross an unescaped character in `stop`. The closing quote is
// optional, so that an unclosed string still matches and the search stays linear in time.
const quoted = (quote: string, stop = '\\n'): string =>
  String.raw`${quote}[^${quote}\\${stop}]*(?:\\[^][^${quote}\\${stop}]*)*(${quote})?`;
const ON_ONE_LINE = `${quoted('"')}|${quoted("'")}`;
const STRINGS: Partial<Record<Code['language'], string>> = {
  python: `"""[^]*?(?:(""")|$)|'''[^]*?(?:(''')|$)|${ON_ONE_LINE}`,
  javascript: `${quoted('`', '')}|${ON_ONE_LINE}`,
  shell: String.raw`\\.|${quoted('"')}|'[^'\n]*(')?`,
};

/** The ranges of the string literals that have a closing quote. The code must have had its comments removed. */
export function stringsIn({ language, text }: Code): Range[] {
  const strings: Range[] = [];
  for (const match of text.matchAll(new RegExp(STRINGS[language] ?? ON_ONE_LINE, 'g')))
    if (match.slice(1).some(Boolean)) strings.push({ start: match.index, end: match.index + match[0].length });
  return strings;
}

const CONTEXT_LENGTH = 200;
/**
 * Is tested on a string's text before an offset. It matches if that text ends inside `$name`, `${name}`, `$(command)`
 * or `{name}`, but not for the brace of a JSON object.
 */
const INTERPOLATION = /\$\w*$|\$\([^)]*$|\{(?!\s*\\?["'])[^}]*$/;
/** Matches the text on either side of the name of a shell variable or function. */
const SHELL_NAME = { before: /\$\{?[#!]?\w*$/, after: /^\w*(?:\+?=|\[| ?\(\))/ };

function regionsOfCode(code: Code): RegionAt {
  const bare = withoutComments(code);
  const stringAfter = rangeCursor(stringsIn(bare));
  return (fileOffset) => {
    const offset = fileOffset - code.start;
    if (bare.text[offset] !== code.text[offset]) return 'comment';
    const before = (floor: number): string => bare.text.slice(Math.max(floor, offset - CONTEXT_LENGTH), offset);
    const { start = Infinity } = stringAfter(offset) ?? {};
    if (start < offset) return INTERPOLATION.test(before(start)) ? 'code' : 'string';
    if (code.language !== 'shell') return 'code';
    const after = bare.text.slice(offset, offset + CONTEXT_LENGTH);
    return SHELL_NAME.before.test(before(0)) || SHELL_NAME.after.test(after) ? 'code' : 'word';
  };
}

function regionsOfMarkdown(text: string): RegionAt {
  const frontMatterEnd = findFrontMatter(text)?.end ?? 0;
  const prose = withoutCode(text);
  const blockAfter = rangeCursor(
    codeBlocks(text).map(({ language, content }) => ({ ...content, language, regionAt: null as RegionAt | null })),
  );
  return (offset) => {
    if (offset < frontMatterEnd) return 'data';
    const block = blockAfter(offset);
    if (!block || offset < block.start) return prose[offset] === text[offset] ? 'prose' : 'word';
    if (!block.regionAt) {
      const code = { ...scriptCode(`.${block.language}`, text.slice(block.start, block.end)), start: block.start };
      block.regionAt = code.language === 'other' ? () => 'string' : regionsOfCode(code);
    }
    return block.regionAt(offset);
  };
}

/** Punctuation is syntax in these files, so they are treated like the inside of a string. */
const MARKUP_OR_TABLE = /\.(?:html?|xml|plist|svg|css|tex|[ct]sv)$/i;

/** Tells prose, comments, strings and code apart in a file, so that a fix writes only what is safe in each. */
export function regionsOf(path: string, text: string): RegionAt {
  const [format, program] = [formatOf(path), programIn(path, text)];
  // A notebook's code is stored in JSON strings, where it cannot be told from prose. All of it is treated as code.
  if (program) return format ? () => 'code' : regionsOfCode(program);
  if (format === 'markdown') return regionsOfMarkdown(text);
  if (format === 'json' || format === 'yaml') return () => 'data';
  if (isScriptOrConfig(path)) return regionsOfCode({ language: 'shell', text, start: 0 });
  return MARKUP_OR_TABLE.test(path) ? () => 'string' : () => 'prose';
}
