import { groupBy } from '../../core/groups.js';
import { plainLetters } from '../../scrub/readers/typesetting.js';
import { applyEdits, type Edit } from './edits.js';

/** The private `rewrite` map, ready to apply. */
export interface Rewriter {
  edits(text: string): Edit[];
  /** The rewrite of a term that the scrub found in some other spelling, as in "RavensgateClient". */
  respelled(found: string): string | undefined;
  /** The path with each of its names rewritten, so that links which were rewritten still lead to it. */
  path(path: string): string;
}

interface Phrase {
  from: string;
  /** Absent for wording that is matched only to be kept. */
  to?: string;
  pattern?: RegExp;
}

const TOKEN = /[\p{L}\p{N}]+|\S/gu;
const JOINED_BEFORE = /[\p{L}\p{N}][-_./@]$|[/\\]$/u;
const JOINED_AFTER = /^[-_./@][\p{L}\p{N}]|^[/\\]/u;
const JOINT = String.raw`(?:[ \t]{1,8}|[ \t]?\r?\n[ \t]{0,16}|[-_.])`;

const letters = (text: string): string =>
  plainLetters(text)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const slug = (text: string): string => text.replace(/[^\p{L}\p{N}_.-]+/gu, '-').replace(/^-|-$/g, '');

/** Whole words in any letter case. A phrase may wrap onto the next line, or be joined into a name. */
function patternOf(phrase: string): RegExp {
  const words = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, JOINT);
  return new RegExp(/[\p{L}\p{N}]$/u.test(phrase) ? String.raw`${words}(?![\p{L}\p{N}])` : words, 'iuy');
}

/** "ravensgate-deploy" and "RAVENSGATE_URL" stay one name each, in their own letter case. */
function fitted(from: string, to: string, found: string, joined: boolean): string {
  const words = joined && /^[\p{L}\p{N} ]+$/u.test(to) ? slug(to) : to;
  if (found === from && !joined) return words;
  if (found === found.toLowerCase()) return from === found && words === to ? words : words.toLowerCase();
  return found !== from && found === found.toUpperCase() ? words.toUpperCase().replace(/-/g, '_') : words;
}

/** By their first word, so that the time does not grow with the number of rewrites; the longest comes first. */
function indexed(phrases: readonly Phrase[]): Map<string, Phrase[]> {
  const longestFirst = phrases.toSorted((a, b) => b.from.length - a.from.length);
  return groupBy(longestFirst, ({ from }) => from.match(TOKEN)?.[0].toLowerCase() ?? '');
}

/** Of two that differ in case alone, the one that is spelled as the text is. */
function matchAt(text: string, start: number, phrases: readonly Phrase[]): [Phrase, string] | undefined {
  for (const phrase of phrases) {
    phrase.pattern ??= patternOf(phrase.from);
    phrase.pattern.lastIndex = start;
    const found = phrase.pattern.exec(text)?.[0];
    if (found !== undefined) return [phrases.find(({ from }) => from === found) ?? phrase, found];
  }
  return undefined;
}

function editsOf(text: string, index: ReadonlyMap<string, Phrase[]>, isName: boolean): Edit[] {
  const edits: Edit[] = [];
  let end = 0;
  for (const { index: start, 0: token } of index.size === 0 ? [] : text.matchAll(TOKEN)) {
    const match = start < end ? undefined : matchAt(text, start, index.get(token.toLowerCase()) ?? []);
    if (!match) continue;
    const [{ from, to }, found] = match;
    end = start + found.length;
    const joined =
      isName ||
      (/\s/.test(from) && !/\s/.test(found)) ||
      JOINED_BEFORE.test(text.slice(Math.max(0, start - 2), start)) ||
      JOINED_AFTER.test(text.slice(end, end + 2));
    if (to !== undefined) edits.push({ start, end, text: fitted(from, isName ? slug(to) : to, found, joined) });
  }
  return edits;
}

export function createRewriter(rewrite: Readonly<Record<string, string>>): Rewriter {
  const phrases = Object.entries(rewrite).map(([from, to]) => ({ from, to: to.replace(/\s+/g, ' ') }));
  // A replacement that repeats its own wording is kept, so that a second run changes nothing.
  const repeating = phrases.filter(({ from, to }) => to.toLowerCase().includes(from.toLowerCase()));
  const index = indexed([...phrases, ...repeating.map(({ to }) => ({ from: to }))]);
  const byLetters = new Map(phrases.map((phrase) => [letters(phrase.from), phrase]));
  const renamed = (name: string): string => {
    const edited = applyEdits(name, editsOf(name, index, true));
    return /^[\p{L}\p{N}]/u.test(edited) ? edited : name;
  };
  return {
    edits: (text) => editsOf(text, index, false),
    respelled(found) {
      const phrase = byLetters.get(letters(found));
      const joint = /[\s._-]/.exec(found)?.[0].replace(/\s/, ' ') ?? '';
      return phrase && fitted(phrase.from, phrase.to, found, false).replaceAll(' ', joint);
    },
    path: (path) => path.split('/').map(renamed).join('/'),
  };
}
