import { checkSnowflake } from './identities/chat-ids.js';
import type { Decoder, Edit } from './readers/stretches.js';
import { type DocumentedRule, type Encoding, endOf, isDigit, isLetter, isUpper, type Scan } from './rule.js';
import { checkUnmarkedShapes, UNMARKED_EXAMPLES } from './secrets/tokens.js';
import { checkUnknownToken } from './secrets/unknown-tokens.js';

const RUN = /[\w+/-]+/y;
const NOT_HEX = /[^\da-f]/i;
const PADDING = /={0,2}/y;
const BASE64_LINE = /\r?\n[ \t]*[A-Za-z\d+/]+={0,2}(?=\r?\n|["'<]|$)/y;
/** Base64 lines of these widths are treated as wrapped data even if they do not decode to text, as in a certificate. */
const WRAP_WIDTHS = [60, 64, 70, 72, 76, 80];
/** Narrower lines are joined by `narrowLines`, because one such line is too short to be recognised as data. */
const NARROWEST_WRAP = 32;
/** A longer line usually holds all of its data, so a word on the next line is not taken as a continuation. */
const WIDEST_USUAL_WRAP = 200;
/** A run of this length is always decoded and scanned. A shorter one is scanned only if it decodes to text. */
const BLOB = 256;

/**
 * A quick test before decoding. Each group of four in base64 starts with a character that shows what it encodes: C to f
 * for ASCII, w to 8 for other UTF-8, H for gzip, / for a byte order mark and A for a NUL.
 */
const MAY_ENCODE_TEXT = /^(?:[AC-Za-fw-z0-8/][\w+/-]{3}){2}|^[2-7][\da-fA-F][02-7]|^iVBOR|^UEsDB|^[\w+/]{40,}={0,2}$/;

/** For each ASCII character: 1 for a digit, 2 for a capital, 3 for a small letter and 0 for any other. */
const KINDS = Uint8Array.from({ length: 128 }, (_, code) =>
  isDigit(code) ? 1 : isUpper(code) ? 2 : isLetter(code) ? 3 : 0,
);
/** 1 for each pair of kinds that is a switch. A capital before a small letter is none, because words start so. */
const SWITCHES = Uint8Array.of(0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 0);

/**
 * Whether the range switches often between capitals, small letters and digits. Tokens and encoded data do, whereas
 * words and paths seldom do.
 */
export function mixesCharacterKinds(text: string, start: number, end: number): boolean {
  let switches = 0;
  let previous = 0;
  for (let at = start; at < end && switches < 4; at++) {
    const kind = KINDS[text.charCodeAt(at)] ?? 0;
    switches += SWITCHES[4 * previous + kind] as number;
    previous = kind;
  }
  return switches === 4;
}

/** Where base64 ends if it is wrapped over several lines, as MIME, PEM and the base64 command write it. */
function endOfWrapped(text: string, start: number, end: number): number {
  let last = end;
  for (let next = endOf(BASE64_LINE, text, last); next !== -1; next = endOf(BASE64_LINE, text, last)) {
    const { length } = text.slice(last, next).replace(/^\s*|=+$/g, '');
    // A line that is longer than the first is not a continuation, and is checked separately.
    if (length > end - start) break;
    if (
      last === end &&
      end - start > WIDEST_USUAL_WRAP &&
      length < end - start &&
      !continuesText(text, start, end, next)
    )
      break;
    const isShort = next - last < end - start;
    last = next;
    if (isShort) break;
  }
  return last;
}

function isReadable(bytes: Buffer): boolean {
  // A NUL after each letter means UTF-16, which PowerShell's -EncodedCommand takes.
  return /^(?:[\t\n\r -~]|[\xc2-\xf4][\x80-\xbf]{1,3}){12}|^(?:\xff\xfe)?(?:[\t\n\r -~]\0){8}|^\x1f\x8b\x08|^PK\x03\x04/.test(
    bytes.toString('latin1', 0, 48),
  );
}

/** Whether a line of base64 consists of whole groups of four, and the shorter line after it also decodes to text. */
function continuesText(text: string, start: number, end: number, next: number): boolean {
  return (end - start) % 4 === 0 && isReadable(decodeRun(text.slice(end, next), 'base64'));
}

function isPicture(bytes: Buffer): boolean {
  return /^(?:\x89PNG|GIF8|RIFF|\xff\xd8\xff)/.test(bytes.toString('latin1', 0, 4));
}

export function decodeRun(run: string, encoding: Encoding): Buffer {
  return Buffer.from(encoding === 'hex' ? run.replace(/\s/g, '') : run, encoding);
}

/**
 * Whether the run starts as encoded text or a picture. Most runs are ids and paths, which a few characters rule out.
 */
function startsAsData(run: string, encoding: Encoding): boolean {
  if (!MAY_ENCODE_TEXT.test(run)) return false;
  const bytes = decodeRun(run.slice(0, 96), encoding);
  return isReadable(bytes) || isPicture(bytes);
}

/** What surrounds a line break between a short run of base64 and a line that holds only another such run. */
export const AROUND_NARROW_BREAK: RegExp =
  /(?=[ \t]*([A-Za-z\d+/]{4,31})={0,2}(?:[\r\n"'<]|$))(?<=(?<![\w+/])([A-Za-z\d+/]{4,31})(\r?\n))/;
const NARROW_BREAK = new RegExp(`\\n${AROUND_NARROW_BREAK.source}`, 'g');
/** This many characters of narrow lines are enough to tell whether they are encoded data. */
const NARROW_SAMPLE = 256;

/** The edit that joins the narrow lines around a match of `AROUND_NARROW_BREAK`, if they hold data. */
export function narrowLinesAt(text: string, found: RegExpExecArray, from: number): Edit | undefined {
  const [, second = '', first = '', lineBreak = ''] = found;
  const firstEnd = found.index + 1 - lineBreak.length;
  const start = firstEnd - first.length;
  if (start < from || second.length > first.length || (second.length < first.length && first.length < 16)) return;
  const sample = text.slice(start, start + NARROW_SAMPLE);
  const head = sample.slice(0, endOfWrapped(sample, 0, first.length)).replace(/\s/g, '');
  if (!mixesCharacterKinds(head, 0, head.length) || !startsAsData(head, NOT_HEX.test(head) ? 'base64' : 'hex')) return;
  const end = endOfWrapped(text, start, firstEnd);
  return { start, end, text: text.slice(start, end).replace(/\s/g, '') };
}

/** Joins base64 or hex that is wrapped in narrow lines. */
export const narrowLines: Decoder = (text, from) => {
  NARROW_BREAK.lastIndex = from;
  for (let found = NARROW_BREAK.exec(text); found; found = NARROW_BREAK.exec(text)) {
    const edit = narrowLinesAt(text, found, from);
    if (edit) return edit;
  }
  return undefined;
};

/** Has a run scanned as encoded data, judged as a token, or both. Returns where it ends, with any wrapped lines. */
function checkDataOrToken(scan: Scan, start: number, end: number): number {
  const { text } = scan;
  const head = text.slice(start, Math.min(end, start + BLOB));
  const encoding = /^[\da-f]+$/i.test(head) ? 'hex' : 'base64';
  const isData = startsAsData(head, encoding);
  const mayWrap = isData || (encoding === 'base64' && WRAP_WIDTHS.includes(end - start));
  const wrappedEnd = mayWrap && end - start >= NARROWEST_WRAP ? endOfWrapped(text, start, end) : end;
  const paddedEnd = endOf(PADDING, text, wrappedEnd);
  if (isData || paddedEnd - start >= BLOB) scan.decoded(start, paddedEnd, encoding);
  // Decoding as hex stops at the first non-hex character, and base64 of many zero bytes starts like hex, so try both.
  if (encoding === 'hex' && NOT_HEX.test(text.slice(start, end))) scan.decoded(start, paddedEnd, 'base64');
  // A token that is followed by a word on the next line is still a token, and not the first line of wrapped data.
  if (!isData && /^(?:\s+[A-Z]?[a-z]+)?$/.test(text.slice(end, wrappedEnd)))
    checkUnknownToken(scan, start, endOf(PADDING, text, end));
  return paddedEnd;
}

function checkLongRun(scan: Scan, at: number): number {
  const { text } = scan;
  const end = endOf(RUN, text, at);
  if (!mixesCharacterKinds(text, at, end)) {
    if (end - at <= 20 && isDigit(text.charCodeAt(at))) checkSnowflake(scan, at, end);
    return end;
  }
  if (text[end] === '.' || text[end] === ':') checkUnmarkedShapes(scan, at);
  return checkDataOrToken(scan, at, end);
}

/**
 * Checks each long run of the characters that tokens and base64 are made of. The run may be encoded data, which is
 * decoded and scanned, or a token of an unknown provider. This rule has no triggers: the prefilter calls it at the
 * start of every such run.
 */
export const longRunRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc4648, and the form that most tokens share',
  hits: [...UNMARKED_EXAMPLES.hits, 'Send qv_live_«a32» along.', '«a64»⏎Thanks', 'Discord user 41«d16»'],
  misses: [
    ...UNMARKED_EXAMPLES.misses,
    'Send price_«a24» along.',
    '«a64»⏎«b20»',
    'commit «h40»',
    'nightly-menu-export-«uuid»',
  ],
  triggers: [],
  check: checkLongRun,
};
