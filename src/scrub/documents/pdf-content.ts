// Extracts text from a PDF's content stream without PDF.js. ISO 32000-1 defines the operators in section 9.4, and the
// strings in section 7.3.4.

/**
 * A string in parentheses. The closing one is optional, so that no part of a damaged stream is read twice. The limit on
 * length is from annex C.
 */
const LITERAL = String.raw`\(((?:[^\\()]+|\\.|\([^\\()]{0,200}\)){0,32767})\)?`;
const HEX = String.raw`<([\da-fA-F\s]+)>`;
/** A move to the right by at least a fifth of the font's size between two strings, which is read as a space. */
const WORD_GAP = String.raw`(-(?:[2-9]\d\d|\d{4,9})(?:\.\d{0,9})?(?=\s{0,9}[(<]))`;
const NEW_LINE = `T[dDm*]|ET|['"]`;
const PIECE = new RegExp(`${LITERAL}|${HEX}|${WORD_GAP}|${NEW_LINE}`, 'gs');

const FONT_CHOICE = /\/([^\s/()<>[\]]{1,127})\s+[-\d.]{1,20}\s+Tf\b/g;

/** The names of the fonts that a stream uses. The set is empty unless the stream is the content of a page. */
export function fontsUsed(content: Buffer): Set<string> {
  const fonts = new Set<string>();
  if (!content.includes('Tf') || !content.includes('BT')) return fonts;
  for (const [, name = ''] of content.toString('latin1').matchAll(FONT_CHOICE)) fonts.add(name);
  return fonts;
}

function unescaped(literal: string): string {
  return literal.replace(/\\(?:([0-7]{1,3})|\r?\n|(.))/gs, (_, octal, other = '') =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8) & 255) : /[nrtbf]/.test(other) ? ' ' : other,
  );
}

/**
 * The strings of a page's content, read as Latin-1. That gives the right letters unless a font is embedded as a subset.
 */
export function textOfContent(content: Buffer): Buffer {
  // A buffer is used because joining millions of small strings would take many times their size in memory.
  const text = Buffer.allocUnsafe(2 * content.length);
  let length = 0;
  for (const piece of content.toString('latin1').matchAll(PIECE)) length += text.write(textOfPiece(piece), length);
  return text.subarray(0, length);
}

function textOfPiece([, literal, hex, gap]: RegExpMatchArray): string {
  if (literal === undefined && hex === undefined) return gap ? ' ' : '\n';
  const text = hex ? Buffer.from(hex.replace(/\s/g, ''), 'hex').toString('latin1') : unescaped(literal ?? '');
  // Some fonts take two bytes for each letter.
  return text.replace(/[\0-\x08]/g, '');
}
