import { applyEdits, type Edit, literalPattern } from './fix-edits.js';

/** The private `rewrite` map, ready to apply. */
export interface Rewriter {
  edits(text: string): Edit[];
  /** The rewrite of a term that the scrub found in some other spelling, as in "QuillhavenClient" or "mira_okafor". */
  respelled(found: string): string | undefined;
  /** The path with each of its names rewritten, so that links which were rewritten still lead to it. */
  path(path: string): string;
}

const WORD = /[\p{L}\p{N}]/u;
const JOINED_BEFORE = /[\p{L}\p{N}][-_./@]$|[/\\]$/u;
const JOINED_AFTER = /^[-_./@][\p{L}\p{N}]|^[/\\]/u;

const folded = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');
const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const slug = (text: string): string => text.replace(/[^\p{L}\p{N}_.-]+/gu, '-').replace(/^-|-$/g, '');

/** Whole words only, in any letter case; a phrase may wrap onto the next line. */
function wordsPattern(phrase: string): string {
  const before = WORD.test(phrase.at(0) ?? '') ? String.raw`(?:(?<![\p{L}\p{N}])|(?<=\\[nrt]))` : '';
  const after = WORD.test(phrase.at(-1) ?? '') ? String.raw`(?![\p{L}\p{N}])` : '';
  return before + literalPattern(phrase).replace(/\s+/g, String.raw`(?:[ \t]{1,8}|[ \t]?\r?\n[ \t]{0,16})`) + after;
}

/** "quillhaven-deploy" and "QUILLHAVEN_URL" stay one name each, in their own letter case. */
function fitted([from, to]: readonly [string, string], found: string, joined: boolean): string {
  const words = joined && /^[\p{L}\p{N} ]+$/u.test(to) ? slug(to) : to;
  if (found === from && !joined) return words;
  if (found === found.toLowerCase()) return from === found && words === to ? words : words.toLowerCase();
  return found !== from && found === found.toUpperCase() ? words.toUpperCase().replace(/-/g, '_') : words;
}

export function createRewriter(rewrite: Readonly<Record<string, string>>): Rewriter {
  const pairs = Object.entries(rewrite).map(([from, to]): [string, string] => [from, to.replace(/\s+/g, ' ')]);
  const byFolded = new Map(pairs.map((pair) => [folded(pair[0]), pair]));
  const byLetters = new Map(pairs.map((pair) => [letters(pair[0]), pair]));
  const exact = new Map(pairs.map((pair) => [pair[0], pair]));
  // A replacement that repeats its own wording is matched and kept, so that a second run changes nothing.
  const repeating = pairs.filter(([from, to]) => folded(to).includes(folded(from))).map(([, to]) => to);
  const phrases = [...exact.keys(), ...repeating].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(phrases.map(wordsPattern).join('|') || '(?!)', 'giu');

  const editsOf = (text: string, inName: boolean): Edit[] =>
    Array.from(text.matchAll(pattern)).flatMap(({ index: start, 0: found }) => {
      const pair = exact.get(found) ?? byFolded.get(folded(found));
      if (!pair) return [];
      const end = start + found.length;
      const joined =
        inName ||
        JOINED_BEFORE.test(text.slice(Math.max(0, start - 2), start)) ||
        JOINED_AFTER.test(text.slice(end, end + 2));
      const replacement = fitted(pair, found, joined);
      return replacement === found ? [] : [{ start, end, text: inName ? slug(replacement) : replacement }];
    });
  const renamed = (name: string): string => {
    const edited = applyEdits(name, editsOf(name, true));
    return edited === name || /^[\p{L}\p{N}]/u.test(edited) ? edited : name;
  };
  return {
    edits: (text) => (pairs.length === 0 ? [] : editsOf(text, false)),
    respelled(found) {
      const pair = byLetters.get(letters(found));
      const joint = /[\s._-]/.exec(found)?.[0].replace(/\s/, ' ') ?? '';
      return pair && fitted(pair, found, false).replaceAll(' ', joint);
    },
    path: (path) => path.split('/').map(renamed).join('/'),
  };
}
