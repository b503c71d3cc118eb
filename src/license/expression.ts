import parseExpression, { type Info } from 'spdx-expression-parse';
import { attempt } from '../core/errors.js';
import { memoized } from '../core/memoized.js';
import { exceptionId, isListed, listedId } from './spdx-list.js';

/** The ways to satisfy an expression: any one of the lists, and every licence in it. */
type Choices = readonly (readonly string[])[];

const LONGEST = 1000;
const MOST_CHOICES = 64;
const REFERENCE = /^LicenseRef-[A-Za-z0-9.-]+$/;

/**
 * Turns what someone typed (`mit`, `Apache 2.0`, `mit or isc`) into an SPDX expression. Gives undefined for words such
 * as "BSD" or "GPL", which could mean several licences.
 */
export const normalizeLicense: (typed: string) => string | undefined = memoized((typed) => {
  if (typed.length > LONGEST) return undefined;
  const whole = listedId(typed);
  if (whole !== undefined) return whole;
  const tokens = (typed.match(/[()]|[^\s()]+/g) ?? []).map((token, index, all) => spelling(token, all[index - 1]));
  if (tokens.includes(undefined)) return undefined;
  const expression = tokens.join(' ').replaceAll('( ', '(').replaceAll(' )', ')');
  if (choicesOf(expression).length === 0) return undefined;
  return /^\([^()]*\)$/.test(expression) ? expression.slice(1, -1) : expression;
});

/** The parser accepts only exact ids, so each token is first corrected to the SPDX list's spelling. */
function spelling(token: string, previous: string | undefined): string | undefined {
  if (/^(?:[()]|and|or|with)$/i.test(token)) return token.toUpperCase();
  if (previous?.toUpperCase() === 'WITH') return exceptionId(token);
  return REFERENCE.test(token) ? token : (listedId(token) ?? laterVersions(token));
}

function laterVersions(token: string): string | undefined {
  const id = token.endsWith('+') ? listedId(token.slice(0, -1)) : undefined;
  return id && `${id}+`;
}

/** The ids of the licences in a normalised expression. Exceptions, which follow WITH, are left out. */
export const idsOf: (expression: string) => readonly string[] = memoized((expression) => [
  ...new Set(choicesOf(expression).flat()),
]);

/** The ways to satisfy a normalised expression. There are none if it is malformed or offers too many. */
export function choicesOf(expression: string): Choices {
  if (expression === '') return [];
  // Most expressions are a single id, and those do not need the parser.
  if (isListed(expression)) return [[expression]];
  const tree = attempt(() => parseExpression(expression));
  return tree ? expand(tree) : [];
}

function expand(node: Info): Choices {
  if ('license' in node) return [[node.license]];
  const [left, right] = [expand(node.left), expand(node.right)];
  if (left.length === 0 || right.length === 0) return [];
  if (node.conjunction === 'or') return [...left, ...right];
  if (left.length * right.length > MOST_CHOICES) return [];
  return left.flatMap((first) => right.map((second) => [...first, ...second]));
}

/** Joins expressions with AND. */
export function conjunction(expressions: readonly string[]): string {
  const distinct = [...new Set(expressions)];
  return distinct.map((part) => (distinct.length > 1 && part.includes(' OR ') ? `(${part})` : part)).join(' AND ');
}

/**
 * The id without a suffix such as "-or-later" or "-RFN" (reserved font name). Ids that differ only in such a suffix
 * have the same text, so we treat them as one licence.
 */
export function family(id: string): string {
  return id
    .replace(/-(?:only|or-later)$|-(?:no-)?RFN$|-no-copyleft-exception$/, '')
    .replace(/-(?:no-)?invariants$/, '');
}

/** Whether the expression includes this licence, or another of the same family. */
export function names(expression: string, id: string): boolean {
  return idsOf(expression).some((named) => family(named) === family(id));
}
