const NEWLINE = 10;

function mix(hash: number, code: number): number {
  return (Math.imul(hash, 31) + code) | 0;
}

/**
 * Numbers the lines of a text, each of which is a different word. It is a hash table of offsets into that text, because
 * a search looks up only a few of tens of thousands of words, and a `Map` of them all would take most of its time.
 */
export class WordList {
  /** The offset of each word. One more offset follows, as if there were another word. */
  readonly #starts: Uint32Array;
  /** Holds each word's number plus 1, at the slot for its hash or else at the next free one. */
  readonly #slots: Uint32Array;

  constructor(
    readonly text: string,
    readonly count: number,
  ) {
    this.#starts = new Uint32Array(this.count + 1);
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * this.count + 1)));
    for (let number = 0, at = 0; number < this.count; number++) {
      let hash = 0;
      for (; at < text.length && text.charCodeAt(at) !== NEWLINE; at++) hash = mix(hash, text.charCodeAt(at));
      let slot = this.#firstSlot(hash);
      while (this.#slots[slot] !== 0) slot = this.#nextSlot(slot);
      this.#slots[slot] = number + 1;
      this.#starts[number + 1] = ++at;
    }
  }

  wordAt(number: number): string {
    return this.text.slice(this.#starts[number], (this.#starts[number + 1] as number) - 1);
  }

  numberOf(word: string): number | undefined {
    let hash = 0;
    for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
    for (let slot = this.#firstSlot(hash); this.#slots[slot] !== 0; slot = this.#nextSlot(slot)) {
      const number = (this.#slots[slot] as number) - 1;
      const start = this.#starts[number] as number;
      if (this.#starts[number + 1] === start + word.length + 1 && this.text.startsWith(word, start)) return number;
    }
    return undefined;
  }

  /** Similar words have neighbouring hashes, which the multiplication spreads over the table. */
  #firstSlot(hash: number): number {
    return (Math.imul(hash, 0x9e3779b1) >>> 8) & (this.#slots.length - 1);
  }

  #nextSlot(slot: number): number {
    return (slot + 1) & (this.#slots.length - 1);
  }
}
