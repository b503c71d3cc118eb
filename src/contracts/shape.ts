/** The keys and list positions that lead to a value. */
export type KeyPath = readonly (string | number)[];

export interface Problem {
  at: KeyPath;
  /** Continues the field's name ("must be text"), and never quotes its value. */
  message: string;
}

/** Lists what is wrong with a value. */
export type Shape = (value: unknown, at: KeyPath) => Problem[];

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What lies at the end of a path of own keys, if anything does. */
export function valueAt(root: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

/** The list at the end of a path; anything else counts as an empty one. */
export function listAt(root: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(root, ...keys);
  return Array.isArray(value) ? value : [];
}

export function fieldName(at: KeyPath): string {
  return at.map(step).join('').replace(/^\./, '') || 'the document';
}

function step(key: string | number): string {
  if (String(key).length > 100) return '[a very long key]';
  return /^[A-Za-z_][\w-]*$/.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function sentence(problem: Problem): string {
  return `${fieldName(problem.at)} ${problem.message}`;
}

export function rule(expected: string, holds: (value: unknown) => boolean): Shape {
  return (value, at) => (holds(value) ? [] : [{ at, message: `must be ${expected}` }]);
}

export function textRule(expected: string, holds: (text: string) => boolean): Shape {
  return rule(expected, (value) => typeof value === 'string' && holds(value));
}

export const text: Shape = textRule('text', () => true);
export const filledText: Shape = textRule('text that is not empty', (value) => value !== '');
export const flag: Shape = rule('true or false', (value) => typeof value === 'boolean');

export function oneOf(...choices: readonly unknown[]): Shape {
  return rule(`${choices.length > 1 ? 'one of: ' : ''}${choices.map(String).join(', ')}`, (value) =>
    choices.includes(value),
  );
}

export function numberBetween(least: number, most: number): Shape {
  const range = most === Infinity ? `, ${least} or more` : ` from ${least} to ${most}`;
  return rule(`a number${range}`, (n) => typeof n === 'number' && n >= least && n <= most);
}

export function wholeNumberFrom(least: number): Shape {
  return rule(`a whole number, ${least} or more`, (n) => Number.isInteger(n) && (n as number) >= least);
}

export function orNull(shape: Shape): Shape {
  return (value, at) => (value === null ? [] : shape(value, at));
}

export function listOf(item: Shape): Shape {
  return (value, at) =>
    Array.isArray(value)
      ? value.flatMap((element, index) => item(element, [...at, index]))
      : [{ at, message: 'must be a list' }];
}

/** Keys that `fields` does not list are free, unless `others` is given. */
export function mapping(fields: Record<string, Shape>, required: readonly string[] = [], others?: Shape): Shape {
  return (value, at) => {
    if (!isMapping(value)) return [{ at, message: 'must be an object with named fields' }];
    const wrong = Object.keys(value).flatMap((key) => {
      const shape = Object.hasOwn(fields, key) ? fields[key] : others;
      return shape && value[key] !== undefined ? shape(value[key], [...at, key]) : [];
    });
    return missingFields(value, required, at).concat(wrong);
  };
}

export function missingFields(value: unknown, required: readonly string[], at: KeyPath): Problem[] {
  return required
    .filter((key) => valueAt(value, key) === undefined)
    .map((key) => ({ at: [...at, key], message: 'is missing' }));
}

/** A mapping that must have every field listed. */
export function complete(fields: Record<string, Shape>): Shape {
  return mapping(fields, Object.keys(fields));
}

export function filledListOf(item: Shape): Shape {
  const list = listOf(item);
  return (value, at) =>
    Array.isArray(value) && value.length === 0 ? [{ at, message: 'must not be empty' }] : list(value, at);
}

/** The fields of the mapping at the end of a path; anything else has none. */
export function entriesAt(root: unknown, ...keys: string[]): [string, unknown][] {
  const value = valueAt(root, ...keys);
  return isMapping(value) ? Object.entries(value) : [];
}
