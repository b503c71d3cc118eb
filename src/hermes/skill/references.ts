import { matchAt } from '../../core/text.js';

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
/** Each with how far `MAY_BE_RELATIVE` looks back from it. */
const OPENINGS = [
  [Buffer.from(']('), 0],
  [Buffer.from(']:'), 805],
] as const;
/** Past this many openings it is quicker to decode. */
const MOST_LOOKS = 100;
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

/** Few files have a relative link, and a look at the bytes around each opening spares decoding the rest. */
export function mayHoldLinks(bytes: Buffer): boolean {
  let looks = 0;
  for (const [opening, reach] of OPENINGS) {
    for (let at = bytes.indexOf(opening); at !== -1; at = bytes.indexOf(opening, at + 2)) {
      const start = Math.max(0, at - reach);
      if (++looks > MOST_LOOKS || matchAt(MAY_BE_RELATIVE, bytes.toString('latin1', start, at + 10), at - start))
        return true;
    }
  }
  return false;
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
