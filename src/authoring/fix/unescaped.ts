import { ESCAPES } from '../../scrub/readers/escapes.js';
import { forEachStretch } from '../../scrub/readers/stretches.js';
import { asBytes } from '../../scrub/rule.js';

/** `forEachStretch` handles a text up to this length in one piece. A longer text is not decoded. */
const LONGEST = 4096;
const MOST_LAYERS = 3;

/** Decodes the escapes in a short text, including nested ones. The result has one character for each byte. */
export function unescaped(asWritten: string): string {
  let plain = asBytes(asWritten);
  for (let layer = 0; layer < MOST_LAYERS && plain.length <= LONGEST; layer++)
    forEachStretch(plain, ESCAPES, (stretch) => {
      plain = stretch.text;
      return false;
    });
  return plain;
}
