import { type Code, finding, type Severity } from '../model/finding.js';
import type { FileScan, ScrubContext } from '../model/hygiene.js';
import type { Mask } from '../model/outcome.js';
import { locator, textOf } from '../model/text.js';
import type { PackFile } from '../model/tree.js';

/** The value to replace, as offsets into the text. */
export interface Span {
  code: Code;
  start: number;
  end: number;
  severity: Severity;
}

export interface Scanner {
  /** Scans a file's name and content. */
  scanFile(file: PackFile): FileScan;
  /** In order, never overlapping. */
  findSpans(text: string, path: string): Span[];
  mask: Mask;
}

function literals(values: string[]): RegExp {
  return new RegExp(values.map((value) => value.replace(/[^\w]/g, '\\$&')).join('|') || '(?!)', 'gi');
}

export function createScanner({ local }: ScrubContext): Scanner {
  const rules: [Code, RegExp][] = [
    ['secret/token', /\bghp_(?!x{8})[A-Za-z0-9]{36}/g],
    ['secret/known-credential', literals(local.credentials)],
    ['identity/home-path', /(?<=(?<![\w.])\/(?:Users|home)\/)(?!user|node|runner)[a-z]\w+/g],
    ['identity/private-term', literals(local.terms)],
  ];
  const findSpans = (text: string): Span[] =>
    rules
      .flatMap(([code, pattern]) =>
        Array.from(text.matchAll(pattern), ({ index, 0: value }): Span => {
          return { code, start: index, end: index + value.length, severity: 'error' };
        }),
      )
      .sort((a, b) => a.start - b.start);
  return {
    findSpans,
    mask: (text) => rules.reduce((masked, [, pattern]) => masked.replace(pattern, '***'), text),
    scanFile({ path, bytes }) {
      const text = textOf(bytes);
      const locate = locator(text);
      const findings = findSpans(text).map(({ code, start, end }) =>
        finding(code, path, { ...locate(start), value: text.slice(start, end) }),
      );
      return { findings, coverage: 'text' };
    },
  };
}
