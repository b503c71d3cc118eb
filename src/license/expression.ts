import { exceptionId, listedId } from './spdx-list.js';

/** The ways to satisfy an expression: any one of the lists, and every licence in it. */
export type Choices = string[][];

const LONGEST = 1000;
const MOST_CHOICES = 64;
const REFERENCE = /^LicenseRef-[A-Za-z0-9.-]+$/;

/** The SPDX spelling of what someone typed (`mit`, `Apache 2.0`, `mit or isc`). "BSD" and "GPL" name no one licence. */
export function normalizeLicense(typed: string): string | undefined {
  if (typed.length > LONGEST) return undefined;
  const whole = listedId(typed);
  if (whole !== undefined) return whole;
  const tokens = tokensOf(typed).map((token, index, all) => spelling(token, all[index - 1]));
  if (tokens.includes(undefined)) return undefined;
  const expression = tokens.join(' ').replaceAll('( ', '(').replaceAll(' )', ')');
  if (choicesOf(expression).length === 0) return undefined;
  return /^\([^()]*\)$/.test(expression) ? expression.slice(1, -1) : expression;
}

function tokensOf(expression: string): string[] {
  return expression.match(/[()]|[^\s()]+/g) ?? [];
}

function spelling(token: string, previous: string | undefined): string | undefined {
  if (/^(?:[()]|and|or|with)$/i.test(token)) return token.toUpperCase();
  if (previous?.toUpperCase() === 'WITH') return exceptionId(token);
  return REFERENCE.test(token) ? token : (listedId(token) ?? laterVersions(token));
}

function laterVersions(token: string): string | undefined {
  const id = token.endsWith('+') ? listedId(token.slice(0, -1)) : undefined;
  return id && `${id}+`;
}

/** Every licence that a normalised expression names, without exceptions. */
export function idsOf(expression: string): string[] {
  return [...new Set(choicesOf(expression).flat())];
}

/** None if the expression is malformed. */
export function choicesOf(expression: string): Choices {
  const pending = tokensOf(expression).reverse();
  const choices = anyOf(pending);
  return pending.length === 0 ? choices : [];
}

function take(pending: string[], token: string): boolean {
  return pending.at(-1) === token && pending.pop() !== undefined;
}

function anyOf(pending: string[]): Choices {
  const branches = [allOf(pending)];
  while (take(pending, 'OR')) branches.push(allOf(pending));
  return branches.some((branch) => branch.length === 0) ? [] : branches.flat();
}

function allOf(pending: string[]): Choices {
  let choices = operand(pending);
  while (take(pending, 'AND')) {
    const next = operand(pending);
    if (choices.length * next.length > MOST_CHOICES) return [];
    choices = choices.flatMap((left) => next.map((right) => [...left, ...right]));
  }
  return choices;
}

function operand(pending: string[]): Choices {
  if (take(pending, '(')) {
    const inner = anyOf(pending);
    return take(pending, ')') ? inner : [];
  }
  const id = pending.pop();
  if (!isName(id) || (take(pending, 'WITH') && !isName(pending.pop()))) return [];
  return [[id.replace(/\+$/, '')]];
}

function isName(token: string | undefined): token is string {
  return token !== undefined && !/^(?:[()]|AND|OR|WITH)$/.test(token);
}

/** The expression that needs every one of these. */
export function conjunction(expressions: readonly string[]): string {
  const distinct = [...new Set(expressions)];
  return distinct.map((part) => (distinct.length > 1 && part.includes(' OR ') ? `(${part})` : part)).join(' AND ');
}

/** A licence's text cannot say whether later versions apply or a font name is reserved, so these count as one. */
export function family(id: string): string {
  return id
    .replace(/-(?:only|or-later)$|-(?:no-)?RFN$|-no-copyleft-exception$/, '')
    .replace(/-(?:no-)?invariants$/, '');
}

export function names(expression: string, id: string): boolean {
  return idsOf(expression).some((named) => family(named) === family(id));
}
