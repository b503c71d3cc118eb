import { CATALOGUE, type Code, digestOf, type RawFinding } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import type { Engine } from './engine.js';
import type { Match, Range } from './rule.js';
import { LONGEST_OPENING, wholeValues } from './whole-values.js';

/** A secret or an identity that a scan found. */
export interface FoundValue {
  code: Code;
  value: string;
  /** The digest that a waiver of the value's finding records. */
  digest: string;
}

export interface Observations {
  values: FoundValue[];
  /**
   * The decoded and extracted text that the file's raw bytes do not show, with one character for each byte. It is
   * undefined if there was too much to keep.
   */
  otherText: string | undefined;
}

const LONGEST_VALUE = 4096;
/** A match may be longer than one value: a private key is remembered line by line. */
const LONGEST_MATCH = 64 * 1024;
/** The limit on `otherText` is the file's own size, kept within these bounds. */
const OTHER_TEXT = { least: 4096, most: MIB };

/** Splits a key into its lines of data. Each of them leaks part of the key, whereas its BEGIN and END lines do not. */
function linesOf(value: string): string[] {
  const lines = value.split(/\s*\n\s*/).filter((line) => line === value || /^\S{16,}$/.test(line));
  return lines.filter((line) => line.length <= LONGEST_VALUE);
}

/**
 * The whole value, if the match covers only its start and the rest is on the same line. Otherwise "". Repeats of the
 * value must be replaced whole too.
 */
function widened(bytes: Buffer, match: Match): string {
  const before = bytes.toString('utf8', Math.max(0, match.start - LONGEST_OPENING), match.start);
  const head = before + bytes.toString('utf8', match.start, match.end);
  // One more line is included, to see whether the value continues there.
  const text =
    head +
    bytes
      .toString('utf8', match.end, match.end + LONGEST_VALUE)
      .split('\n', 2)
      .join('\n');
  const end = wholeValues(text, [{ ...match, start: before.length, end: head.length }])[0]?.end ?? 0;
  const whole = text.slice(before.length, end);
  return end > head.length && !whole.includes('\n') ? whole : '';
}

/** Version 0.1 read the digits of a percent escape as the start of the name after it, so its waivers include them. */
function withEscapeDigits(bytes: Buffer, { start, end }: Range): Range | undefined {
  return bytes[start - 3] === 0x25 ? { start: start - 2, end } : undefined;
}

/**
 * Wraps the engine that runs the scrub's rules, and records the values that it finds and the decoded text that it
 * reads, for one file at a time. Findings do not carry these, but they are needed to search other files for the same
 * values, and to mask them in output.
 */
export class Observer {
  #source: Buffer | undefined;
  #values: FoundValue[] = [];
  #texts: string[] = [];
  #room = 0;
  #partDigests = new Map<string | undefined, string | undefined>();

  readonly watch = (engine: Engine): Engine => {
    const onReading = (text: string): void => this.#keep(text.length, () => text);
    return (bytes, job) => {
      if (bytes !== this.#source) this.#keep(bytes.length, () => bytes.toString('latin1'));
      const matches = engine(bytes, { ...job, onReading });
      for (const match of matches) this.#note(bytes, match);
      return matches;
    };
  };

  /** Runs the scan of one file, and adds what was recorded to its result. */
  observe<Scan>(source: Buffer, scan: () => Scan): Scan & Observations {
    this.#source = source;
    this.#values = [];
    this.#texts = [];
    this.#room = Math.max(OTHER_TEXT.least, Math.min(OTHER_TEXT.most, source.length));
    this.#partDigests.clear();
    return { ...scan(), values: this.#values, otherText: this.#room < 0 ? undefined : this.#texts.join('\n') };
  }

  /**
   * Adds `partDigest` to a finding of the file that was scanned last. A waiver of the part of the value that is visible
   * without decoding then covers the finding too.
   */
  withPartDigest(found: RawFinding): RawFinding {
    const partDigest = this.#partDigests.get(found.digest);
    return partDigest === undefined ? found : { ...found, partDigest };
  }

  #keep(length: number, text: () => string): void {
    this.#room -= length;
    if (this.#room >= 0) this.#texts.push(text());
  }

  #note(bytes: Buffer, match: Match): void {
    const { code, start, end, plain, part = withEscapeDigits(bytes, match), encoded } = match;
    const { leak } = CATALOGUE[code];
    if (leak !== 'secret' && leak !== 'identity') return;
    const digest = digestOf(bytes.subarray(start, end));
    if (part) this.#partDigests.set(digest, digestOf(bytes.subarray(part.start, part.end)));
    if (encoded || end - start > LONGEST_MATCH) return;
    const forms = [bytes.toString('utf8', start, end), Buffer.from(plain ?? '', 'latin1').toString()];
    if (leak === 'secret') forms.push(widened(bytes, match));
    for (const value of forms.filter(Boolean).flatMap(linesOf)) this.#values.push({ code, value, digest });
  }
}
