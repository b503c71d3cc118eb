import { CATALOGUE } from '../core/finding.js';
import { addIfNew } from '../core/groups.js';
import { asUtf8, hasUtf8Bom, type Position, type WideEncoding } from '../core/text.js';
import { Framing } from './containers/framing.js';
import {
  Allowance,
  type Member,
  SHORTEST_CONTAINER,
  TOO_DEEP,
  TOO_LARGE,
  type Unreadable,
} from './containers/member.js';
import type { Coverage, UnreadPart } from './context.js';
import { isCompressed } from './documents/blobs.js';
import { READERS, type Reader } from './documents/readers.js';
import type { Engine } from './engine.js';
import { formatOf, isWide } from './formats.js';
import { isCertain, keyOf, type Leak, notAmong, plainOf, withPlace } from './leak.js';
import { decodeRun } from './long-runs.js';
import { Quota } from './quota.js';
import type { Encoding, Match } from './rule.js';
import { narrowStringsOf, stringsOf, wideStringsOf } from './strings.js';

/** The most levels of containers and encodings that are opened inside one another. */
const DEEPEST = 6;
/** Each level of encoding stays in memory while the next is read, so only the outermost level may be of any size. */
const LONGEST_INNER_RUN = 32 * 1024 * 1024;
/** The most leaks that `#withWaiverValues` handles. A file with more is unlikely to have a waiver for each. */
const MOST_WAIVED = 1000;

/**
 * Returns a function that turns a byte offset into a line and column. Offsets must be given in rising order, which
 * keeps the total cost linear in the text even when many share one line.
 */
function positions(bytes: Buffer): (offset: number) => Position {
  let [line, column] = [1, 1];
  let at = hasUtf8Bom(bytes) ? 3 : 0;
  return (offset) => {
    const passed = bytes.subarray(0, offset);
    for (let end = passed.indexOf(10, at); end !== -1; end = passed.indexOf(10, at))
      [line, column, at] = [line + 1, 1, end + 1];
    // Columns count UTF-16 units, as editors and SARIF do.
    for (; at < offset; at++)
      column += (bytes[at] as number) >= 0xf0 ? 2 : ((bytes[at] as number) & 0xc0) === 0x80 ? 0 : 1;
    return { line, column };
  };
}

function unopened({ cause, reason }: Unreadable, what = 'container'): Omit<Leak, 'value'> {
  const message = `a ${what} was not scanned in full, because ${reason}`;
  return { code: 'secret/unopened-container', severity: 'error', message, cause };
}

/**
 * API documentation often shows only the first lines of an encoded PDF, and that should not count as a damaged file.
 */
function isStartOfPdf(bytes: Buffer): boolean {
  return bytes.length < 1024 && formatOf(bytes) === 'pdf' && !bytes.includes('%%EOF');
}

/**
 * Scans the content of one file for secrets and identities. It detects the format, opens containers, documents and
 * encoded data recursively, and runs the engine, which matches the rules, on each piece of text that it finds.
 */
export class ContentScan {
  /** The kinds of content in the file that could not be read as text, such as pixels. */
  readonly unread = new Set<UnreadPart>();
  readonly #engine: Engine;
  readonly #allowance: Allowance;
  readonly #quota: Quota;
  /** While a raw PDF stream is read, only matches that pass this test are kept. */
  #counts: typeof isCertain | undefined;

  constructor(engine: Engine, size: number, quota: Quota) {
    this.#engine = engine;
    this.#allowance = new Allowance(size);
    this.#quota = quota;
  }

  read(bytes: Buffer, path: string, depth = 0): { leaks: Leak[]; coverage: Coverage } {
    const format = formatOf(bytes);
    if (format === 'text') return { leaks: this.#text(bytes, path, depth), coverage: 'text' };
    if (format === 'text-with-nuls') {
      const wide = this.#text(wideStringsOf(bytes), path, depth, true);
      return { leaks: this.#text(bytes, path, depth).concat(wide), coverage: 'text' };
    }
    if (isWide(format)) return { leaks: this.#wide(bytes, format, path, depth), coverage: 'text' };
    const reader = READERS[format];
    const leaks = this.#members(bytes, reader, path, depth);
    const isOpen = !leaks.some(({ code }) => code === 'secret/unopened-container');
    return { leaks, coverage: isOpen ? reader.coverage : 'unopened' };
  }

  match(bytes: Buffer, path: string, depth = 0, binary = false): Match[] {
    return this.#engine(bytes, {
      path,
      binary,
      quota: this.#quota,
      counts: this.#counts,
      scanDecoded: (run, encoding) => this.#decoded(run, encoding, path, depth),
    });
  }

  #decoded(run: string, encoding: Encoding, path: string, depth: number): Omit<Leak, 'value'>[] {
    if (depth >= DEEPEST) return [unopened(TOO_DEEP)];
    if (depth > 0 && run.length > LONGEST_INNER_RUN) return [unopened(TOO_LARGE)];
    const bytes = decodeRun(run, encoding);
    const hadBinary = this.unread.has('binary data');
    const read = this.read(bytes, path, depth + 1);
    // Any long random string decodes to binary data, so that is not worth reporting as unread.
    if (!hadBinary) this.unread.delete('binary data');
    // An author's name is dropped: the finding's value would be the encoded text, which cannot be compared with
    // `authors`.
    const leaks = read.leaks
      .filter(({ code }) => code !== 'identity/document-author')
      .map((leak) => ({ ...leak, plain: plainOf(leak) }));
    const isExcerpt = read.coverage === 'unopened' && (bytes.length < SHORTEST_CONTAINER || isStartOfPdf(bytes));
    return isExcerpt ? leaks.filter(({ cause }) => cause !== 'damage') : leaks;
  }

  #text(bytes: Buffer, path: string, depth: number, binary = false): Leak[] {
    const matches = this.match(bytes, path, depth, binary);
    if (matches.length === 0) return [];
    const locate = positions(bytes);
    return matches.map(({ code, message = CATALOGUE[code].summary, start, end, ...detail }) => {
      return { ...detail, code, message, value: bytes.subarray(start, end), ...(!binary && locate(start)) };
    });
  }

  #strings(bytes: Buffer, path: string, depth: number): Leak[] {
    return this.#text(stringsOf(bytes), path, depth, true);
  }

  /** Reads UTF-16 or UTF-32 text. If two programs appended to the file, part of it may be in a narrower encoding. */
  #wide(bytes: Buffer, encoding: WideEncoding, path: string, depth: number): Leak[] {
    const narrower = encoding.startsWith('utf-32') ? stringsOf(bytes) : narrowStringsOf(bytes);
    return this.#text(asUtf8(bytes, encoding), path, depth).concat(this.#text(narrower, path, depth, true));
  }

  /** Scans each piece, or member, that the reader takes out of a container or document. */
  #members(bytes: Buffer, reader: Reader, path: string, depth: number): Leak[] {
    const isFlat = reader.coverage === 'binary';
    const inner = isFlat ? depth : depth + 1;
    const [inText, raw, inStreams]: [Leak[][], Leak[][], Leak[][]] = [[], [], []];
    const framing = new Framing((joined) => raw.push(this.#strings(joined, path, inner)));
    // Programs write the same author into several kinds of metadata, and one finding is enough.
    const names = new Set<string>();
    const isNew = (name: string): boolean => addIfNew(names, name);
    let fault: Unreadable | undefined;
    for (const member of depth >= DEEPEST && !isFlat ? [TOO_DEEP] : reader.members(bytes, this.#allowance)) {
      if (this.#quota.dropped === 'error') break;
      if (member.kind === 'unreadable') fault ??= member;
      else if (member.kind === 'unread') this.unread.add(member.part);
      else if (member.kind === 'framing') framing.add(member.bytes);
      else if (member.kind === 'stream') inStreams.push(this.#stream(member.bytes, path, inner));
      else if (member.kind === 'file') raw.push(this.#member(member.name, member.bytes, path, inner));
      else if (member.kind === 'text' || isNew(member.text)) inText.push(this.#passage(member, path, inner));
    }
    framing.flush();
    if (fault) {
      this.unread.add('sealed content');
      raw.push([{ ...unopened(fault, reader.coverage === 'container' ? 'container' : 'document'), value: bytes }]);
    }
    // A value that was found in extracted text, with a page or row, is not reported again for the raw bytes that store
    // it.
    const known = new Set(inText.flat().map(keyOf));
    const leaks = inText.flat().concat(raw.flat().filter((leak) => known.size === 0 || !known.has(keyOf(leak))));
    if (inStreams.some(({ length }) => length > 0)) return leaks.concat(inStreams.flat().filter(notAmong(leaks)));
    return reader.isPacked && leaks.length > 0 ? this.#withWaiverValues(leaks, bytes, path, inner) : leaks;
  }

  /** Scans a raw PDF stream. It may be decoded wrongly, so only matches that cannot be chance are kept. */
  #stream(bytes: Buffer, path: string, depth: number): Leak[] {
    const [counts, format] = [this.#counts, formatOf(bytes)];
    this.#counts = isCertain;
    const isOpened = format === 'text' || isCompressed(format);
    const leaks = isOpened ? this.read(bytes, path, depth).leaks : this.#strings(bytes, path, depth);
    this.#counts = counts;
    return leaks
      .filter(
        ({ code, cause }) => cause !== 'damage' && code !== 'identity/document-author' && code !== 'identity/position',
      )
      .map((leak) => withPlace(leak, 'in data that no page shows'));
  }

  /**
   * Keeps stored waivers working. They record a value as it appears among the file's raw strings, where the bytes of
   * neighbouring values are attached to it.
   */
  #withWaiverValues(leaks: Leak[], bytes: Buffer, path: string, depth: number): Leak[] {
    const strings = new ContentScan(this.#engine, bytes.length, new Quota(MOST_WAIVED)).#strings(bytes, path, depth);
    const exact = new Set(strings.map(keyOf));
    return leaks.map((leak, index) => {
      if (index >= MOST_WAIVED || exact.has(keyOf(leak))) return leak;
      const wider = strings.find(({ code, value }) => code === leak.code && value.includes(leak.value));
      return wider ? { ...leak, waivedAs: wider.value } : leak;
    });
  }

  /** Scans text that a reader extracted. An author's name or a GPS position is a finding in itself. */
  #passage({ kind, place, text }: Extract<Member, { text: string }>, path: string, depth: number): Leak[] {
    const value = Buffer.from(text);
    const leaks = kind === 'position' ? [] : this.#text(value, path, depth);
    if (kind !== 'text') {
      const code = kind === 'author' ? 'identity/document-author' : 'identity/position';
      const { severity, summary } = CATALOGUE[code];
      if (this.#quota.admits(severity)) leaks.push({ code, severity, message: summary, value });
    }
    return leaks.map((leak) => withPlace(leak, place));
  }

  #member(name: string, bytes: Buffer, path: string, depth: number): Leak[] {
    return this.read(bytes, name === '' ? path : `${path}/${name}`, depth).leaks.map((leak) =>
      withPlace(leak, [name && `in ${name}`, leak.line && `at line ${leak.line}`].filter(Boolean).join(' ')),
    );
  }
}
