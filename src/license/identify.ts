import { conjunction, family, idsOf } from './expression.js';
import { copyrightLines, nameWords, shownLine } from './holders.js';
import { type Aside, isTerm, judgeAsides } from './matching/asides.js';
import { type Body, readings } from './matching/bodies.js';
import { type Candidate, candidate, likelyIds, similarIds } from './matching/candidates.js';
import type { Compared } from './matching/changes.js';
import { restatesAny } from './matching/restatements.js';
import { opensCopyright } from './matching/sentences.js';
import { typed, type Word, wordsOf } from './matching/words.js';
import { licensesNamed, statedExpression } from './mentions.js';
import { isListed } from './spdx-list.js';

/** What a licence file says. */
export interface Identification {
  /** An SPDX expression; null unless the text holds the terms of listed licences, or a notice of them, and no other. */
  license: string | null;
  basis: 'text' | 'notice' | 'altered text' | 'unknown text';
  /** What an altered text would be without its changes. */
  resembles: string | null;
  /** Other ids whose terms are the same, word for word. */
  twins: string[];
  copyright: string | null;
  /** Words that the listed text lacks, harmless or not, less titles and copyright lines. */
  added: string[];
  removed: string[];
  /** Those of the added words that are, or may be, terms. */
  terms: string[];
  /** The line of the first change to the terms. */
  line: number | null;
  /** The licences that a rider gives for other paths. */
  riderLicenses: string[];
}

interface Input extends Compared {
  text: string;
}

/** Longer than any licence with all its bundled notices. */
const LONGEST_TEXT = 1024 * 1024;
const LONGEST_NOTICE = 600;

/**
 * Identifies a text against the SPDX list. `expected` is a declared expression: it is tried first and settles
 * what no text can, such as "or later", but it never makes a different text pass.
 */
export function identifyLicense(text: string, expected?: string): Identification {
  const input = inputOf(text.slice(0, LONGEST_TEXT));
  if (text.length > LONGEST_TEXT) return unknown(input);
  const declared = idsOf(expected ?? '').filter(isListed);
  const likely = [...new Set([...declared, ...likelyIds(text)])];
  const quick = fromBodies(input, likely, declared);
  if (quick?.license) return quick;
  const notice = quick === undefined && input.words.length <= LONGEST_NOTICE ? fromNotice(input, declared) : undefined;
  if (notice?.license) return notice;
  return fromWholeList(input, likely, declared) ?? notice ?? unknown(input);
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

function inputOf(text: string): Input {
  const words = wordsOf(text);
  let holderWords: Set<string> | undefined;
  return {
    text,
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
  let identified: Identification | undefined;
  for (const bodies of readings(ids.map(candidate), input)) {
    identified = fromReading(input, bodies, declared);
    if (identified.license !== null) break;
  }
  return identified;
}

function fromReading(input: Input, bodies: readonly Body[], declared: readonly string[]): Identification {
  const listed = [...new Set(bodies.map((body) => body.listed))];
  const gaps = [0, ...bodies.map((body) => body.end)].map((start, at) => input.words.slice(start, bodies[at]?.start));
  const asides = [...asidesOf(gaps, listed), ...bodies.flatMap((body) => runOns(body, input.words))];
  const expression = conjunction(listed.map(({ id }) => asDeclared(id, declared)));
  return conclusion(input, { expression, basis: 'text', listed, asides, bodies });
}

function fromNotice(input: Input, declared: readonly string[]): Identification | undefined {
  const stated = statedExpression(input.text);
  const statedIds = idsOf(stated ?? '');
  const others = licensesNamed(input.text).filter((id) => !statedIds.some((named) => family(named) === family(id)));
  const ids = [...statedIds, ...others];
  if (ids.length === 0 || !ids.every(isListed)) return undefined;
  const listed = ids.map(candidate);
  const expression = conjunction([...(stated ? [stated] : []), ...others.map((id) => asDeclared(id, declared))]);
  const notice = conclusion(input, {
    expression,
    basis: 'notice',
    listed,
    asides: asidesOf([input.words], listed),
    bodies: [],
  });
  return notice.license === null ? notice : { ...notice, added: [] };
}

function asDeclared(id: string, declared: readonly string[]): string {
  return declared.find((named) => family(named) === family(id)) ?? id;
}

function asidesOf(gaps: readonly (readonly Word[])[], listed: readonly Candidate[]): Aside[] {
  const ids = listed.map(({ id }) => id);
  const ownWords = new Set(
    listed.flatMap(({ name }) => name).filter((word) => !/^(?:no|non|not|only|use|for)$/.test(word)),
  );
  const around = {
    passages: listed.flatMap(({ passages, name }) => [...passages, name.join(' ')]),
    ownWords,
    restates: (sentence: readonly Word[]) =>
      restatesAny(ids, ownWords, sentence, (word) => !isTerm(word, false) && sentence.length > 3),
  };
  return gaps.flatMap((words, at) => judgeAsides(words, around, at === 0));
}

/** A word that runs straight into the first sentence of the terms, or on from the last, changes that sentence. */
function runOns({ start, end }: Body, words: readonly Word[]): Aside[] {
  const after = words[end];
  const before = words[start - 1];
  const joined = [
    after !== undefined && !after.soft && /^[ ,]*$/.test(after.gap) && !opensCopyright(words, end) && after,
    before !== undefined && !before.soft && words[start]?.gap === ' ' && /[\n.]/.test(before.gap) && before,
  ];
  return joined.flatMap((word) => (word ? [{ words: [word], kind: 'term' as const }] : []));
}

interface Reading {
  expression: string;
  basis: 'text' | 'notice';
  listed: readonly Candidate[];
  asides: readonly Aside[];
  bodies: readonly Body[];
}

function conclusion({ text, words }: Input, { expression, basis, listed, asides, bodies }: Reading): Identification {
  const changes = bodies.flatMap((body) => body.changes.map((hunk) => ({ ...hunk, body: body.listed.body })));
  const inserted = changes.map(({ start, end }) => words.slice(start, end));
  const ofKind = (...kinds: Aside['kind'][]): Word[][] =>
    asides.filter(({ kind }) => kinds.includes(kind)).map((aside) => aside.words);
  const places = [...changes.map(({ start }) => words[start] ?? words.at(-1)), ...ofKind('term').map(([word]) => word)];
  const first = places.reduce((least, word) => Math.min(least, word?.start ?? 0), Infinity);
  const isAltered = places.length > 0;
  return {
    license: isAltered ? null : expression,
    basis: isAltered ? 'altered text' : basis,
    resembles: isAltered ? expression : null,
    twins: listed.flatMap(({ twins }) => twins),
    copyright: holdersOf(
      asides.map((aside) => aside.words),
      listed,
    ),
    added: shown([...inserted, ...ofKind('term', 'remark', 'entry')]),
    removed: changes.map(({ from, to, body }) => body.slice(from, to).join(' ')).filter(Boolean),
    terms: shown([...inserted, ...ofKind('term')]),
    line: isAltered ? text.slice(0, first).split('\n').length : null,
    riderLicenses: [...new Set(ofKind('entry').flatMap((entry) => licensesNamed(typed(entry))))],
  };
}

// A line of a key, cut from its armour, would get past the mask.
const KEY_LIKE = /(?<![\w+/])(?=[\w+/]{0,40}\d)(?=[\w+/]{0,40}[A-Z])[\w+/]{40,}/g;

function shown(runs: readonly (readonly Word[])[]): string[] {
  return [...new Set(runs.map((run) => typed(run).replaceAll('`', '').replace(KEY_LIKE, '[…]')))].filter(Boolean);
}

/** A holder named in the middle of a sentence is someone else's, as in a rider's list. */
function holdersOf(sentences: readonly (readonly Word[])[], listed: readonly Candidate[]): string | null {
  const own = sentences.filter((sentence) =>
    sentence.slice(0, 5).some((word, at) => (at === 0 || word.text !== '©') && opensCopyright(sentence, at)),
  );
  const lines = own
    .flatMap(copyrightLines)
    .filter((line) => !listed.some(({ notices }) => nameWords(line).every((word) => notices.includes(word))));
  return [...new Set(lines.map(shownLine))].join('; ') || null;
}

function unknown({ words }: Input): Identification {
  const copyright = [...new Set(copyrightLines(words).map(shownLine))].join('; ') || null;
  return {
    license: null,
    basis: 'unknown text',
    resembles: null,
    twins: [],
    copyright,
    added: [],
    removed: [],
    terms: [],
    line: null,
    riderLicenses: [],
  };
}

export type Identify = typeof identifyLicense;

/** Hundreds of folders often carry one and the same text. */
export function rememberingIdentifier(): Identify {
  const seen = new Map<string, Identification>();
  return (text, expected) => {
    const key = `${expected}\n${text}`;
    const identified = seen.get(key) ?? identifyLicense(text, expected);
    seen.set(key, identified);
    return identified;
  };
}
