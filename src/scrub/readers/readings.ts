import { CATALOGUE, type Code } from '../../core/finding.js';
import type { Prefilter } from '../prefilter.js';
import { ESCAPES } from './escapes.js';
import type { Decoder } from './stretches.js';
import { wrappedLines } from './wrapped-lines.js';

/** One way to read a text, and the rules that are run on what it gives. */
export interface Reading {
  decoders: readonly Decoder[];
  rules: Prefilter;
  /** Whether a match counts when it is seen only in this way. */
  counts(code: Code): boolean;
  /** The reading may be a wrong guess, so it never overrules the source, and is not searched for encoded data. */
  isGuess: boolean;
  /** The ways to read what it gives. */
  next: readonly Reading[];
}

/** JSON in a URL in JSON in a page is four. Each level costs another look at the stretch. */
const DEEPEST_ESCAPES = 6;
/** Any two lines of ids or data look random when joined, so only a value with a form of its own counts. */
const KNOWN_BY_FORM: readonly Code[] = [
  'secret/token',
  'secret/jwt',
  'secret/webhook-url',
  'secret/url-password',
  'secret/known-credential',
];

/** The ways to read any text, besides as it stands. */
export function readingsFor(rules: Prefilter): readonly Reading[] {
  const counts = (code: Code): boolean => KNOWN_BY_FORM.includes(code);
  const guesses: Reading[] = [{ decoders: [wrappedLines], rules, counts, isGuess: true, next: [] }];
  // An invisible character that is written as an escape is there for all to see.
  const escapes = { decoders: ESCAPES, rules, counts: (code: Code) => !CATALOGUE[code].invisible, isGuess: false };
  let readings = guesses;
  for (let depth = 0; depth < DEEPEST_ESCAPES; depth++) readings = [{ ...escapes, next: readings }, ...guesses];
  return readings;
}
