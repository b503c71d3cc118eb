import { finding, type RawFinding } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { Refusal } from './refusal.js';
import { type Extension, isAttribute, isNumeric } from './tar-extensions.js';
import type { TarHeader } from './tar-header.js';

const MOST_TEXT = 16 * MIB;
const MOST_EXTENSION_BYTES = 64 * MIB;
const LONGEST_EXTENSION = MIB;
const GENERIC_OWNERS = new Set(['', 'root', 'wheel', 'staff', 'users', 'nobody', 'nogroup']);

function tooMuchText(): Refusal {
  return new Refusal('archive/limit', 'the headers carry too much text');
}

/**
 * Collects the text in an archive's headers, such as owner names, comments and extended attributes, so that the scrub
 * can scan it. Extractors do not show this text, but it is published along with the files.
 */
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

  /** Adds each run of UTF-8 or UTF-16 text in binary data, if the run is at least `shortest` bytes long. */
  addBytes(bytes: Buffer, shortest = 1): void {
    if (bytes.length > MOST_TEXT) throw tooMuchText();
    const raw = bytes.toString('latin1');
    for (const [run] of raw.matchAll(/[^\x00-\x08\x0e-\x1f]+/g)) if (run.length >= shortest) this.add(run);
    for (const [run] of raw.matchAll(/(?:[ -~]\0){2,}[ -~]?/g))
      if (run.length >= shortest) this.add(run.replaceAll('\0', ''));
  }

  /** Refuses the archive if one extension header is too large, or all of them together are. */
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
    if (GENERIC_OWNERS.has(name)) return;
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
