import type { Code } from '../model/finding.js';
import type { Scanner, Span } from '../scrub/scanner.js';

/** The secrets and identities in a text. */
export function privateSpans(text: string, path: string, scanner: Scanner): Span[] {
  const spans = scanner.findSpans(text, path).filter(({ code }) => !code.startsWith('unicode/'));
  return spans.map((span, index) => toClosingQuote(text, span, spans[index + 1]?.start ?? text.length));
}

/** A passphrase may be known by its first word alone, so a secret that opens a quoted value takes the rest with it. */
function toClosingQuote(text: string, span: Span, nextStart: number): Span {
  const quote = /[:=] ?(["'])$/.exec(text.slice(Math.max(0, span.start - 3), span.start))?.[1];
  if (quote === undefined || !span.code.startsWith('secret/')) return span;
  const rest = text.slice(span.end, nextStart);
  const stop = rest.search(quote === '"' ? /["\r\n]/ : /['\r\n]/);
  return { ...span, end: span.end + (stop < 0 ? rest.length : stop) };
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
