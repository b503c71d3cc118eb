import { HARMLESS_PHRASES } from './vocabulary.js';
import { plain, type Word } from './words.js';

type Span = readonly [from: number, to: number];

export function inPhrases(sentence: readonly Word[]): Set<Word> {
  const text = ` ${plain(sentence)}`;
  const matches = HARMLESS_PHRASES.flatMap(([key, phrase]) =>
    text.includes(` ${key}`) ? [...text.matchAll(phrase)] : [],
  );
  return wordsAt(
    sentence,
    matches.map((match) => [match.index, match.index + match[0].length]),
  );
}

/** The words that are part of one of these passages, wherever sentences, lines and hyphens break it. */
export function coveredBy(words: readonly Word[], passages: readonly string[]): Set<Word> {
  const firm = words.filter((word) => !word.soft);
  const text = firm.map((word) => word.text).join('');
  const wordAt = new Map([[text.length, firm.length]]);
  let offset = 0;
  for (const [at, word] of firm.entries()) {
    wordAt.set(offset, at);
    offset += word.text.length;
  }
  const covered = new Set<Word>();
  for (const passage of passages.map((spaced) => spaced.replaceAll(' ', '')).filter(Boolean)) {
    for (let at = text.indexOf(passage); at !== -1; at = text.indexOf(passage, at + passage.length)) {
      const [from, to] = [wordAt.get(at), wordAt.get(at + passage.length)];
      if (from !== undefined && to !== undefined) for (const word of firm.slice(from, to)) covered.add(word);
    }
  }
  return covered;
}

/** Spans are offsets into the words' plain text, after one leading space. */
function wordsAt(words: readonly Word[], spans: readonly Span[]): Set<Word> {
  const pending = spans.toSorted((a, b) => b[0] - a[0]);
  const found = new Set<Word>();
  let offset = 1;
  let reach = 0;
  for (const word of spans.length > 0 ? words : []) {
    while ((pending.at(-1)?.[0] ?? Infinity) <= offset) reach = Math.max(reach, pending.pop()?.[1] ?? 0);
    if (offset < reach) found.add(word);
    offset += word.text.length + 1;
  }
  return found;
}
