export interface Reference {
  /** As typed, less any title, query and fragment. */
  target: string;
  offset: number;
  /** A link, or a path into a support folder that the text merely names. */
  kind: 'link' | 'mention';
}

// Each pattern starts with a literal and excludes what the next match would start with, to keep time linear.
const INLINE_LINK =
  /\]\([ \t]{0,8}(?:<([^<>\n]{1,400})>|((?:[^\s()\]]|\([^\s()\]]{0,80}\)){1,400})(?=\)|[ \t]{1,8}["']))/g;
const DEFINITION = /^ {0,3}\[(?!\^)[^\]\n]{1,200}\]:[ \t]{1,8}<?([^\s<>]{1,400})>?(?:[ \t]{1,8}["'(].*)?$/gm;
const MENTION =
  /(?<=^|[\s`"'(]|\$\{HERMES_SKILL_DIR\}\/|[\s`]\.\/)(?:references|templates|assets|scripts)\/[\w./-]{1,200}/g;
const FENCE = /^[ \t>]*(`{3,}(?=[^`\n]*$)|~{3,})(.*)$/gm;
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/#~?]|www\.)|[{}$*|<"']|\.\.\.|…/i;

/** The relative links of a Markdown text, outside code. */
export function linksIn(text: string): Reference[] {
  const links: Reference[] = [];
  for (const pattern of text.includes(']:') ? [INLINE_LINK, DEFINITION] : [INLINE_LINK]) {
    for (const match of text.matchAll(pattern)) {
      const typed = (match[1] ?? match[2] ?? '').replace('${HERMES_SKILL_DIR}/', '');
      if (NOT_RELATIVE.test(typed)) continue;
      links.push({ target: typed.replace(/[?#].*/, ''), offset: match.index + match[0].indexOf(typed), kind: 'link' });
    }
  }
  return links;
}

export function mentionsIn(text: string): Reference[] {
  return Array.from(text.matchAll(MENTION)).flatMap((match) => {
    const target = match[0].replace(/\.+$/, '');
    const isWhole = !/[*{<$[]/.test(text[match.index + match[0].length] ?? '');
    const isLink = text.startsWith('](', match.index - 2);
    return isWhole && !isLink && /\w\.\w+$/.test(target) ? { target, offset: match.index, kind: 'mention' } : [];
  });
}

/** The text with its code blocks, code spans and comments turned to spaces: what is left is prose. */
export function withoutCode(text: string): string {
  const blank = (code: string): string => ' '.repeat(code.length);
  let prose = '';
  let opening: string | undefined;
  for (const { 1: marks = '', 2: info = '', index } of text.matchAll(FENCE)) {
    if (opening !== undefined && !(marks.startsWith(opening) && info.trim() === '')) continue;
    const before = text.slice(prose.length, index);
    prose += opening === undefined ? before : blank(before);
    opening = opening === undefined ? marks : undefined;
  }
  const rest = text.slice(prose.length);
  prose += opening === undefined ? rest : blank(rest);
  return prose.replace(/``(?:[^`\n]|`(?!`)){1,400}``|`[^`\n]+`|<!--[^<>]*-->/g, blank);
}
