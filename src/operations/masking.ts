import type { Code } from '../model/finding.js';
import type { Scanner, Span } from '../scrub/scanner.js';

const LONGEST_OPENING = 120;

/** The secrets and identities in a text. */
export function privateSpans(text: string, path: string, scanner: Scanner): Span[] {
  const spans = scanner.findSpans(text, path).filter(({ code }) => !code.startsWith('unicode/'));
  return spans.map((span, index) => wholeValue(text, span, spans[index + 1]?.start ?? text.length));
}

/**
 * A passphrase may be known by its first word alone, so a secret that opens a value takes the rest with it. Only an
 * error does: a warning must not be a way to hide words from the reviewer of an archive that passes.
 */
function wholeValue(text: string, span: Span, nextStart: number): Span {
  if (span.severity !== 'error' || !span.code.startsWith('secret/')) return span;
  const before = text.slice(Math.max(0, span.start - LONGEST_OPENING), span.start);
  const rest = restOfValue(before)?.exec(text.slice(span.end, nextStart))?.[0] ?? '';
  return { ...span, end: span.end + rest.trimEnd().length };
}

/** By how the value opens: with a quote, bare after a YAML key, or as a YAML block. */
function restOfValue(before: string): RegExp | undefined {
  if (/[:=] ?"$/.test(before)) return /^[^"\r\n]*/;
  if (/[:=] ?'$/.test(before)) return /^[^'\r\n]*/;
  if (/(?:^|\n)[ -]*\w[\w.-]*: +$/.test(before)) return /^.*?(?= #|$)/m;
  const indent = /: [|>][+-]?\r?\n( +)$/.exec(before)?.[1];
  return indent === undefined ? undefined : new RegExp(`^.*(?:\\r?\\n${indent}.*){0,1000}`);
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
