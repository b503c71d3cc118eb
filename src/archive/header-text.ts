import { finding, type RawFinding } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { Refusal } from './refusal.js';
import { type Extension, isAttribute, isNumeric } from './tar-extensions.js';
import type { TarHeader } from './tar-header.js';

const MOST_TEXT = 16 * MIB;
const MOST_EXTENSION_BYTES = 64 * MIB;
const LONGEST_EXTENSION = MIB;
const NOBODY_IN_PARTICULAR = new Set(['', 'root', 'wheel', 'staff', 'users', 'nobody', 'nogroup']);

function tooMuchText(): Refusal {
  return new Refusal('archive/limit', 'the headers carry too much text');
}

/** Gathers what headers say beyond names and sizes. No extractor shows it, yet it is published with the rest. */
export class HeaderText {
  readonly #lines = new Set<string>();
  readonly #codes = new Set<'archive/owner-names' | 'archive/extended-attributes'>();
  #length = 0;
  #extensionBytes = 0;

  add(line: string): void {
    if (line === '' || this.#lines.has(line)) return;
    this.#length += line.length;
    if (this.#length > MOST_TEXT) throw tooMuchText();
    this.#lines.add(line);
  }

  /** The text among binary data, be it UTF-8 or UTF-16. */
  addBytes(bytes: Buffer, shortest = 1): void {
    if (bytes.length > MOST_TEXT) throw tooMuchText();
    const raw = bytes.toString('latin1');
    for (const [run] of raw.matchAll(/[^\x00-\x08\x0e-\x1f]+/g)) if (run.length >= shortest) this.add(run);
    for (const [run] of raw.matchAll(/(?:[ -~]\0){2,}[ -~]?/g))
      if (run.length >= shortest) this.add(run.replaceAll('\0', ''));
  }

  countExtension(size: number): void {
    this.#extensionBytes += size;
    if (size > LONGEST_EXTENSION || this.#extensionBytes > MOST_EXTENSION_BYTES)
      throw new Refusal('archive/limit', 'the extension headers are too large');
  }

  addOwners({ owner, group }: TarHeader): void {
    this.#addOwner(owner);
    this.#addOwner(group);
  }

  addExtension(extension: Extension): void {
    for (const [key, value] of extension) {
      if (isAttribute(key)) this.#codes.add('archive/extended-attributes');
      if (key === 'uname' || key === 'gname') this.#addOwner(value);
      else if (key !== 'path' && !isNumeric(key)) this.add(`${key} ${value}`);
    }
  }

  #addOwner(name: string): void {
    if (NOBODY_IN_PARTICULAR.has(name)) return;
    this.#codes.add('archive/owner-names');
    this.add(name);
  }

  get findings(): RawFinding[] {
    return [...this.#codes].map((code) => finding(code, ''));
  }

  toString(): string {
    return Buffer.from([...this.#lines].join('\n'), 'latin1').toString();
  }
}
