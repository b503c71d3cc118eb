import { matchAt } from '../../core/text.js';

export interface Reference {
  /** The link's target as it is written, without any title, query or fragment. */
  target: string;
  offset: number;
}

// Each pattern starts with a literal, which is quick to search for, and is bounded, which keeps time linear.
const INLINE_LINK =
  /\]\((?!https?:|#)[ \t]{0,8}(?:<([^<>\n]{1,400})>|((?:[^\s()\]]|\([^\s()\]]{0,80}\)){1,400})(?=\)|[ \t]{1,8}["']))/y;
const DEFINITION =
  /\]:[ \t](?<=^ {0,3}\[(?!\^)[^\]\n]{1,200}\]:.)[ \t]{0,8}<?([^\s<>]{1,400})>?(?:[ \t]{1,8}["'(].*)?$/my;
const MAY_BE_RELATIVE = /\](?:\(|:[ \t](?<=^ {0,3}\[[^\]\n]{1,800}\]:.))(?!https?:|mailto:|[#/])/my;
/**
 * The two ways in which a link's target starts, each with the number of bytes before it that `MAY_BE_RELATIVE` needs.
 */
const OPENINGS = [
  [Buffer.from(']('), 0],
  [Buffer.from(']:'), 805],
] as const;
/** If a file has more openings than this, decoding it whole is quicker than testing each. */
const MOST_OPENINGS_TESTED = 100;
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/#~?]|www\.)|[{}$*|<"']|\.\.\.|…/i;

/** The relative links of a Markdown text, including any that are inside code. */
export function linksIn(text: string): Reference[] {
  const links: Reference[] = [];
  for (const [opening, pattern] of [
    ['](', INLINE_LINK],
    [']:', DEFINITION],
  ] as const) {
    for (const match of matchesAt(text, opening, pattern)) {
      const written = (match[1] ?? match[2] ?? '').replace('${HERMES_SKILL_DIR}/', '');
      if (NOT_RELATIVE.test(written)) continue;
      links.push({ target: written.replace(/[?#].*/, ''), offset: match.index + match[0].indexOf(written) });
    }
  }
  return links;
}

/** A quick test on the raw bytes. Few files have a relative link, so most need not be decoded. */
export function mayHoldLinks(bytes: Buffer): boolean {
  let tested = 0;
  for (const [opening, lookBack] of OPENINGS) {
    for (let at = bytes.indexOf(opening); at !== -1; at = bytes.indexOf(opening, at + 2)) {
      const start = Math.max(0, at - lookBack);
      if (
        ++tested > MOST_OPENINGS_TESTED ||
        matchAt(MAY_BE_RELATIVE, bytes.toString('latin1', start, at + 10), at - start)
      )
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
