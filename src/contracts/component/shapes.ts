import { didYouMean } from '../../core/suggest.js';
import * as shape from '../shape.js';
import { isMapping, type KeyPath, type Problem } from '../shape.js';

export interface ShapeProblem extends Problem {
  kind: 'invalid' | 'unknown';
}

/** Reads what fits and reports the rest, so that one bad field never costs the whole record. */
export type Shape<T> = (value: unknown, at: KeyPath, problems: ShapeProblem[]) => T | undefined;
export type ShapeOf<S> = S extends Shape<infer T> ? T : never;

function refuse(at: KeyPath, problems: ShapeProblem[], expected: string): undefined {
  problems.push({ at, kind: 'invalid', message: `must be ${expected}` });
}

/** Takes a value as it is, if it passes a check. */
function passing<T>(check: shape.Shape): Shape<T> {
  return (value, at, problems) => {
    const [problem] = check(value, at);
    if (problem) problems.push({ ...problem, kind: 'invalid' });
    return problem ? undefined : (value as T);
  };
}

export const anything: Shape<unknown> = (value) => value;

/** YAML reads `version: 1.2` as a number, though it is meant as text. */
export const text: Shape<string> = (value, at, problems) => {
  const typed = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  return typed === '' ? refuse(at, problems, 'text that is not empty') : typed;
};

export const flag: Shape<boolean> = passing(shape.flag);

export function numberUpTo(most: number): Shape<number> {
  return passing(shape.numberBetween(0, most));
}

export function oneOf<const T extends string>(choices: readonly T[]): Shape<T> {
  return (value, at, problems) => {
    const typed = typeof value === 'string' ? value.toLowerCase() : '';
    return choices.find((choice) => choice === typed) ?? refuse(at, problems, `one of ${choices.join(', ')}`);
  };
}

/** A lone item stands for a list of one. */
export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return (value, at, problems) => {
    const read = Array.isArray(value)
      ? value.map((each, index) => item(each, [...at, index], problems))
      : [item(value, at, problems)];
    return read.filter((each) => each !== undefined);
  };
}

type Fields<S> = { [Key in keyof S]?: ShapeOf<S[Key]> };

/** A null field counts as absent, and fields that start with `x-` are the author's own. */
export function fields<S extends Record<string, Shape<unknown>>>(shapes: S): Shape<Fields<S>> {
  return (value, at, problems) => {
    if (!isMapping(value)) return refuse(at, problems, 'a mapping');
    const read: Record<string, unknown> = {};
    for (const [key, given] of Object.entries(value)) {
      if (!Object.hasOwn(shapes, key)) {
        if (!key.startsWith('x-')) problems.push(unknownField([...at, key], Object.keys(shapes)));
      } else if (given !== null && given !== undefined) {
        const field = shapes[key]?.(given, [...at, key], problems);
        if (field !== undefined) read[key] = field;
      }
    }
    return read as Fields<S>;
  };
}

function unknownField(at: KeyPath, known: string[]): ShapeProblem {
  return { at, kind: 'unknown', message: `is not a field${didYouMean(String(at.at(-1)), known)}` };
}

/** A mapping that must have `key`, for which that one value may also stand. */
export function named<Key extends string, S extends Record<string, Shape<unknown>>>(
  key: Key,
  shapes: S,
): Shape<Fields<S> & Record<Key, string>> {
  const entry = fields({ ...shapes, [key]: text });
  return (value, at, problems) => {
    const mapping = typeof value === 'string' ? { [key]: value } : value;
    const read = entry(mapping, at, problems) as (Fields<S> & Record<Key, string>) | undefined;
    if (isMapping(mapping) && (mapping[key] ?? null) === null) refuse([...at, key], problems, 'given');
    return read?.[key] === undefined ? undefined : read;
  };
}
