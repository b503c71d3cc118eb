import { CATALOGUE, type Code } from '../../core/finding.js';
import type { LocalKnowledge } from '../context.js';
import type { Prefilter } from '../prefilter.js';
import { ESCAPES, quotedPrintable } from './escapes.js';
import { otherEncodings, wordsToSpell } from './legacy-encodings.js';
import type { Decoder } from './stretches.js';
import { typesetting } from './typesetting.js';
import { wrappedLines } from './wrapped-lines.js';

/** One way to read a text, and the rules that are run on what it gives. */
export interface Reading {
  rules: Prefilter;
  /** Whether a match counts when it is seen only in this way. */
  counts(code: Code): boolean;
  /** The reading may be a wrong guess, so it never overrules the source, and is not searched for encoded data. */
  isGuess: boolean;
  /** It lies past the last level that is read, so whatever it would decode holds the release. */
  isTooDeep?: boolean;
  /** The ways to read what it gives. */
  next: Readings;
  decoders: readonly Decoder[];
}

/** The ways in which these bytes may be read. */
export type Readings = (bytes: Buffer) => readonly Reading[];

/** No decoder finds anything in such a text. Most names and messages are one, and a run scans thousands. */
export const PLAIN_LINE: RegExp = /^[\w ./,:;()'"`-]*$/;

/** JSON in a URL in JSON in a page is four. Each level costs another look at the stretch. */
const DEEPEST_ESCAPES = 12;
/** Any two lines of ids or data look random when joined, so only a value with a form of its own counts. */
const KNOWN_BY_FORM: readonly Code[] = [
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

/** Only private terms and names are written in more than ASCII, so only their rules are run on these. */
function wordReadings({ rules, local }: Words): Readings {
  const { terms, projects, identities } = local;
  const encodingsOf = otherEncodings(wordsToSpell(local));
  const typesettingOf = typesetting([...terms, ...projects, ...identities]);
  const guess = (decoders: readonly Decoder[], next: Readings): Reading => ({
    decoders,
    rules,
    counts: () => true,
    isGuess: true,
    next,
  });
  const typeset: Readings = (bytes) => [guess(typesettingOf(bytes), NONE)];
  const escaped: Readings = (bytes) => typeset(bytes).concat(guess(ESCAPES, typeset));
  return (bytes) => typeset(bytes).concat(encodingsOf(bytes).map((encoding) => guess([encoding], escaped)));
}

/** The ways to read any text, besides as it stands. */
export function readingsFor(rules: Prefilter, words: Words | undefined): Readings {
  const isKnownByForm = (code: Code): boolean => KNOWN_BY_FORM.includes(code);
  const wrapped = { decoders: [wrappedLines], rules, counts: isKnownByForm, isGuess: true, next: NONE };
  const ofWords = words ? wordReadings(words) : NONE;
  // An invisible character that is written as an escape is there for all to see.
  const counts = (code: Code): boolean => !CATALOGUE[code].invisible;
  const within = (depth: number): Readings => {
    const next = depth > 0 ? within(depth - 1) : NONE;
    const fixed: Reading[] = [
      { decoders: ESCAPES, rules, counts, isGuess: false, isTooDeep: depth === 0, next },
      wrapped,
    ];
    return (bytes) => fixed.concat(ofWords(bytes));
  };
  const ofAnyText = within(DEEPEST_ESCAPES);
  const mail = { decoders: [quotedPrintable], rules, counts, isGuess: false, next: ofAnyText };
  return (bytes) => (bytes.includes(MAIL_HEADER) ? [...ofAnyText(bytes), mail] : ofAnyText(bytes));
}
