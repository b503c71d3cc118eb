import { checkSnowflake } from './identities/chat-ids.js';
import { endOf, isDigit, isLetter, isUpper, type Scan } from './rule.js';
import { checkUnmarkedShapes } from './secrets/tokens.js';
import { checkUnknownToken } from './secrets/unknown-tokens.js';

const RUN = /[\w+/-]+/y;
const BASE64_LINE = /(?:\r?\n|\\n)[ \t]{0,40}[A-Za-z\d+/]{2,100}={0,2}(?=\r?\n|\\n|["'<]|$)/y;
const WRAP_WIDTHS = [60, 64, 70, 72, 76, 80];
/** Data of this length is scanned whatever it holds; shorter data only if it decodes to text. */
const BLOB = 256;

/** In base64 of ASCII, each group of four starts with one of these; H starts gzip, / a byte order mark, A a NUL. */
const MAY_ENCODE_TEXT = /^(?:[AC-Za-f/][\w+/-]{3}){2}|^[2-7][\da-fA-F][02-7]|^iVBOR|^[\w+/]{40,}={0,2}$/;

/** Words and paths seldom switch between capitals, small letters and digits; tokens and encoded data do all the time. */
function isRestless(text: string, start: number, end: number): boolean {
  let switches = 0;
  let previous = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    const kind = isDigit(code) ? 1 : isUpper(code) ? 2 : isLetter(code) ? 3 : 0;
    if (kind !== previous && kind !== 0 && previous !== 0 && !(previous === 2 && kind === 3) && ++switches > 3)
      return true;
    previous = kind;
  }
  return false;
}

/** Follows base64 that is wrapped over lines, as MIME, PEM and the base64 command write it. */
function endOfWrapped(text: string, start: number, end: number): number {
  if (!WRAP_WIDTHS.includes(end - start) || /^[\da-f]+$/.test(text.slice(start, end))) return end;
  let last = end;
  for (let next = endOf(BASE64_LINE, text, last); next !== -1; next = endOf(BASE64_LINE, text, last)) {
    const isShort = next - last < end - start;
    last = next;
    if (isShort) break;
  }
  return last;
}

function isReadable(bytes: Buffer): boolean {
  // A NUL after each letter is UTF-16, which PowerShell's -EncodedCommand takes.
  return /^(?:[\t\n\r -~]|[\xc2-\xf4][\x80-\xbf]{1,3}){12}|^(?:\xff\xfe)?(?:[\t\n\r -~]\0){8}|^\x1f\x8b\x08/.test(
    bytes.toString('latin1', 0, 48),
  );
}

function isPicture(bytes: Buffer): boolean {
  return /^(?:\x89PNG|GIF8|RIFF|\xff\xd8\xff)/.test(bytes.toString('latin1', 0, 4));
}

/** Returns whether the run was encoded data, and so no token itself. */
function decode({ text, decoded }: Scan, start: number, end: number): boolean {
  const run = text.slice(start, end);
  // Ids and paths are the common case, and a few characters show that they are not encoded text.
  if (run.length < BLOB && !MAY_ENCODE_TEXT.test(run)) return false;
  const encoding = /^[\da-f]+$/i.test(run.slice(0, BLOB)) ? 'hex' : 'base64';
  const bytes = Buffer.from(run.replaceAll('\\n', ''), encoding);
  if (run.length < BLOB && !isReadable(bytes) && !isPicture(bytes)) return false;
  decoded(start, end, bytes, encoding);
  return true;
}

/** Wakes at each long run of the characters that tokens and base64 are made of. */
export function checkLongRun(scan: Scan, at: number): number {
  const { text } = scan;
  const end = endOf(RUN, text, at);
  if (!isRestless(text, at, end)) {
    if (end - at <= 20 && isDigit(text.charCodeAt(at))) checkSnowflake(scan, at, end);
    return end;
  }
  const before = text[at - 1];
  const start = at + (before === '\\' && 'nrt'.includes(text.charAt(at)) ? 1 : 0);
  if (text[end] === '.' || text[end] === ':') checkUnmarkedShapes(scan, start);
  const wrappedEnd = endOfWrapped(text, start, end);
  const paddedEnd = endOf(/={0,2}/y, text, wrappedEnd);
  if (!decode(scan, start, paddedEnd) && wrappedEnd === end) checkUnknownToken(scan, start, paddedEnd);
  return paddedEnd;
}
