import { conjunction, family, idsOf } from './expression.js';
import { type Identification, identificationOf, unknown } from './identification.js';
import type { Compared } from './matching/bodies.js';
import { type Body, readings } from './matching/bodies.js';
import { type Candidate, candidate, likelyIds, similarIds } from './matching/candidates.js';
import { classifyExtraText, type ExtraSentence, type Place } from './matching/extra-text.js';
import { copyrightLines, nameWords } from './matching/holders.js';
import { restatesAny } from './matching/restatements.js';
import { opensCopyright } from './matching/sentences.js';
import { isTerm } from './matching/vocabulary.js';
import { plain, type Word, wordsOf } from './matching/words.js';
import { licensesNamed, statedExpression } from './mentions.js';
import { restrictionsIn } from './restrictions.js';
import { isListed } from './spdx-list.js';

export type { Identification };

interface Input extends Compared {
  text: string;
  holders: readonly string[];
  /** What each list of ids gave. An altered text is tried against several lists, which are often the same. */
  tried: Map<string, Identification | undefined>;
}

/** Longer than any licence with all its bundled notices. */
const LONGEST_TEXT = 1024 * 1024;
const LONGEST_NOTICE = 600;

/**
 * Identifies a text against the SPDX list. `expected` is a declared expression: it is tried first and settles
 * what no text can, such as "or later", but it never makes a different text pass.
 */
export function identifyLicense(text: string, expected?: string): Identification {
  return identify(text, expected, []);
}

function identify(text: string, expected: string | undefined, holders: readonly string[]): Identification {
  const input = inputOf(text.slice(0, LONGEST_TEXT), holders);
  if (text.length > LONGEST_TEXT) return unknown(input);
  const declared = idsOf(expected ?? '').filter(isListed);
  const likely = [...new Set([...declared, ...likelyIds(text)])];
  const quick = fromBodies(input, likely, declared);
  if (quick?.license) return quick;
  const notice = quick === undefined && input.words.length <= LONGEST_NOTICE ? fromNotice(input, declared) : undefined;
  if (notice?.license) return notice;
  return nearer(quick, fromWholeList(input, likely, declared)) ?? notice ?? unknown(input);
}

const NEAR_ENOUGH = 100;

/** An altered text is best explained against the licence that was expected, unless another is much closer. */
function nearer(expected: Identification | undefined, best: Identification | undefined): Identification | undefined {
  if (expected === undefined || best === undefined || best.license !== null) return best;
  const distance = ({ terms, removed }: Identification): number => terms.join().length + removed.join().length;
  return distance(expected) <= distance(best) + NEAR_ENOUGH ? expected : best;
}

function fromWholeList(
  input: Input,
  likely: readonly string[],
  declared: readonly string[],
): Identification | undefined {
  const { whole, partial } = similarIds(input.texts);
  const intact = fromBodies(input, [...new Set([...likely, ...whole])], declared);
  return intact?.license ? intact : fromBodies(input, [...new Set([...likely, ...whole, ...partial])], declared);
}

function inputOf(text: string, holders: readonly string[]): Input {
  const words = wordsOf(text);
  let holderWords: Set<string> | undefined;
  return {
    text,
    holders,
    tried: new Map(),
    words,
    texts: words.map((word) => word.text),
    get holderWords(): ReadonlySet<string> {
      holderWords ??= new Set(
        nameWords(
          copyrightLines(words)
            .flat()
            .filter((word) => !isTerm(word, true)),
        ),
      );
      return holderWords;
    },
  };
}

function fromBodies(input: Input, ids: readonly string[], declared: readonly string[]): Identification | undefined {
  if (input.tried.has(ids.join())) return input.tried.get(ids.join());
  let identified: Identification | undefined;
  for (const bodies of readings(ids.map(candidate), input)) {
    identified = fromReading(input, bodies, declared);
    if (identified.license !== null) break;
  }
  input.tried.set(ids.join(), identified);
  return identified;
}

/** Projects put this in place of the Apache text, beside the full text of another licence. */
const APACHE_NOTICE = 'licensed under the apache license version 2.0 the license';

function fromReading(input: Input, bodies: readonly Body[], declared: readonly string[]): Identification {
  const gaps = [0, ...bodies.map((body) => body.end)].map((start, at) => input.words.slice(start, bodies[at]?.start));
  const noticed = gaps.some((gap) => plain(gap).includes(APACHE_NOTICE)) ? [candidate('Apache-2.0')] : [];
  const listed = [...new Set([...bodies.map((body) => body.listed), ...noticed])];
  const extras = [...extrasOf(gaps, listed, input), ...bodies.flatMap((body) => adjoiningWords(body, input.words))];
  const expression = conjunction([...new Map(listed.map(({ id }) => [family(id), asDeclared(id, declared)])).values()]);
  return identificationOf(input, { expression, basis: 'text', listed, extras, bodies });
}

function fromNotice(input: Input, declared: readonly string[]): Identification | undefined {
  const stated = statedExpression(input.text);
  const statedIds = idsOf(stated ?? '');
  const others = licensesNamed(input.text).filter((id) => !statedIds.some((named) => family(named) === family(id)));
  const ids = [...statedIds, ...others];
  if (ids.length === 0 || !ids.every(isListed)) return undefined;
  const listed = ids.map(candidate);
  const expression = conjunction([...(stated ? [stated] : []), ...others.map((id) => asDeclared(id, declared))]);
  const notice = identificationOf(input, {
    expression,
    basis: 'notice',
    listed,
    extras: extrasOf([input.words], listed, input),
    bodies: [],
  });
  return notice.license === null ? notice : { ...notice, added: notice.credits };
}

function asDeclared(id: string, declared: readonly string[]): string {
  return declared.find((named) => family(named) === family(id)) ?? id;
}

function extrasOf(
  gaps: readonly (readonly Word[])[],
  listed: readonly Candidate[],
  { holders }: Input,
): ExtraSentence[] {
  const ids = listed.map(({ id }) => id);
  const ownWords = new Set(
    listed.flatMap(({ name }) => name).filter((word) => !/^(?:no|non|not|only|use|for)$/.test(word)),
  );
  const around = {
    passages: listed.flatMap(({ passages, name }) => [...passages, name.join(' ')]),
    ownWords,
    holders,
    restates: (open: readonly Word[], sentence: readonly Word[]) => restatesAny(ids, open, sentence),
  };
  const placeOf = (at: number): Place =>
    gaps.length === 1 ? 'notice' : at === 0 ? 'opening' : at === gaps.length - 1 ? 'closing' : 'between';
  return gaps.flatMap((words, at) => classifyExtraText(words, around, placeOf(at)));
}

/** A word that runs straight into the first sentence of the terms, or on from the last, changes that sentence. */
function adjoiningWords({ start, end }: Body, words: readonly Word[]): ExtraSentence[] {
  const after = words[end];
  const before = words[start - 1];
  const joined = [
    after !== undefined && !after.soft && /^[ ,]*$/.test(after.gap) && !opensCopyright(words, end) && after,
    before !== undefined && !before.soft && words[start]?.gap === ' ' && /[\n.]/.test(before.gap) && before,
  ];
  return joined.flatMap((word) => (word ? [{ words: [word], kind: 'term' as const }] : []));
}

const LONGEST_POINTER = 400;

/** Whether a text does no more than send its reader to a licence file above it. */
export function onlyPoints(text: string): boolean {
  if (text.length > LONGEST_POINTER || !/\.\.\/|\b(?:root|top|parent|main|repo(?:sitory)?)\b/i.test(text)) return false;
  const input = inputOf(text, []);
  const extras = extrasOf([input.words], licensesNamed(text).map(candidate), input);
  return /licen[cs]e|copying/i.test(text) && extras.every(({ kind }) => kind !== 'term' && kind !== 'credit');
}

export type Identify = typeof identifyLicense;

/**
 * Hundreds of folders often carry one and the same text. `named` are the holders on the pack's record: each is a name
 * whatever its words, short of a plain restriction, which a record must not be able to hide.
 */
export function cachedIdentifier(named: readonly string[]): Identify {
  const holders = named.filter((name) => restrictionsIn(`by ${name}`).length === 0);
  const seen = new Map<string, Identification>();
  return (text, expected) => {
    const key = `${expected}\n${text}`;
    const identified = seen.get(key) ?? identify(text, expected, holders);
    seen.set(key, identified);
    return identified;
  };
}
