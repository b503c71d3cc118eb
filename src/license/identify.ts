import { memoized } from '../core/memoized.js';
import { conjunction, family, idsOf } from './expression.js';
import { type Added, judgeAdded } from './matching/added-words.js';
import type { Found } from './matching/align.js';
import { type Body, readings } from './matching/bodies.js';
import { type Candidate, candidate, likelyIds, similarIds } from './matching/candidates.js';
import { copyrightOf, holderKeys } from './matching/holders.js';
import { sentencesOf } from './matching/sentences.js';
import { plain, typed, type Word, wordsOf } from './matching/words.js';
import { licensesNamed, statedExpression } from './mentions.js';
import { restrictionsIn } from './restrictions.js';
import { isListed } from './spdx-list.js';

/** What a licence file says. */
export interface Identification {
  /** An SPDX expression. Null unless the text holds only listed licences, or notices of them, with no other terms. */
  license: string | null;
  basis: 'text' | 'notice' | 'altered text' | 'unknown text';
  /** The licence that an altered text would be without its changes. */
  resembles: string | null;
  /** Other ids whose terms are the same, word for word. */
  twins: string[];
  copyright: string | null;
  /** The words that were added to the listed text, whether harmless or not, except titles and copyright lines. */
  added: string[];
  removed: string[];
  /** The added words that set a term, or may do so. */
  terms: string[];
  /** The added words that look like a name or a credit, which only a person can confirm. */
  credits: string[];
  /** The line of the first change to the terms, or else of the first of the `credits`. */
  line: number | null;
  /** The licences that the file's rider, which is its list of other people's folders, gives for those folders. */
  riderLicenses: string[];
}

interface Input extends Found {
  text: string;
  declared: readonly string[];
  holders: ReadonlySet<string>;
}

/** Longer than any licence with all its bundled notices. */
const LONGEST_TEXT = 1024 * 1024;
const LONGEST_NOTICE = 600;
const NEAR_ENOUGH = 100;

/**
 * Identifies a text by comparing it word for word with the SPDX list. `expected` is the licence that was declared for
 * it. That licence is tried first, and it decides what the text cannot show, such as "or later". It never makes a
 * different text pass.
 */
export function identifyLicense(text: string, expected?: string): Identification {
  return identify(text, expected, new Set());
}

function identify(text: string, expected: string | undefined, holders: ReadonlySet<string>): Identification {
  const words = wordsOf(text.slice(0, LONGEST_TEXT));
  const declared = idsOf(expected ?? '').filter(isListed);
  const input = { text, words, texts: words.map((word) => word.text), declared, holders };
  return (text.length <= LONGEST_TEXT && bestReading(input)) || unknown(words);
}

/** Tries the likely licences first, then tests for a short notice, and only then searches the whole SPDX list. */
function bestReading(input: Input): Identification | undefined {
  const likely = [...input.declared, ...likelyIds(input.text)];
  // For an altered text, the lists of ids below are often the same, so the result is cached.
  const tryList = memoized((ids) => fromBodies(input, ids.split(' ').filter(Boolean)));
  const against = (ids: string[]): Identification | undefined => tryList([...new Set([...likely, ...ids])].join(' '));
  const quick = against([]);
  if (quick?.license) return quick;
  const notice = quick === undefined && input.words.length <= LONGEST_NOTICE ? fromNotice(input) : undefined;
  if (notice?.license) return notice;
  const { whole, all } = similarIds(input.texts);
  const best = against(against(whole)?.license ? whole : all);
  if (best?.license) return best;
  // An altered text is best explained against the licence that was expected, unless another is much closer.
  const distance = (found: Identification): number =>
    [found.terms, found.removed].join().length - (found === quick ? NEAR_ENOUGH : 0);
  return [quick, best, notice].filter((found) => found !== undefined).sort((a, b) => distance(a) - distance(b))[0];
}

/** Some licence files have this notice in place of the Apache text, beside the full text of another licence. */
const APACHE_NOTICE = 'licensed under the apache license version 2.0 the license';

/** Identifies a text that holds the full terms of one or more of these licences. */
function fromBodies(input: Input, ids: readonly string[]): Identification | undefined {
  let identified: Identification | undefined;
  for (const bodies of readings(ids.map(candidate), input)) {
    const noticed = gapsOf(input, bodies).some((gap) => plain(gap).includes(APACHE_NOTICE));
    const listed = [...new Set([...bodies.map((body) => body.listed), ...(noticed ? [candidate('Apache-2.0')] : [])])];
    const families = new Map(listed.map(({ id }) => [family(id), asDeclared(id, input)]));
    identified = identificationOf(input, conjunction([...families.values()]), listed, bodies);
    if (identified.license !== null) break;
  }
  return identified;
}

/** Identifies a short text that only names its licences. */
function fromNotice(input: Input): Identification | undefined {
  const tagged = statedExpression(input.text);
  const taggedIds = idsOf(tagged ?? '');
  const others = licensesNamed(input.text).filter((id) => !taggedIds.some((named) => family(named) === family(id)));
  const ids = [...taggedIds, ...others];
  if (ids.length === 0 || !ids.every(isListed)) return undefined;
  const expression = conjunction([...(tagged ? [tagged] : []), ...others.map((id) => asDeclared(id, input))]);
  return identificationOf(input, expression, ids.map(candidate), []);
}

function asDeclared(id: string, { declared }: Input): string {
  return declared.find((named) => family(named) === family(id)) ?? id;
}

/** The runs of words before, between and after the licences' own terms. */
function gapsOf({ words }: Input, bodies: readonly Body[]): Word[][] {
  return [0, ...bodies.map((body) => body.end)].map((start, at) => words.slice(start, bodies[at]?.start));
}

/** Builds the result from the licence texts that were found. If `bodies` is empty, the text is only a notice. */
function identificationOf(input: Input, expression: string, listed: Candidate[], bodies: Body[]): Identification {
  const { text, words, holders } = input;
  const sentences = gapsOf(input, bodies).flatMap((gap) => judgeAdded(gap, listed, holders));
  const ofKind = (...kinds: Added['kind'][]): Word[][] =>
    sentences.filter(({ kind }) => kinds.includes(kind)).map((sentence) => sentence.words);
  const changes = bodies.flatMap((body) => body.changes.map((hunk) => ({ ...hunk, body: body.listed.body })));
  const inserted = changes.map(({ start, end }) => words.slice(start, end));
  const places = [changes[0] && (words[changes[0].start] ?? words.at(-1)), ofKind('term')[0]?.[0]];
  const isAltered = places.some(Boolean);
  const first = Math.min(...(isAltered ? places : (ofKind('doubt')[0] ?? [])).map((word) => word?.start ?? Infinity));
  return {
    license: isAltered ? null : expression,
    basis: isAltered ? 'altered text' : bodies.length > 0 ? 'text' : 'notice',
    resembles: isAltered ? expression : null,
    twins: listed.flatMap(({ twins }) => twins),
    copyright: copyrightOf(ofKind('expected', 'credit', 'doubt', 'term'), listed),
    added: shown([...inserted, ...(bodies.length > 0 ? ofKind('term', 'doubt', 'credit') : ofKind('term', 'doubt'))]),
    removed: changes.map(({ from, to, body }) => body.slice(from, to).join(' ')).filter(Boolean),
    terms: shown([...inserted, ...ofKind('term')]),
    credits: shown(ofKind('doubt')),
    line: first === Infinity ? null : text.slice(0, first).split('\n').length,
    riderLicenses: [...new Set(ofKind('credit', 'doubt').flatMap((entry) => licensesNamed(typed(entry))))],
  };
}

// The redactor would not recognise one line of a private key without its BEGIN line, so such runs are hidden here.
const KEY_LIKE = /(?<![\w+/])(?=[\w+/]{0,40}\d)(?=[\w+/]{0,40}[A-Z])[\w+/]{40,}/g;

function shown(runs: readonly (readonly Word[])[]): string[] {
  return [
    ...new Set(
      runs.map((run) =>
        typed(run)
          .replace(/`|\*\*/g, '')
          .replace(KEY_LIKE, '[…]'),
      ),
    ),
  ].filter(Boolean);
}

function unknown(words: readonly Word[]): Identification {
  const none = { twins: [], added: [], removed: [], terms: [], credits: [], line: null, riderLicenses: [] };
  return { license: null, basis: 'unknown text', resembles: null, copyright: copyrightOf(sentencesOf(words)), ...none };
}

const LONGEST_POINTER = 400;

/** Whether a text only refers its reader to a licence file in a parent folder. */
export function onlyPoints(text: string): boolean {
  if (text.length > LONGEST_POINTER || !/\.\.\/|\b(?:root|top|parent|main|repo(?:sitory)?)\b/i.test(text)) return false;
  const sentences = judgeAdded(wordsOf(text), ['MIT', ...licensesNamed(text)].map(candidate), new Set());
  return /licen[cs]e|copying/i.test(text) && sentences.every(({ kind }) => kind === 'expected' || kind === 'credit');
}

export type Identify = typeof identifyLicense;

/**
 * Makes an `identifyLicense` with a cache, since hundreds of folders often have the same text. `named` are the
 * copyright holders in the pack's record. Each is accepted as a name, unless it plainly forbids something: a record
 * must not be able to hide a restriction by calling it a name.
 */
export function cachedIdentifier(named: readonly string[]): Identify {
  const holders = holderKeys(named.filter((name) => restrictionsIn(`by ${name}`).length === 0));
  const seen = new Map<string, Identification>();
  return (text, expected) => {
    const key = `${expected}\n${text}`;
    return seen.get(key) ?? (seen.set(key, identify(text, expected, holders)).get(key) as Identification);
  };
}
