export interface Reference {
  /** As typed, less any title, query and fragment. */
  target: string;
  offset: number;
}

// Each pattern starts with a literal, which is quick to search for, and is bounded, which keeps time linear.
const INLINE_LINK =
  /\]\((?!https?:|#)[ \t]{0,8}(?:<([^<>\n]{1,400})>|((?:[^\s()\]]|\([^\s()\]]{0,80}\)){1,400})(?=\)|[ \t]{1,8}["']))/y;
const DEFINITION =
  /\]:[ \t](?<=^ {0,3}\[(?!\^)[^\]\n]{1,200}\]:.)[ \t]{0,8}<?([^\s<>]{1,400})>?(?:[ \t]{1,8}["'(].*)?$/my;
const MAY_BE_RELATIVE = /\](?:\(|:[ \t](?<=^ {0,3}\[[^\]\n]{1,800}\]:.))(?!https?:|mailto:|[#/])/my;
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/#~?]|www\.)|[{}$*|<"']|\.\.\.|…/i;

/** The relative links of a Markdown text, outside code. */
export function linksIn(text: string): Reference[] {
  const links: Reference[] = [];
  for (const [opening, pattern] of [
    ['](', INLINE_LINK],
    [']:', DEFINITION],
  ] as const) {
    for (const match of matchesAt(text, opening, pattern)) {
      const typed = (match[1] ?? match[2] ?? '').replace('${HERMES_SKILL_DIR}/', '');
      if (NOT_RELATIVE.test(typed)) continue;
      links.push({ target: typed.replace(/[?#].*/, ''), offset: match.index + match[0].indexOf(typed) });
    }
  }
  return links;
}

/** Few files have a relative link, and looking at the bytes spares decoding the rest. */
export function mayHoldLinks(bytes: Buffer): boolean {
  const text = bytes.toString('latin1');
  return ['](', ']:'].some((opening) => !matchesAt(text, opening, MAY_BE_RELATIVE).next().done);
}

/** `indexOf` finds a rare opening several times faster than a pattern's own search does. */
function* matchesAt(text: string, opening: string, sticky: RegExp): Generator<RegExpExecArray> {
  for (let at = text.indexOf(opening); at !== -1; ) {
    sticky.lastIndex = at;
    const match = sticky.exec(text);
    at = text.indexOf(opening, match ? sticky.lastIndex : at + 1);
    if (match) yield match;
  }
}
