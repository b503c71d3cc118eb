import { type Allowance, DAMAGED, type Member, TOO_LARGE } from '../containers/member.js';
import { metadataText } from './metadata.js';

// The first magic number of each Python version. The file's layout is defined in CPython's Python/marshal.c.
const VERSION = { '3.7': 3392, '3.8': 3400, '3.11': 3450, '3.13': 3550, '3.14': 3600 } as const;
const IS_REFERRED_TO = 0x80;
const FIXED_SIZES: Readonly<Record<string, number>> = { N: 0, F: 0, T: 0, S: 0, '.': 0, i: 4, g: 8, y: 16 };
const DEEPEST = 200;

type Item = string | Buffer | Item[] | undefined;

class Damaged extends Error {}

/** Parses the objects of a .pyc file, and collects the strings and constants of each code object. */
class Marshal {
  readonly members: Member[] = [];
  readonly #referred: Item[] = [];
  readonly #added = new Set<Item>();
  readonly #bytes: Buffer;
  readonly #version: number;
  readonly #allowance: Allowance;
  at: number;

  constructor(bytes: Buffer, allowance: Allowance) {
    this.#bytes = bytes;
    this.#allowance = allowance;
    this.#version = bytes.readUInt16LE(0);
    this.at = this.#version >= VERSION['3.7'] ? 16 : 12;
  }

  item(depth = 0): Item {
    if (depth > DEEPEST) throw new Damaged();
    const mark = this.#number(1);
    const index = mark & IS_REFERRED_TO ? this.#referred.push(undefined) - 1 : undefined;
    const item = this.#content(String.fromCharCode(mark & ~IS_REFERRED_TO), depth + 1);
    if (index !== undefined) this.#referred[index] = item;
    return item;
  }

  #take(size: number): Buffer {
    if (this.at + size > this.#bytes.length) throw new Damaged();
    this.at += size;
    return this.#bytes.subarray(this.at - size, this.at);
  }

  #number(size: number): number {
    return this.#take(size).readUIntLE(0, size);
  }

  #items(count: number, depth: number): Item[] {
    if (count > this.#bytes.length - this.at) throw new Damaged();
    return Array.from({ length: count }, () => this.item(depth));
  }

  /** Reads one object by its type letter: text, bytes, a collection, a slice, a reference, code or a fixed value. */
  #content(type: string, depth: number): Item {
    if ('zZaAut'.includes(type)) return metadataText(this.#take(this.#number('zZ'.includes(type) ? 1 : 4)));
    if (type === 's') return this.#take(this.#number(4));
    if (')([<>'.includes(type)) return this.#items(this.#number(type === ')' ? 1 : 4), depth);
    if (type === ':') return this.#items(3, depth);
    if (type === 'r') return this.#referred[this.#number(4)];
    if (type === 'c') return this.#code(depth);
    const size = type === 'l' ? 2 * Math.abs(this.#take(4).readInt32LE()) : FIXED_SIZES[type];
    if (size === undefined) throw new Damaged();
    this.#take(size);
    return undefined;
  }

  #code(depth: number): undefined {
    const isRecent = this.#version >= VERSION['3.11'];
    this.#take(this.#version >= VERSION['3.8'] && !isRecent ? 24 : 20);
    const fields = this.#items(8, depth);
    this.#take(4);
    this.#items(isRecent ? 2 : 1, depth);
    const [code, constants, names] = fields;
    const name = fields[isRecent ? 6 : 7];
    const place = typeof name === 'string' ? `in the code of ${name.slice(0, 80)}` : '';
    if (Buffer.isBuffer(code) && Array.isArray(constants) && Array.isArray(names))
      this.#assignments(code, constants, names, place);
    this.#addMembers(
      fields.slice(1).filter((field) => !Buffer.isBuffer(field)),
      place,
    );
  }

  /** Finds constants that are loaded and immediately stored under a name, and rebuilds them as `PASSWORD = "..."`. */
  #assignments(code: Buffer, constants: Item[], names: Item[], place: string): void {
    if (!this.#allowance.spend(code.length)) return;
    // These are the opcodes of LOAD_CONST and STORE_NAME.
    const [load, store] =
      this.#version < VERSION['3.13'] ? [100, 90] : this.#version < VERSION['3.14'] ? [83, 114] : [82, 116];
    for (let at = 0; at + 3 < code.length; at += 2) {
      if (code[at] !== load || code[at + 2] !== store) continue;
      const [value, name] = [constants[code[at + 1] as number], names[code[at + 3] as number]];
      if (typeof value !== 'string' || typeof name !== 'string' || /["\n]/.test(value)) continue;
      if (!this.#allowance.spend(name.length + value.length)) return;
      this.#added.add(value);
      this.members.push({ kind: 'text', place, text: `${name} = "${value}"` });
    }
  }

  /** Adds each object as a member once, however often it is referred to. */
  #addMembers(items: Item[], place: string): void {
    for (const item of items) {
      if (item === undefined || this.#added.has(item)) continue;
      this.#added.add(item);
      if (typeof item === 'string') this.members.push({ kind: 'text', place, text: item });
      else if (Array.isArray(item)) for (const inner of item) items.push(inner);
      else this.members.push({ kind: 'framing', bytes: item });
    }
  }
}

/**
 * Yields the strings and constants of a compiled Python file (.pyc), so that the scrub can search them. If the file
 * cannot be parsed, it is reported as damaged and its raw bytes are searched.
 */
export function* bytecodeMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const marshal = new Marshal(bytes, allowance);
  try {
    marshal.item();
  } catch (error) {
    if (!(error instanceof Damaged)) throw error;
    return yield* [DAMAGED, { kind: 'framing', bytes }];
  }
  yield* marshal.members;
  yield { kind: 'framing', bytes: bytes.subarray(marshal.at) };
  if (!allowance.spend(0)) yield TOO_LARGE;
}
