import { CATALOGUE } from '../core/finding.js';
import type { Outcome } from '../core/outcome.js';
import { decodeText } from '../core/text.js';
import { formatOf, isWide } from '../scrub/formats.js';
import type { Redactor } from '../scrub/redactor.js';
import type { Span } from '../scrub/scanner.js';

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\0-\x08\x0e-\x1f\x7f]/gu;
/** Matches an invisible character, except the variation selector that ends an emoji before a space. */
const SPLITS_A_WORD = new RegExp(`${INVISIBLE.source}(?<!\\p{Extended_Pictographic}\\ufe0f(?=\\s))`, 'u');
/** Only these runs can hold an invisible character, and they are much quicker to find. */
const NOT_PLAIN = /[^\t\n\r -~]+\s?/g;

/**
 * Whether the page should mask as little as possible. If no leak is unresolved, the archive may pass, so the reviewer
 * must be able to read all that it tells an agent. Wide masks would let an author hide instructions inside a fake
 * secret.
 */
export function needsNarrowMasks({ findings }: Outcome): boolean {
  return !findings.some(({ code, severity }) => {
    const { leak, area, pending } = CATALOGUE[code];
    // A fault of the archive, such as a credential store in it, cannot be approved, so the archive will never pass.
    return severity === 'error' && (leak !== undefined || (area === 'archive' && !pending));
  });
}

/** The text as the scrub read it, so that its findings point at the same places. */
export function decoded(view: Uint8Array): string {
  // A Buffer arrives on another thread as a plain Uint8Array.
  const bytes = Buffer.from(view.buffer, view.byteOffset, view.length);
  const format = formatOf(bytes);
  return decodeText(bytes, isWide(format) ? format : 'utf-8');
}

/** Whether more would be masked without the text's invisible characters. */
export function hidesSecret(masker: Redactor, text: string, path: string, spans?: readonly Span[]): boolean {
  if (!text.match(NOT_PLAIN)?.some((run) => SPLITS_A_WORD.test(run))) return false;
  return covered(masker.spans(text.replace(INVISIBLE, ''), path)) > covered(spans ?? masker.spans(text, path));
}

function covered(spans: readonly Span[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}
