import { CATALOGUE, type Code } from '../../core/finding.js';
import type { LocalKnowledge } from '../context.js';
import { narrowLines } from '../long-runs.js';
import type { Prefilter } from '../prefilter.js';
import { ESCAPES, quotedPrintable } from './escapes.js';
import { otherEncodings, wordsForLegacyEncodings } from './legacy-encodings.js';
import type { Decoder } from './stretches.js';
import { typesetting } from './typesetting.js';
import { hasLinesToJoin, wrappedLines } from './wrapped-lines.js';

/**
 * One way to decode a text, such as undoing its escapes or joining its wrapped lines, and the rules that are run on the
 * result.
 */
export interface Reading {
  rules: Prefilter;
  /** Whether a match with this code counts when only this reading finds it. */
  counts(code: Code): boolean;
  /**
   * The reading may be wrong. It therefore never overrules a match in the source, and is not searched for encoded data.
   */
  isGuess: boolean;
  /** The reading is past the limit on nesting, so anything that it would decode is reported as not scanned. */
  isTooDeep?: boolean;
  /** The readings to apply to the result of this one. */
  next: Readings;
  decoders: readonly Decoder[];
}

/** Gives the readings to apply to these bytes. `text` has one character for each of them. */
export type Readings = (bytes: Buffer, text: string) => readonly Reading[];

/**
 * No decoder can change a text like this. Testing for it saves time on the thousands of names and messages in a run.
 */
export const PLAIN_LINE: RegExp = /^[\w ./,:;()'"`-]*$/;

/**
 * The most levels of escapes. JSON in a URL in JSON in a page has four, and each level costs another scan of the
 * stretch.
 */
const DEEPEST_ESCAPES = 12;
/**
 * Any two lines of ids or data look random when joined, so across a line break only values with a fixed format count.
 */
const FIXED_FORMAT_CODES: readonly Code[] = [
  'secret/token',
  'secret/jwt',
  'secret/webhook-url',
  'secret/url-password',
  'secret/known-credential',
  'secret/repeated',
  'identity/private-link',
];

const MAIL_HEADER = 'Encoding: quoted-printable';

interface Words {
  rules: Prefilter;
  local: LocalKnowledge;
}

const NONE: Readings = () => [];

/**
 * The readings that undo typesetting and legacy encodings. Only private terms and names can contain non-ASCII letters,
 * so only their rules are run on these.
 */
function wordReadings({ rules, local }: Words): Readings {
  const { terms, projects, identities } = local;
  const encodingsOf = otherEncodings(wordsForLegacyEncodings(local));
  const typesettingOf = typesetting([...terms, ...projects, ...identities]);
  const guess = (decoders: readonly Decoder[], next: Readings): Reading => ({
    decoders,
    rules,
    counts: () => true,
    isGuess: true,
    next,
  });
  const typeset: Readings = (bytes) => [guess(typesettingOf(bytes), NONE)];
  const escaped: Readings = (bytes, text) => typeset(bytes, text).concat(guess(ESCAPES, typeset));
  return (bytes, text) => typeset(bytes, text).concat(encodingsOf(bytes).map((encoding) => guess([encoding], escaped)));
}

/**
 * All the ways in which a text is decoded and scanned again, so that an escape, a line break or an accent cannot hide a
 * value. `words` holds the rules for private terms and names, if there are any.
 */
export function readingsFor(rules: Prefilter, words: Words | undefined): Readings {
  const hasFixedFormat = (code: Code): boolean => FIXED_FORMAT_CODES.includes(code);
  const wrapped = { decoders: [wrappedLines], rules, counts: hasFixedFormat, isGuess: true, next: NONE };
  const ofWords = words ? wordReadings(words) : NONE;
  // An invisible character that is written as an escape is visible to readers, so it is not reported.
  const counts = (code: Code): boolean => !CATALOGUE[code].invisible;
  const within = (depth: number): Readings => {
    const next = depth > 0 ? within(depth - 1) : NONE;
    const fixed: Reading[] = [
      { decoders: ESCAPES, rules, counts, isGuess: false, isTooDeep: depth === 0, next },
      wrapped,
    ];
    return (bytes, text) => fixed.concat(ofWords(bytes, text));
  };
  const ofAnyText = within(DEEPEST_ESCAPES);
  const mail = { decoders: [quotedPrintable], rules, counts, isGuess: false, next: ofAnyText };
  const narrow = { decoders: [narrowLines], rules, counts: () => true, isGuess: false, next: NONE };
  return (bytes, text) => {
    const all = ofAnyText(bytes, text).concat(bytes.includes(MAIL_HEADER) ? [mail] : []);
    return hasLinesToJoin(text) ? all.concat(narrow) : all.filter((reading) => reading !== wrapped);
  };
}
