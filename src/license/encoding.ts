import { textOf } from '../core/text.js';

/** Windows PowerShell and Notepad save as UTF-16. */
export function asUtf8(bytes: Buffer): Buffer {
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff && 'utf-16be';
  return encoding ? Buffer.from(new TextDecoder(encoding).decode(bytes)) : bytes;
}

/** The text of a file that may state terms. */
export function decoded(bytes: Buffer): string {
  return textOf(asUtf8(bytes));
}
