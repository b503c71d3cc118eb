import { groupBy } from '../../core/groups.js';
import { plainLetters } from '../../scrub/readers/typesetting.js';
import { applyEdits, type Edit } from './edits.js';

/** Applies the `rewrite` entries of the private list, such as `Ravensgate: the company`, to text and to paths. */
export interface Rewriter {
  edits(text: string): Edit[];
  /** The rewrite for a term that the scrub found in another spelling, such as inside "RavensgateClient". */
  respelled(found: string): string | undefined;
  /** Rewrites each name in a path, so that a rewritten link still leads to the file. */
  path(path: string): string;
}

interface Phrase {
  from: string;
  /** Absent for a phrase that is matched only to protect it from being rewritten. */
  to?: string;
  pattern?: RegExp;
}

const TOKEN = /[\p{L}\p{N}]+|\S/gu;
const JOINED_BEFORE = /[\p{L}\p{N}][-_./@]$|[/\\]$/u;
const JOINED_AFTER = /^[-_./@][\p{L}\p{N}]|^[/\\]/u;
const SEPARATOR = String.raw`(?:[ \t]{1,8}|[ \t]?\r?\n[ \t]{0,16}|[-_.])`;

const letters = (text: string): string =>
  plainLetters(text)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const slug = (text: string): string => text.replace(/[^\p{L}\p{N}_.-]+/gu, '-').replace(/^-|-$/g, '');

/** Matches whole words in any letter case. The words may be on two lines, or joined by "-", "_" or ".". */
function patternOf(phrase: string): RegExp {
  const words = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, SEPARATOR);
  return new RegExp(/[\p{L}\p{N}]$/u.test(phrase) ? String.raw`${words}(?![\p{L}\p{N}])` : words, 'iuy');
}

/**
 * Adapts a replacement to the text that it replaces, so that "ravensgate-deploy" and "RAVENSGATE_URL" each remain a
 * single name in the same letter case.
 */
function fitted(from: string, to: string, found: string, joined: boolean): string {
  const words = joined && /^[\p{L}\p{N} ]+$/u.test(to) ? slug(to) : to;
  if (found === from && !joined) return words;
  if (found === found.toLowerCase()) return from === found && words === to ? words : words.toLowerCase();
  return found !== from && found === found.toUpperCase() ? words.toUpperCase().replace(/-/g, '_') : words;
}

/** Groups the phrases by first word, longest first, so that search time does not grow with the number of rewrites. */
function indexed(phrases: readonly Phrase[]): Map<string, Phrase[]> {
  const longestFirst = phrases.toSorted((a, b) => b.from.length - a.from.length);
  return groupBy(longestFirst, ({ from }) => from.match(TOKEN)?.[0].toLowerCase() ?? '');
}

/** The first phrase that matches at `start`. If two differ only in letter case, the exact match is preferred. */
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

/** Builds a rewriter from a map of each private phrase to the wording that replaces it. */
export function createRewriter(rewrite: Readonly<Record<string, string>>): Rewriter {
  const phrases = Object.entries(rewrite).map(([from, to]) => ({ from, to: to.replace(/\s+/g, ' ') }));
  // A replacement that contains the phrase it replaces is protected, so that running the fix again changes nothing.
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
      const separator = /[\s._-]/.exec(found)?.[0].replace(/\s/, ' ') ?? '';
      return phrase && fitted(phrase.from, phrase.to, found, false).replaceAll(' ', separator);
    },
    path: (path) => path.split('/').map(renamed).join('/'),
  };
}
