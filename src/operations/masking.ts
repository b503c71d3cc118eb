import type { Code } from '../model/finding.js';
import type { Scanner, Span } from '../scrub/scanner.js';
import { wholeValues } from '../scrub/whole-values.js';

/** The secrets and identities in a text. */
export function privateSpans(text: string, path: string, scanner: Scanner): Span[] {
  const spans = scanner.findSpans(text, path).filter(({ code }) => !code.startsWith('unicode/'));
  return wholeValues(text, spans);
}

/** Puts a label in the place of each line of each span. Line breaks stay, so that line numbers hold. */
export function withLabels(text: string, spans: readonly Span[], labelOf: (code: Code) => string): string {
  const parts = spans.map(({ code, start, end }, index) => {
    const before = text.slice(spans[index - 1]?.end ?? 0, start);
    return before + text.slice(start, end).replace(/[^\r\n]+/g, labelOf(code));
  });
  return parts.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** Mask a text whole before showing a part of it: one line of a private key is not known for what it is. */
export function maskedText(text: string, path: string, scanner: Scanner): string {
  return withLabels(text, privateSpans(text, path, scanner), () => '***');
}
