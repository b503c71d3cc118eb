import { CATALOGUE } from '../core/finding.js';
import { matchAt } from '../core/text.js';
import { randomness } from './randomness.js';
import { isRepeat, type Span, wordsOf } from './rule.js';

/** A value that is too short to be a sentence, and lacks the characters that a command or a URL needs. */
const SHORT_VALUE = /^[\w!#$%&*+=?@^~-]{1,24}$/;
const MOST_WORDS = 2;
const RUN = /[A-Za-z\d]{6,}/g;
/** The rest of a host name or file name, up to its ending. */
const REST_OF_NAME = /[\w.-]{0,250}\.[a-z]{2,24}(?![\w-])/y;
const IN_URL = /:\/\/\S*$/;
const LONGEST_URL = 300;

/**
 * Returns the parts of a match that stay masked when a reviewer reads the text. A reviewer must see everything that the
 * text tells an agent, and an author could disguise instructions as a password and declare it harmless. So only a short
 * password, or the random parts of a longer secret, stay masked. An identity is shown in full.
 */
export function narrowed(text: string, span: Span): Span[] {
  const value = text.slice(span.start, span.end);
  if (CATALOGUE[span.code].leak !== 'secret' || isEncodedText(value)) return [];
  // A copy matches only because it equals a secret found elsewhere. At this place in the text it may be an ordinary
  // word, so only its random parts stay masked, even if it is short.
  const isCopy = span.code === 'secret/known-credential' || isRepeat(span);
  const parts = !isCopy && isShortPassword(value) ? [span] : randomParts(value, span);
  // The reviewer must also see the hosts and files that the text names. So a part is shown if it runs on into such a
  // name, or if it is a copy inside a URL, where it may be a piece of the host or the path.
  return parts.filter(({ start, end }) => {
    if (matchAt(REST_OF_NAME, text, end)) return false;
    return !(isCopy && IN_URL.test(text.slice(Math.max(0, start - LONGEST_URL), start)));
  });
}

function isShortPassword(value: string): boolean {
  return SHORT_VALUE.test(value) && wordsOf(value).filter(({ length }) => length > 2).length <= MOST_WORDS;
}

/** The runs of letters and digits that look random. `randomness` is negative for words and dummies. */
function randomParts(value: string, span: Span): Span[] {
  return [...value.matchAll(RUN)]
    .filter(([run]) => randomness(run) >= 0)
    .map(({ 0: run, index }) => ({ ...span, start: span.start + index, end: span.start + index + run.length }));
}

/** Whether the value is base64 or hex of readable text. That looks random, but a shell or an agent can decode it. */
function isEncodedText(value: string): boolean {
  return (['base64', 'hex'] as const).some((encoding) =>
    /^(?=.*(?:\s|:\/\/))[\s!-~]{12,}$/s.test(Buffer.from(value, encoding).toString('latin1')),
  );
}
