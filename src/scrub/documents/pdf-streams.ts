import { MIB } from '../../core/limits.js';
import type { Allowance, Member } from '../containers/member.js';
import { PIXELS } from '../containers/member.js';
import type { Range } from '../rule.js';

// The syntax is that of ISO 32000-1, section 7.3.8.

const IMAGE = /\/Subtype\s*\/Image/;
/** PDF.js holds several copies of a stream, so a small file with a larger one than this would pass the bound on memory. */
const LONGEST_STREAM = 16 * MIB;

/** Few streams grow by more. Room that is never written to takes no memory, whereas joining pieces doubles it. */
const USUAL_GROWTH = 32;

/** The data of the first stream at or after an offset, and the dictionary that describes it. */
function nextStream(bytes: Buffer, from: number): (Range & { dictionary: string }) | undefined {
  for (let word = bytes.indexOf('stream', from); word !== -1; word = bytes.indexOf('stream', word + 6)) {
    const start = word + (/^stream\r?\n/.exec(bytes.toString('latin1', word, word + 8))?.[0].length ?? 0);
    if (start === word || !/>>\s*$/.test(bytes.toString('latin1', Math.max(word - 32, 0), word))) continue;
    const end = bytes.indexOf('endstream', start);
    const before = bytes.subarray(from, word);
    return end === -1
      ? undefined
      : { start, end, dictionary: before.toString('latin1', before.lastIndexOf(' obj') + 1) };
  }
  return undefined;
}

/** An XFA form keeps what was typed into it as XML, which PDF.js does not show as text. */
function isFormData(data: Buffer): boolean {
  return /^\s*</.test(data.toString('latin1', 0, 16)) && data.includes('<xfa:datasets');
}

/** Returns how many bytes it used, as deflated data may hold the word that ends a stream. */
function* streamMembers(
  dictionary: string,
  rest: Buffer,
  size: number,
  allowance: Allowance,
): Generator<Member, number> {
  const filter = /\/Filter\s*\[?\s*\/(\w+)/.exec(dictionary)?.[1];
  const data = rest.subarray(0, size);
  if (filter === 'DCTDecode') yield { kind: 'file', name: 'a picture', bytes: data };
  else if (filter !== 'FlateDecode') yield { kind: 'framing', bytes: data };
  else if (size > 2 && !IMAGE.test(dictionary)) {
    const most = Math.max(LONGEST_STREAM, 3 * size);
    // PDF.js passes over a damaged stream in silence, and sets no limit on a large one.
    const inflated = allowance.inflateZlib(rest, { most, expected: Math.min(most, USUAL_GROWTH * size) });
    if ('kind' in inflated) yield inflated;
    else if (dictionary.includes('/ObjStm') || isFormData(inflated.bytes))
      yield { kind: 'framing', bytes: inflated.bytes };
    if ('used' in inflated) return inflated.used;
  }
  return size;
}

/**
 * The file's own bytes: everything between its streams, and the streams that PDF.js does not show. It adds to `between`
 * each range that lies outside the streams.
 */
export function* storedMembers(bytes: Buffer, allowance: Allowance, between: Range[]): Generator<Member> {
  const isEncrypted = bytes.includes('/Encrypt');
  let at = 0;
  for (let stream = nextStream(bytes, at); stream; stream = nextStream(bytes, at)) {
    const { start, end, dictionary } = stream;
    between.push({ start: at, end: start });
    yield { kind: 'framing', bytes: bytes.subarray(at, start) };
    at = end;
    if (IMAGE.test(dictionary)) yield PIXELS;
    if (isEncrypted) yield { kind: 'framing', bytes: bytes.subarray(start, end) };
    else at = Math.max(end, start + (yield* streamMembers(dictionary, bytes.subarray(start), end - start, allowance)));
  }
  between.push({ start: at, end: bytes.length });
  yield { kind: 'framing', bytes: bytes.subarray(at) };
}
