import type { Code, Severity } from '../core/finding.js';
import { CATALOGUE } from '../core/finding.js';
import type { Position } from '../core/text.js';
import { gzipMembers } from './containers/gzip.js';
import { Allowance, type Member } from './containers/member.js';
import { joinedRuns } from './containers/office.js';
import { tarMembers } from './containers/tar.js';
import { zipMembers } from './containers/zip.js';
import type { Coverage } from './context.js';
import type { Engine } from './engine.js';
import { formatOf, utf16ToUtf8, withoutNuls } from './formats.js';
import { decodeRun } from './long-runs.js';
import type { Quota } from './quota.js';
import type { Encoding, Match } from './rule.js';
import { narrowStringsOf, stringsOf, wideStringsOf } from './strings.js';

/** A match, placed in its file. */
export interface Leak extends Partial<Position> {
  code: Code;
  severity: Severity;
  message: string;
  /** What a waiver is tied to. */
  value: Buffer;
}

/** Containers and encodings inside one another. */
const DEEPEST = 6;
/** Documentation shows the first characters of an encoded archive, which cannot be opened and hold nothing. */
const SHORTEST_CONTAINER = 96;
/** Each level of encoding is held in memory while the next is read, so only the first may be of any size. */
const LONGEST_INNER_RUN = 32 * 1024 * 1024;
const READERS = { zip: zipMembers, gzip: gzipMembers, tar: tarMembers };

/** Positions for offsets that come in order, at a cost linear in the text however many share a line. */
function positions(bytes: Buffer): (offset: number) => Position {
  let [line, column] = [1, 1];
  let at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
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

function unopened(reason: string): Omit<Leak, 'value'> {
  const message = `a container was not scanned in full, because ${reason}`;
  return { code: 'secret/unopened-container', severity: 'error', message };
}

/** The scan of one file, through whatever it is wrapped in. */
export class ContentScan {
  readonly #engine: Engine;
  readonly #allowance: Allowance;
  readonly #quota: Quota;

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
    if (format === 'utf-16le' || format === 'utf-16be')
      return { leaks: this.#utf16(bytes, format, path, depth), coverage: 'text' };
    if (format === 'utf-32') return { leaks: this.#text(withoutNuls(bytes), path, depth, true), coverage: 'binary' };
    if (format === 'binary' || format === 'media')
      return { leaks: this.#strings(bytes, path, depth), coverage: format };
    const reason = format === 'sealed' ? 'its format is not zip, gzip or tar' : 'it is nested too deeply';
    const members =
      format === 'sealed' || depth >= DEEPEST
        ? [{ kind: 'unreadable', reason } as const]
        : READERS[format](bytes, this.#allowance);
    const leaks = this.#container(bytes, members, path, depth + 1);
    return {
      leaks,
      coverage: leaks.some(({ code }) => code === 'secret/unopened-container') ? 'unopened' : 'container',
    };
  }

  match(bytes: Buffer, path: string, depth = 0, binary = false): Match[] {
    return this.#engine(bytes, {
      path,
      binary,
      quota: this.#quota,
      scanDecoded: (run, encoding) => this.#decoded(run, encoding, path, depth),
    });
  }

  #decoded(run: string, encoding: Encoding, path: string, depth: number): Omit<Leak, 'value'>[] {
    if (depth >= DEEPEST) return [unopened('it is nested too deeply')];
    if (depth > 0 && run.length > LONGEST_INNER_RUN) return [unopened('it unpacks to too much')];
    const bytes = decodeRun(run, encoding);
    const { leaks, coverage } = this.read(bytes, path, depth + 1);
    const isExcerpt = coverage === 'unopened' && bytes.length < SHORTEST_CONTAINER;
    return isExcerpt ? leaks.filter(({ code }) => code !== 'secret/unopened-container') : leaks;
  }

  #text(bytes: Buffer, path: string, depth: number, binary = false): Leak[] {
    const matches = this.match(bytes, path, depth, binary);
    if (matches.length === 0) return [];
    const locate = positions(bytes);
    return matches.map(({ code, severity, message = CATALOGUE[code].summary, start, end }) => {
      return { code, severity, message, value: bytes.subarray(start, end), ...(!binary && locate(start)) };
    });
  }

  #strings(bytes: Buffer, path: string, depth: number): Leak[] {
    return this.#text(stringsOf(bytes), path, depth, true);
  }

  /** A file that starts as UTF-16 may go on as UTF-8, when two programs have appended to it. */
  #utf16(bytes: Buffer, format: 'utf-16le' | 'utf-16be', path: string, depth: number): Leak[] {
    return this.#text(utf16ToUtf8(bytes, format), path, depth).concat(
      this.#text(narrowStringsOf(bytes), path, depth, true),
    );
  }

  #container(bytes: Buffer, members: Iterable<Member>, path: string, depth: number): Leak[] {
    const found: Leak[][] = [];
    const framing: Buffer[] = [];
    let reason: string | undefined;
    for (const member of members) {
      if (this.#quota.dropped === 'error') break;
      if (member.kind === 'unreadable') reason ??= member.reason;
      else if (member.kind === 'framing') framing.push(member.bytes, Buffer.alloc(2));
      else found.push(this.#member(member.name, member.bytes, path, depth));
    }
    found.push(this.#strings(Buffer.concat(framing), path, depth));
    if (reason) found.push([{ ...unopened(reason), value: bytes }]);
    return found.flat();
  }

  #member(name: string, bytes: Buffer, path: string, depth: number): Leak[] {
    const inner = name === '' ? path : `${path}/${name}`;
    const { leaks } = this.read(bytes, inner, depth);
    const joined = joinedRuns(name, bytes);
    const seen = new Set(joined && leaks.map(({ value }) => value.toString()));
    const split = joined ? this.#text(joined, inner, depth).filter(({ value }) => !seen.has(value.toString())) : [];
    return leaks.concat(split).map(({ line, column, ...leak }) => {
      const place = [name && `in ${name}`, line && `at line ${line}`].filter(Boolean).join(' ');
      return { ...leak, message: place === '' ? leak.message : `${leak.message}, ${place}` };
    });
  }
}
