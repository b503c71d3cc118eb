import { readText } from '../host/files.js';
import { installedPath } from '../host/installation.js';
import type { Bag } from './vector-space.js';

/** A vector of length 1, by stem. */
export type Meaning = ReadonlyMap<string, number>;

/** On the table's scale of 1 to 9, a word says more about itself than any word that defines it. */
const OWN_WEIGHT = 13;
const CLOSE_WEIGHT = 7;

let definitions: Map<string, string> | undefined;

/** The stems that WordNet defines a stem with, and their weights; see scripts/generate/word-meanings.ts. */
function definitionOf(stem: string): [string, number][] {
  definitions ??= new Map(
    readText(installedPath('dist/lib/data/word-meanings.txt'))
      .split('\n')
      .map((line) => [line.slice(0, line.indexOf(' ')), line]),
  );
  const items = definitions.get(stem)?.split(' ').slice(1) ?? [];
  return items.map((item) => [item.slice(1), Number(item[0])]);
}

function unit(vector: Map<string, number>): Meaning {
  let squares = 0;
  for (const weight of vector.values()) squares += weight * weight;
  const length = Math.sqrt(squares);
  for (const [key, weight] of vector) vector.set(key, weight / length);
  return vector;
}

const wordMeanings = new Map<string, Meaning>();

function wordMeaning(stem: string): Meaning {
  const meaning = wordMeanings.get(stem) ?? unit(new Map([...definitionOf(stem), [stem, OWN_WEIGHT]]));
  // Only dictionary words are remembered, so no run of queries can grow this without bound.
  if (meaning.size > 1) wordMeanings.set(stem, meaning);
  return meaning;
}

/** Texts that share no word still come out close if their words are defined alike, as "rain" and "weather" are. */
export function meaningOf(stems: Bag): Meaning {
  const sum = new Map<string, number>();
  for (const [stem, weight] of stems)
    for (const [key, share] of wordMeaning(stem)) sum.set(key, (sum.get(key) ?? 0) + weight * share);
  return unit(sum);
}

export function closeness(query: Meaning, other: Meaning): number {
  let sum = 0;
  query.forEach((weight, key) => {
    sum += weight * (other.get(key) ?? 0);
  });
  return sum;
}

/** The few stems at the heart of a word's definition, which are mostly its synonyms. */
export function closeStems(stem: string): string[] {
  return definitionOf(stem).flatMap(([key, weight]) => (weight >= CLOSE_WEIGHT ? key : []));
}
