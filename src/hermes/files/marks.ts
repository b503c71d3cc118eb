import { matchAt } from '../../core/text.js';

/** Up to this many names, it is quicker to search for each than for a pattern of them all. */
const MOST_SEARCHED_SINGLY = 12;
const MOST_IN_A_PATTERN = 200;

/**
 * The names that a path must contain to be of interest. If there are very many names, every path counts as having one,
 * which is quicker.
 */
export class Marks {
  readonly #names: readonly string[];
  #inText: RegExp | undefined;
  #inBytes: RegExp | undefined;

  constructor(names: readonly string[]) {
    this.#names = [...new Set(names)];
  }

  /** Makes a function that gives the offset of the next mark in a text, or -1. Its argument must never decrease. */
  finder(text: string): (from: number) => number {
    const names = this.#names;
    if (names.length > MOST_SEARCHED_SINGLY) {
      this.#inText ??= patternOf(names);
      const pattern = this.#inText;
      return (from) => matchAt(pattern, text, from)?.index ?? -1;
    }
    const offsets = names.map((name) => text.indexOf(name));
    return (from) =>
      names.reduce((first, name, index) => {
        let offset = offsets[index] as number;
        if (offset !== -1 && offset < from) offset = offsets[index] = text.indexOf(name, from);
        return offset !== -1 && (first === -1 || offset < first) ? offset : first;
      }, -1);
  }

  areIn(text: string): boolean {
    return this.finder(text)(0) !== -1;
  }

  /** The same test for a file that has not been decoded. */
  areInBytes(bytes: Buffer): boolean {
    if (this.#names.length <= MOST_SEARCHED_SINGLY) return this.#names.some((name) => bytes.includes(name));
    this.#inBytes ??= patternOf(this.#names.map((name) => Buffer.from(name).toString('latin1')));
    return bytes.toString('latin1').search(this.#inBytes) !== -1;
  }
}

function patternOf(names: readonly string[]): RegExp {
  if (names.length > MOST_IN_A_PATTERN) return /\/|\.\w/g;
  return new RegExp(names.map((name) => name.replace(/\W/g, '\\$&')).join('|'), 'g');
}
