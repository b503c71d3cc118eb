import { createHash } from 'node:crypto';

/** A random number generator that is seeded with a label, so that any test case can be reproduced. */
export class Dice {
  #pool: Buffer;
  #at = 0;

  constructor(label: string) {
    this.#pool = createHash('sha512').update(label).digest();
  }

  below(bound: number): number {
    if (this.#at === this.#pool.length) {
      this.#pool = createHash('sha512').update(this.#pool).digest();
      this.#at = 0;
    }
    this.#at += 4;
    return this.#pool.readUInt32LE(this.#at - 4) % Math.max(1, bound);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}
