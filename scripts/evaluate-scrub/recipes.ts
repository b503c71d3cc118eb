import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export type Label = 'secret' | 'identity' | 'harmless' | 'place';

export interface Case {
  label: Label;
  /** The line as it is written in the set, before random values are filled in. */
  recipe: string;
  text: string;
}

const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const BASE62 = LOWER + UPPER + DIGITS;

const ALPHABETS: Readonly<Record<string, string>> = {
  a: BASE62,
  b: `${BASE62}+/`,
  u: `${BASE62}-_`,
  p: `${BASE62}!#%*@^`,
  h: `${DIGITS}abcdef`,
  H: `${DIGITS}ABCDEF`,
  l: LOWER + DIGITS,
  L: UPPER + DIGITS,
  w: LOWER,
  d: DIGITS,
  x: 'x',
};

/** Typical formats of a key from a provider that uses no prefix. */
const OPAQUE = [
  '«a20»',
  '«a32»',
  '«a48»',
  '«h32»',
  '«h40»',
  '«h64»',
  '«H32»',
  '«l25»',
  '«L24»',
  '«u43»',
  '«b40»',
  '«uuid»',
];

function draw(seed: string, alphabet: string, length: number): string {
  const bytes = createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest();
  return Array.from({ length }, (_, index) => alphabet[bytes.readUInt16LE(index * 2) % alphabet.length]).join('');
}

/**
 * Fills in a recipe with random values. «a20» is 20 characters of the alphabet "a", «uuid» a UUID, «key» any key
 * without a prefix, ‹text› that text in base64, and ⏎ a line break. «» is removed: it splits a token's prefix or an
 * address, so that no scanner finds anything in the sets themselves.
 */
export function expand(recipe: string, seed: string): string {
  return recipe
    .replaceAll(
      '«key»',
      () => OPAQUE[draw(`${seed} ${recipe}`, LOWER.slice(0, OPAQUE.length), 1).charCodeAt(0) - 97] as string,
    )
    .replaceAll('«uuid»', '«h8»-«h4»-4«h3»-a«h3»-«h12»')
    .replace(/«(\w)(\d+)»/g, (_, name: string, length: string, at: number) =>
      draw(`${seed} ${at} ${recipe}`, ALPHABETS[name] as string, Number(length)),
    )
    .replaceAll('«»', '')
    .replaceAll('⏎', '\n')
    .replace(/‹(.*?)›/gs, (_, text: string) => Buffer.from(text).toString('base64'));
}

/** Reads cases/<name>.txt, where a line such as "== secret" gives the label of those below it. */
export function readCases(name: string, seed: string): Case[] {
  const cases: Case[] = [];
  let label: Label | undefined;
  for (const recipe of readFileSync(new URL(`cases/${name}.txt`, import.meta.url), 'utf8').split('\n')) {
    if (recipe.startsWith('== ')) label = recipe.slice(3) as Label;
    else if (label && recipe !== '') cases.push({ label, recipe, text: `${expand(recipe, seed)}\n` });
  }
  return cases;
}
