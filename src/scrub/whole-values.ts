import { CATALOGUE } from '../core/finding.js';
import type { Span } from './rule.js';

const LONGEST_OPENING = 120;

/** The spans, which must be in order, each widened to the whole of the value that it opens. */
export function wholeValues(text: string, spans: readonly Span[]): Span[] {
  return spans.map((span, index) => wholeValue(text, span, spans[index + 1]?.start ?? text.length));
}

/**
 * A passphrase may be known by its first word alone, so a secret that opens a value takes the rest with it. Only an
 * error does: a warning must not be a way to hide words from the reviewer of an archive that passes.
 */
function wholeValue(text: string, span: Span, nextStart: number): Span {
  // A known credential is whole already, and may have been learnt from a mere warning.
  if (span.code === 'secret/known-credential') return span;
  if (span.severity !== 'error' || CATALOGUE[span.code].leak !== 'secret') return span;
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
