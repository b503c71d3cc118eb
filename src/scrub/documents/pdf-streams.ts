import { MIB } from '../../core/limits.js';
import type { Allowance, Member } from '../containers/member.js';
import { PIXELS } from '../containers/member.js';
import type { Range } from '../rule.js';
import { fontsUsed, textOfContent } from './pdf-content.js';
import { type Leftovers, lastObjectIn } from './pdf-leftovers.js';

// Reads a PDF's raw streams without PDF.js, to find data that no page shows. ISO 32000-1 defines them in section 7.3.8.

const IMAGE = /\/Subtype\s*\/Image/;
const FONT_OR_INDEX = /\/Length[123]\b|\/Subtype\s*\/(?:Type1C|CIDFontType0C|OpenType)|\/Type\s*\/XRef/;
/** PDF.js keeps several copies of a stream, so a longer one could make even a small file exceed the memory limit. */
const LONGEST_STREAM = 16 * MIB;

/**
 * Few streams grow by more than this factor. Reserving that much is free until it is written to, whereas joining pieces
 * afterwards doubles the memory.
 */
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

/** An XFA form stores what was typed into it as XML, which PDF.js does not return as text. */
function isFormData(data: Buffer): boolean {
  return /^\s*</.test(data.toString('latin1', 0, 16)) && data.includes('<xfa:datasets');
}

/** Decodes ASCII85, which ReportLab uses. Five characters give four bytes, and "z" gives four zeros (section 7.4.3). */
function fromAscii85(data: Buffer): Buffer {
  const digits = data
    .toString('latin1')
    .replace(/^\s*<~|~.*|[^!-uz]/gs, '')
    .replaceAll('z', '!!!!!');
  const bytes = Buffer.alloc(4 * Math.ceil(digits.length / 5));
  for (let at = 0; at < digits.length; at += 5) {
    let value = 0;
    for (let digit = at; digit < at + 5; digit++) value = 85 * value + (digits.charCodeAt(digit) || 117) - 33;
    bytes.writeUInt32BE(value >>> 0, (at / 5) * 4);
  }
  return bytes.subarray(0, Math.floor((4 * digits.length) / 5));
}

interface Stream {
  number: string | undefined;
  dictionary: string;
  /** The bytes from the start of the stream's data to the end of the file. */
  rest: Buffer;
  size: number;
}

/** We cannot tell here whether a page shows this stream, so every stream is searched. */
function* decodedMembers({ number, dictionary }: Stream, bytes: Buffer, leftovers: Leftovers): Generator<Member> {
  const holdsObjects = dictionary.includes('/ObjStm');
  if (holdsObjects) leftovers.addObjectStream(dictionary, bytes.toString('latin1'));
  if (holdsObjects || isFormData(bytes)) return yield { kind: 'framing', bytes };
  if (FONT_OR_INDEX.test(dictionary)) return;
  const fonts = dictionary.includes('/EmbeddedFile') ? new Set<string>() : fontsUsed(bytes);
  if (fonts.size > 0 && number) leftovers.addContent(number, fonts);
  yield { kind: 'stream', bytes: fonts.size > 0 ? textOfContent(bytes) : bytes };
}

/** Decodes one stream. It returns how many bytes it used, because deflated data may contain the word "endstream". */
function* streamMembers(stream: Stream, allowance: Allowance, leftovers: Leftovers): Generator<Member, number> {
  const { dictionary, rest, size } = stream;
  const [, ascii85, filter] = /\/Filter\s*\[?\s*(\/ASCII85Decode\s*)?(?:\/(\w+Decode))?/.exec(dictionary) ?? [];
  const stored = rest.subarray(0, size);
  const data = ascii85 ? fromAscii85(stored) : stored;
  if (filter === 'DCTDecode') yield { kind: 'file', name: 'a picture', bytes: data };
  else if (filter !== 'FlateDecode') yield { kind: 'framing', bytes: data };
  if (data.length <= 2 || IMAGE.test(dictionary)) return size;
  if (filter === undefined) yield* decodedMembers(stream, data, leftovers);
  if (filter !== 'FlateDecode') return size;
  const most = Math.max(LONGEST_STREAM, 3 * size);
  // PDF.js silently skips a damaged stream, and has no limit on a large one, so both are detected here.
  const inflated = allowance.inflateZlib(ascii85 ? data : rest, {
    most,
    expected: Math.min(most, USUAL_GROWTH * size),
  });
  yield* 'kind' in inflated ? [inflated] : decodedMembers(stream, inflated.bytes, leftovers);
  return 'used' in inflated && !ascii85 ? inflated.used : size;
}

/**
 * Splits a PDF into pieces for the secret scan ("members"): its decoded streams and the bytes between them. It also
 * adds the range of each gap between streams to `between`, and the objects that it sees to `leftovers`, from which
 * removed pages are rebuilt.
 */
export function* storedMembers(
  bytes: Buffer,
  allowance: Allowance,
  between: Range[],
  leftovers: Leftovers,
): Generator<Member> {
  const isEncrypted = bytes.includes('/Encrypt');
  for (let at = 0; ; ) {
    const next = nextStream(bytes, at);
    const { start = bytes.length, end = start, dictionary = '' } = next ?? {};
    const objects = isEncrypted ? '' : bytes.toString('latin1', at, start);
    between.push({ start: at, end: start });
    leftovers.addObjects(objects);
    yield { kind: 'framing', bytes: bytes.subarray(at, start) };
    if (!next) return;
    at = end;
    if (IMAGE.test(dictionary)) yield PIXELS;
    const stream = { number: lastObjectIn(objects), dictionary, rest: bytes.subarray(start), size: end - start };
    if (isEncrypted) yield { kind: 'framing', bytes: bytes.subarray(start, end) };
    else at = Math.max(end, start + (yield* streamMembers(stream, allowance, leftovers)));
  }
}
