/** The keys and list positions that lead to a value. */
export type KeyPath = readonly (string | number)[];

export interface Problem {
  at: KeyPath;
  /** The words that follow the field's name, such as "must be text". They never quote the value. */
  message: string;
  /** Absent for a value of the wrong form. */
  kind?: 'missing' | 'unknown';
}

/**
 * A validator for parsed YAML or JSON. It returns the valid part of a value and reports the rest, so that one bad field
 * does not hide the others. The functions in this file build larger shapes from smaller ones.
 */
export type Shape<T = unknown, P extends Problem = Problem> = (
  value: unknown,
  at: KeyPath,
  report: (problem: P | Problem) => void,
) => T | undefined;

export type ShapeOf<S> = S extends Shape<infer T> ? T : never;
export type Fields<S> = { [Key in keyof S]?: ShapeOf<S[Key]> };
export type Mapping = Record<string, unknown>;

export function problemsIn<P extends Problem>(
  value: unknown,
  shape: Shape<unknown, P>,
  at: KeyPath = [],
): (P | Problem)[] {
  const problems: (P | Problem)[] = [];
  shape(value, at, (problem) => problems.push(problem));
  return problems;
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** The value at a path of keys, or undefined. Inherited properties such as `constructor` are ignored. */
export function valueAt(root: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

/** The list at a path of keys. If the value there is not a list, the result is empty. */
export function listAt(root: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(root, ...keys);
  return Array.isArray(value) ? value : [];
}

/** The entries of the mapping at a path of keys. If the value there is not a mapping, the result is empty. */
export function entriesAt(root: unknown, ...keys: string[]): [string, unknown][] {
  const value = valueAt(root, ...keys);
  return isMapping(value) ? Object.entries(value) : [];
}

function fieldName(at: KeyPath): string {
  return at.map(step).join('').replace(/^\./, '') || 'the document';
}

function step(key: string | number): string {
  if (String(key).length > 100) return '[a very long key]';
  return /^[A-Za-z_][\w-]*$/.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function sentence(problem: Problem): string {
  return `${fieldName(problem.at)} ${problem.message}`;
}

/** A shape that rejects every value with this message. */
export function refused(message: string): Shape<never> {
  return (_, at, report) => void report({ at, message });
}

/** Applies the second shape to the value that the first one accepted. */
export function andThen<T>(first: Shape, second: Shape<T>): Shape<T> {
  return (value, at, report) => {
    const passed = first(value, at, report);
    return passed === undefined ? undefined : second(passed, at, report);
  };
}

export function rule<T = unknown>(expected: string, holds: (value: unknown) => boolean): Shape<T> {
  return (value, at, report) => (holds(value) ? (value as T) : void report({ at, message: `must be ${expected}` }));
}

export function textRule(expected: string, holds: (text: string) => boolean): Shape<string> {
  return rule(expected, (value) => typeof value === 'string' && holds(value));
}

export const anything: Shape = (value) => value;
export const text: Shape<string> = textRule('text', () => true);
export const filledText: Shape<string> = textRule('text that is not empty', (value) => value !== '');
export const flag: Shape<boolean> = rule('true or false', (value) => typeof value === 'boolean');

export function oneOf(...choices: readonly unknown[]): Shape {
  return rule(`${choices.length > 1 ? 'one of: ' : ''}${choices.map(String).join(', ')}`, (value) =>
    choices.includes(value),
  );
}

export function numberBetween(least: number, most: number): Shape<number> {
  const range = most === Infinity ? `, ${least} or more` : ` from ${least} to ${most}`;
  return rule(`a number${range}`, (n) => typeof n === 'number' && n >= least && n <= most);
}

export function wholeNumberFrom(least: number): Shape<number> {
  return rule(`a whole number, ${least} or more`, (n) => Number.isInteger(n) && (n as number) >= least);
}

/** Null counts as absent. */
export function orNull<T>(shape: Shape<T>): Shape<T> {
  return (value, at, report) => (value === null ? undefined : shape(value, at, report));
}

export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return (value, at, report) =>
    Array.isArray(value)
      ? value.map((each, index) => item(each, [...at, index], report)).filter((each) => each !== undefined)
      : void report({ at, message: 'must be a list' });
}

export function filledListOf<T>(item: Shape<T>): Shape<T[]> {
  const list = listOf(item);
  return (value, at, report) =>
    Array.isArray(value) && value.length === 0
      ? void report({ at, message: 'must not be empty' })
      : list(value, at, report);
}

/**
 * A mapping with known fields. Other keys are left out of the result. They are allowed, unless the shape `others`
 * rejects them.
 */
export function mapping<S extends Record<string, Shape>>(
  fields: S,
  required: readonly string[] = [],
  others?: Shape,
): Shape<Fields<S>> {
  return (value, at, report) => {
    if (!isMapping(value)) return void report({ at, message: 'must be an object with named fields' });
    for (const problem of missingFields(value, required, at)) report(problem);
    const read: Mapping = {};
    for (const key of Object.keys(value)) {
      const isListed = Object.hasOwn(fields, key);
      const shape = isListed ? fields[key] : others;
      const field = value[key] === undefined ? undefined : shape?.(value[key], [...at, key], report);
      if (isListed && field !== undefined) read[key] = field;
    }
    return read as Fields<S>;
  };
}

/** A mapping that must have every field listed. */
export function complete<S extends Record<string, Shape>>(fields: S): Shape<Fields<S>> {
  return mapping(fields, Object.keys(fields));
}

/**
 * A mapping in a hand-written file. An optional field may be null. An unknown key is an error, unless it starts with
 * `x-`.
 */
export function section<S extends Record<string, Shape>>(
  fields: S,
  required: readonly string[],
  suggest: (key: string) => string,
): Shape<Fields<S>> {
  const shapes = Object.entries(fields).map(([key, shape]) => [key, required.includes(key) ? shape : orNull(shape)]);
  return mapping(Object.fromEntries(shapes) as S, required, (_, at, report) => {
    const key = String(at.at(-1));
    if (!key.startsWith('x-')) report({ at, kind: 'unknown', message: `is not a field${suggest(key)}` });
  });
}

export function missingFields(value: unknown, required: readonly string[], at: KeyPath): Problem[] {
  return required
    .filter((key) => valueAt(value, key) === undefined)
    .map((key) => ({ at: [...at, key], kind: 'missing', message: 'is missing' }));
}
