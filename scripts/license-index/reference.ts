import type { Candidate } from '../../src/license/matching/candidates.js';
import { opensCopyright, sentencesOf } from '../../src/license/matching/sentences.js';
import { isCertainTerm, mayBeTerm } from '../../src/license/matching/term-words.js';
import { isCapitalised, isYear, plain, type Word, wordsOf } from '../../src/license/matching/words.js';
import { noticesOf, variantsOf } from './wordings.js';

/** Where the terms begin, in licences that open with advice or an example. */
const BODY_STARTS: readonly [RegExp, string][] = [
  [/^CC-BY.*-4\.0$/, 'by exercising the licensed rights'],
  [/^CC-BY.*-[123]\.\d$/, 'the work as defined below'],
  [/^CC0/, 'statement of purpose'],
  [/^OFL/, 'preamble'],
];

const APPENDIX =
  /^(?:end of terms and conditions|appendix|addendum|exhibit a|how to apply|creative commons is not a party|creative commons notice|for more information please|standard license header)/;

const PLACEHOLDER = /<[^<>\n]{2,90}>|\[[^[\]\n]{2,60}\]|\{[^{}\n]{2,60}\}/g;

/**
 * Each pattern matches the place between two fixed phrases where a project fills in its own name, as in "provided by
 * NAME as is".
 */
const SLOTS: readonly RegExp[] = [
  /(?<= (?:event|circumstances) (?:shall|will) )(?:\S+ ){1,16}?(?=be (?:held )?liable)/g,
  /(?<= provided by )(?:\S+ ){1,16}?(?=as is)/g,
  /(?<= the )names? of (?:\S+ ){1,20}?(?=(?:may|shall|must|not) |be used)/g,
  /(?<= as is and )(?:\S+ ){1,10}?disclaims? /g,
  /(?<= (?:authorization from|or implied of) )(?:\S+ ){1,6}$/g,
  /(?<= developed by )the organization /g,
  /(?<= )the university of california /g,
];

/**
 * Prepares one text of the SPDX list for comparison. It separates the terms, which every copy must have, from the title
 * and the appendix, which a copy may leave out.
 */
export function referenceOf(id: string, name: string, text: string): Omit<Candidate, 'id' | 'osiApproved' | 'twins'> {
  const words = wordsOf(text);
  const sentences = sentencesOf(words);
  const [first, last] = bodyRange(id, sentences);
  const body = sentences.slice(first, last).flat();
  const blanks = placeholders(text, words);
  const headings = new Set(sentences.filter((sentence, at) => isSectionTitle(sentence, sentences[at + 1])).flat());
  const optional = [...sentences.slice(0, first), ...sentences.slice(last)];
  const passages = optional.flatMap((sentence) => passagesOf(sentence, blanks)).flatMap(reprinted);
  const joined = name.replace(/Share Alike|Non Commercial|No Derivatives/g, (part) => part.replace(' ', ''));
  const titles = [id.replace(/-(?:only|or-later)$/, ''), name, joined].map((title) => wordsOf(title));
  return {
    body: body.map((word) => word.text),
    soft: body.flatMap((word, at) => (word.soft ? [at] : [])),
    headings: body.flatMap((word, at) => (headings.has(word) ? [at] : [])),
    slots: [...partySlots(body), ...runsOf(body, blanks)],
    passages: [...new Set([...passages, ...[...noticesOf(id).map(wordsOf), ...titles, wordsOf(id)].map(plain)])],
    variants: variantsOf(id),
    // A word such as "No" or "Only" could set a term, so it is accepted only as part of the licence's whole name.
    name: titles
      .flat()
      .filter((word) => !/^(?:no|non|not|only|use|for)$/.test(word.text))
      .map((word) => word.text),
    notices: /GPL|GFDL|WTFPL|Artistic|^OSL|^AFL/.test(id)
      ? sentences
          .filter((line) => opensCopyright(line, 0))
          .flat()
          .map((word) => word.text)
      : [],
  };
}

const WORKS = ['library', 'software', 'project', 'work', 'code', 'program', 'package', 'product', 'skill'];

/**
 * Gives a passage with its common variations. The Free Software Foundation's current editions of its older licences
 * have a web address in place of the postal one, and another name in the sample signature. In Apache's notice, projects
 * replace "this file" with "this library" or the like.
 */
function reprinted(passage: string): string[] {
  return [
    passage,
    passage.replaceAll('ty coon', 'moe ghoul').replace(/if not write to .* usa/, 'if not see'),
    ...WORKS.map((work) => passage.replace('use this file except', `use this ${work} except`)),
  ];
}

const SHORTEST_BODY = 8;

function bodyRange(id: string, sentences: readonly Word[][]): [number, number] {
  const opening = BODY_STARTS.find(([pattern]) => pattern.test(id))?.[1];
  const marked = opening === undefined ? -1 : sentences.findIndex((sentence) => plain(sentence).startsWith(opening));
  const first = marked !== -1 ? marked : sentences.findIndex((sentence, at) => !isHeading(sentence, sentences[at + 1]));
  const last = appendixStart(id, sentences);
  return first === -1 || sentences.slice(first, last).flat().length < SHORTEST_BODY
    ? [0, sentences.length]
    : [first, last];
}

function isHeading(sentence: readonly Word[], next: readonly Word[] | undefined): boolean {
  if (sentence.every((word) => word.soft) || plain(sentence) === 'all rights reserved') return true;
  if (opensCopyright(sentence, 0)) return !sentence.some(isBinding);
  const isTitle = sentence.length <= 16 && !/[.,;!]/.test(next?.[0]?.gap ?? '.');
  return (isTitle || sentence.some(isYear)) && !sentence.some((word) => !isCapitalised(word) && isBinding(word));
}

function isBinding(word: Word): boolean {
  return isCapitalised(word)
    ? isCertainTerm(word) && word.text !== 'reserved'
    : mayBeTerm(word) && !/^(?:for|to|reserved)$/.test(word.text);
}

/** A section title is a few capitalised words that end their line and have no verb such as "shall". */
function isSectionTitle(sentence: readonly Word[], next: readonly Word[] | undefined): boolean {
  const isTitled = sentence.every(
    (word) => word.soft || isCapitalised(word) || /^(?:of|and|to|for|the|on|with|\d+)$/.test(word.text),
  );
  const isAlone =
    /^[.*]*\s*\n/.test(next?.[0]?.gap ?? '') && !/ (?:shall|must|may|is|are|not) /.test(` ${plain(sentence)} `);
  return sentence.length <= 10 && isTitled && isAlone;
}

function appendixStart(id: string, sentences: readonly Word[][]): number {
  // The SPDX list appends the whole GPL to the LGPL, but projects ship them as two files.
  const [pattern, from] = id.startsWith('LGPL-3')
    ? [/^gnu general public license version 3 29/, 5]
    : [APPENDIX, sentences.length * 0.6];
  const start = sentences.findIndex((sentence, at) => at >= from && pattern.test(plain(sentence)));
  return start === -1 ? sentences.length : start;
}

function placeholders(text: string, words: readonly Word[]): Set<Word> {
  const spans = [...text.matchAll(PLACEHOLDER)].map((match) => [match.index, match.index + match[0].length] as const);
  return new Set(words.filter(({ start, soft }) => !soft && spans.some(([from, to]) => from < start && start < to)));
}

function runsOf(words: readonly Word[], chosen: ReadonlySet<Word>): [number, number][] {
  const runs: [number, number][] = [];
  for (const [at, word] of words.entries()) {
    if (!chosen.has(word)) continue;
    const run = runs.at(-1);
    if (run?.[1] === at) run[1]++;
    else runs.push([at, at + 1]);
  }
  return runs;
}

function partySlots(body: readonly Word[]): [number, number][] {
  const text = ` ${plain(body)} `;
  const wordAt = (offset: number): number => text.slice(0, offset).split(' ').length - 2;
  return SLOTS.flatMap((pattern) =>
    [...text.matchAll(pattern)].map((match): [number, number] => [
      wordAt(match.index),
      wordAt(match.index + match[0].length),
    ]),
  );
}

/** Gives the whole sentence, and also its parts that remain the same when the placeholders are filled in. */
function passagesOf(sentence: readonly Word[], blanks: ReadonlySet<Word>): string[] {
  const firm = sentence.filter((word) => !word.soft);
  const fixed = runsOf(firm, new Set(firm.filter((word) => !blanks.has(word))));
  const parts = fixed.filter(([from, to]) => to - from >= 4).map(([from, to]) => firm.slice(from, to));
  return [firm, ...parts].map(plain).filter((passage) => passage !== '');
}
