import { mixesCharacterKinds } from '../long-runs.js';
import { randomness } from '../randomness.js';
import { endOf } from '../rule.js';
import type { Decoder } from './stretches.js';

/** No token is shorter. */
const SHORTEST_TOKEN = 16;
/** This much on each side of a break shows whether a token crosses it. */
const SAMPLE = 48;
/**
 * A break with half of the shortest token on one side. A shell ends the line with a backslash, mail with an equals sign,
 * and a notebook starts a new string. The next line may be indented, and marked as a quotation or a comment. One pattern
 * looks at every line, which is quicker than a loop.
 */
const BREAK =
  /\n(?<=[\w+/.-]((?:[\\=]| {0,2})\r?)\n)(?:",\r?\n {0,40}")?(?:(?<=[\w+/.-]{8}\1\n(?:",\r?\n {0,40}")?)|(?=[ \t>#/]{0,46}[\w+/.-]{8}))[ \t]{0,40}(?:(?:>|#|\/\/) ){0,3}(?=[\w+/.-])/g;
/** A key, an item of a list or a call starts a line of its own. */
const OWN_LINE = /[\w.-]{1,64}(?::\s|: ?["']|\(|=[^=\s]| =)|[-+/.]+\s|--[a-z-]|\d{1,3}\.\s/y;
const WORDS = /^(?:[A-Z]?[a-z]+|[A-Z]+|[_./-])+$/;

const IN_TOKEN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/.-]/.test(String.fromCharCode(code))));

function isRestOfToken(before: string, after: string): boolean {
  const joined = before + after;
  if (!mixesCharacterKinds(joined, 0, joined.length)) return false;
  return after.length <= 3 || !WORDS.test(after.slice(0, 12)) || randomness(after) > 0;
}

/** How many token characters stand in a row from here, in this direction. */
function pieceLength(text: string, from: number, step: 1 | -1): number {
  let length = 0;
  while (length < SAMPLE && IN_TOKEN[text.charCodeAt(from + step * length)] === 1) length++;
  return length;
}

/** Takes out a line break that cuts a token in two, as a terminal, a mail program or a shell's backslash does. */
export const wrappedLines: Decoder = (text, from) => {
  BREAK.lastIndex = from;
  for (let found = BREAK.exec(text); found; found = BREAK.exec(text)) {
    const [start, end] = [found.index - (found[1] as string).length, BREAK.lastIndex];
    const before = text.slice(start - pieceLength(text, start - 1, -1), start);
    const after = text.slice(end, end + pieceLength(text, end, 1));
    if (start < from || before.length + after.length < SHORTEST_TOKEN) continue;
    if (isRestOfToken(before, after) && endOf(OWN_LINE, text, end) === -1) return { start, end, text: '' };
  }
  return undefined;
};
