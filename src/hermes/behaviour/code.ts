import type { Searched } from '../../core/cued-pattern.js';
import { codeBlocks } from '../../core/markdown.js';
import { memoizedFor } from '../../core/memoized.js';
import { matchesOf, words } from '../../core/text.js';
import { hasShebang, type PackFile } from '../../core/tree.js';
import { endOf } from '../../scrub/rule.js';

export type Language = 'shell' | 'powershell' | 'python' | 'javascript' | 'other';

/** A script, a block of one language in a document, or a command. */
export interface Code extends Searched {
  language: Language;
  /** Its offset in the file. */
  start: number;
}

const PROGRAM_NAME =
  /\.(?:(?:ba|z|k|t?c|fi)?sh|nu|awk|tcl|command|py[wcz]?|ipynb|rb|pl|php|lua|r|jl|go|swift|rs|c|cc|cpp|cs|java|kts?|scala|groovy|gradle|dart|exs?|mk|[jt]sx|vue|svelte|astro|[cm]?js|(?<!\.d\.)[cm]?ts|psm?1|bat|cmd|vbs|applescript|scpt|exe|dll|so|dylib|jar|wasm)$/i;
/**
 * Programs with no extension. They need no "#!" line or executable bit, since they can be run as `sh scripts/deploy`.
 */
const BARE_PROGRAM =
  /(?:^|\/)(?:scripts|bin)\/[a-z][\w-]*$|(?:^|\/)(?:(?:GNUm|[MmR])ake|[Jj]ust|Docker|Container)file$/;
/**
 * These are not programs even if they are executable, because archives made on some systems mark every file that way.
 */
const DATA_NAME = /\.(?:md|txt|json|ya?ml|toml|csv|xml|xsd|html|css|svg|png|jpe?g|gif|pdf|[ot]tf)$|(?:^|\/)LICENSE$/i;
/** The first four bytes of a compiled program: ELF (elf(5)), then three forms of Mach-O. */
const PROGRAM_MAGIC = [0x7f454c46, 0xcffaedfe, 0xcefaedfe, 0xcafebabe];
const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  Object.entries({
    shell: 'sh bash zsh ksh dash fish shell console terminal command',
    python: 'py pyw python python3 uv',
    // Go, Swift and PHP are listed here because they write comments as JavaScript does.
    javascript: 'js mjs cjs jsx ts mts cts tsx vue svelte astro javascript typescript node bun deno npx go swift php',
    powershell: 'ps1 psm1 powershell pwsh',
  }).flatMap(([language, names]) => words(names).map((name) => [name, language as Language] as const)),
);

/** Whether a file is a program, judged by its name, its first bytes and its executable bit. */
export const isScript: (file: PackFile) => boolean = memoizedFor(({ path, bytes, executable }) => {
  if (hasShebang(bytes) || PROGRAM_NAME.test(path) || BARE_PROGRAM.test(path)) return true;
  return (executable && !DATA_NAME.test(path)) || (bytes.length > 4 && PROGRAM_MAGIC.includes(bytes.readUInt32BE(0)));
});

export function scriptCode(path: string, text: string): Code {
  const interpreter = /^#!\s*\S*\/(?:env\s+(?:-S\s+)?)?(\w+)/.exec(text.slice(0, 200))?.[1] ?? '';
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  return { language: LANGUAGES.get(extension) ?? LANGUAGES.get(interpreter) ?? 'other', text, start: 0 };
}

/** Commands that fetch and run one package. Any further arguments belong to that package. */
export const RUNNERS = 'npx|bunx|uvx|(?:pnpm|yarn) dlx|npm exec|pipx run|uv tool run|(?:docker|podman) (?:run|pull)';
export const INSTALLERS =
  '(?:pip3?|pipx|uv tool|cargo|gem|brew|go|conda|apt|apt-get) install|(?:npm|pnpm|bun) (?:install|add|i)|(?:yarn|uv) add';
const COMMAND = `(?:sudo )?(?:${RUNNERS}|${INSTALLERS}|curl|wget|git clone|uv|pip3?|python3? -m pip|npm|pnpm|yarn|docker|brew|cargo|go) `;
const INLINE_COMMAND = new RegExp(`\`(?=${COMMAND}[^\`\n])([^\`\n]{1,520})\``, 'g');
const COMMAND_LINE = new RegExp(`(?:^[ \t$]{0,20}|&& |[<$]\\()${COMMAND}`, 'm');
const PLAIN_TEXT = new Set(['', 'text', 'txt', 'plain', 'plaintext']);
const INDENTED_BLOCK = /\n(?: {4}|\t)[^\n]*(?:\n(?: {4}|\t)[^\n]*){0,1000}/g;

/** The blocks of code in a document, and the commands in its sentences. */
export function documentCode(document: string): Code[] {
  const pieces: Code[] = [];
  let proseStart = 0;
  const addIndented = (end: number): void => {
    const between = document.slice(proseStart, end);
    if (!between.includes('\n    ') && !between.includes('\t')) return;
    for (const { 0: text, index } of matchesOf(INDENTED_BLOCK, between))
      if (COMMAND_LINE.test(text)) pieces.push({ language: 'shell', text, start: proseStart + index });
  };
  for (const { language: name, content, start, end } of codeBlocks(document)) {
    addIndented(start);
    proseStart = end;
    const text = document.slice(content.start, content.end);
    const language = PLAIN_TEXT.has(name) && COMMAND_LINE.test(text) ? 'shell' : LANGUAGES.get(name);
    if (language) pieces.push({ language, text, start: content.start });
  }
  addIndented(document.length);
  for (const { 1: text = '', index } of matchesOf(INLINE_COMMAND, document))
    pieces.push({ language: 'shell', text, start: index + 1 });
  return pieces;
}

/** How a language writes comments. Its strings matter only because a comment sign inside one must be skipped. */
interface Syntax {
  /** A character that may open a comment or a string. */
  sign: RegExp;
  /** A comment or a docstring. */
  comment: RegExp;
  string: RegExp;
}

const STRING = /"(?:[^"\\\n]|\\.){0,1000}"?|'(?:[^'\\\n]|\\.){0,1000}'?/y;
const OPENS_STATEMENT = String.raw`(?<=(?:^|[^(,\s]\r?\n)\s{0,40}r?...)`;
const WITH_HASH: Syntax = { sign: /["'#]/g, comment: /#(?<!\S#).*/y, string: STRING };
const SYNTAXES: Readonly<Partial<Record<Language, Syntax>>> = {
  python: {
    sign: /["'#]/g,
    comment: new RegExp(String.raw`#.*|("""|''')${OPENS_STATEMENT}[\s\S]*?(?:\1|$)`, 'y'),
    string: new RegExp(String.raw`("""|''')[\s\S]*?(?:\1|$)|${STRING.source}`, 'y'),
  },
  javascript: { sign: /["'/]/g, comment: /\/(?<![^\s;,{)]\/)(?:\/.*|\*[\s\S]*?(?:\*\/|$))/y, string: STRING },
};

/** Replaces the comments in code with spaces, so that offsets stay the same. */
export function withoutComments({ language, text, start }: Code): Code {
  const { sign, comment, string } = SYNTAXES[language] ?? WITH_HASH;
  if (comment === WITH_HASH.comment && !text.includes('#')) return { language, text, start };
  let kept = '';
  // `endOf` makes no match object, and code has a great many strings.
  for (let next = endOf(sign, text, 0); next !== -1; next = endOf(sign, text, next)) {
    const at = next - 1;
    const commentEnd = endOf(comment, text, at);
    if (commentEnd !== -1) kept += text.slice(kept.length, at) + ' '.repeat(commentEnd - at);
    next = Math.max(next, commentEnd === -1 ? endOf(string, text, at) : commentEnd);
  }
  return { language, text: kept + text.slice(kept.length), start };
}

/**
 * Code whose comments are replaced only when `text` is first read. Most code has nothing of interest, and a search of
 * `original` shows that. A replaced comment is at least two spaces long or ends its line, so it cannot complete a cue
 * that has only single spaces.
 */
export class LazilyWithoutComments implements Code {
  readonly language: Language;
  readonly original: string;
  readonly start: number;
  #text: string | undefined;

  constructor({ language, text, start }: Code) {
    this.language = language;
    this.original = text;
    this.start = start;
  }

  get text(): string {
    this.#text ??= withoutComments({ language: this.language, text: this.original, start: this.start }).text;
    return this.#text;
  }
}

/** The text in which to look for a cue before reading `text`. */
export function originalOf(code: Code): string {
  return code.original ?? code.text;
}

/** The text before an offset on the same line, up to 200 characters. */
export function lineBefore(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - 200), offset);
  return before.slice(before.lastIndexOf('\n') + 1);
}

const PRINTS =
  /(?:\b(?:echo|printf|die|fail|warn|info|err|error|log\w*|Write-\w+)\s|\b(?:print|error|warn|warning|info|log|exit|write|\w*Error|\w*Exception|SystemExit)\()/;

/** Given the start of a line, says whether what follows is only printed for the user, as after `echo` or `print(`. */
export function isMessage(before: string): boolean {
  return PRINTS.test(before.split(/\$\(|&&|\|\|?\s|;\s(?=[^"']*$)/).at(-1) ?? '');
}
