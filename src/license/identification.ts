import type { Body } from './matching/bodies.js';
import type { Candidate } from './matching/candidates.js';
import type { ExtraSentence } from './matching/extra-text.js';
import { copyrightLines, nameWords, shownLine } from './matching/holders.js';
import { opensCopyright } from './matching/sentences.js';
import { typed, type Word } from './matching/words.js';
import { licensesNamed } from './mentions.js';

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
  /** Those that look like a name or a credit, which only a reader can confirm. */
  credits: string[];
  /** The line of the first change to the terms. */
  line: number | null;
  /** The licences that a rider gives for other paths. */
  riderLicenses: string[];
}

interface Source {
  text: string;
  words: readonly Word[];
}

interface Reading {
  expression: string;
  basis: 'text' | 'notice';
  listed: readonly Candidate[];
  extras: readonly ExtraSentence[];
  bodies: readonly Body[];
}

export function identificationOf(
  { text, words }: Source,
  { expression, basis, listed, extras, bodies }: Reading,
): Identification {
  const changes = bodies.flatMap((body) => body.changes.map((hunk) => ({ ...hunk, body: body.listed.body })));
  const inserted = changes.map(({ start, end }) => words.slice(start, end));
  const ofKind = (...kinds: ExtraSentence['kind'][]): Word[][] =>
    extras.filter(({ kind }) => kinds.includes(kind)).map((extra) => extra.words);
  const places = [...changes.map(({ start }) => words[start] ?? words.at(-1)), ...ofKind('term').map(([word]) => word)];
  const first = places.reduce((least, word) => Math.min(least, word?.start ?? 0), Infinity);
  const isAltered = places.length > 0;
  return {
    license: isAltered ? null : expression,
    basis: isAltered ? 'altered text' : basis,
    resembles: isAltered ? expression : null,
    twins: listed.flatMap(({ twins }) => twins),
    copyright: holdersOf(
      extras.map((extra) => extra.words),
      listed,
    ),
    added: shown([...inserted, ...ofKind('term', 'remark', 'entry', 'credit')]),
    removed: changes.map(({ from, to, body }) => body.slice(from, to).join(' ')).filter(Boolean),
    terms: shown([...inserted, ...ofKind('term')]),
    credits: shown(ofKind('credit')),
    line: isAltered ? text.slice(0, first).split('\n').length : null,
    riderLicenses: [...new Set(ofKind('remark', 'entry', 'credit').flatMap((entry) => licensesNamed(typed(entry))))],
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

export function unknown({ words }: Source): Identification {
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
    credits: [],
    line: null,
    riderLicenses: [],
  };
}
