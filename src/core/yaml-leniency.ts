import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { LIMITS } from './limits.js';

const UNDER_INDENTED = 'deficient indentation';
const PADDING = ' '.repeat(32);
/** Each repair costs another parse, so their total size is bounded. */
const REPAIR_BUDGET = 2 * LIMITS.yamlBytes;

/**
 * YAML 1.2 wants each later line of a quoted or bracketed value indented, even a lone closing bracket. The Python
 * readers that these files are written for do not. Such indentation means nothing, so it is added where it is lacking.
 */
export function parseLeniently(text: string): { source: string; events: Event[] } {
  let source = text;
  let firstRepair: number | undefined;
  for (let spent = 0; ; spent += source.length) {
    try {
      return { source, events: parseEvents(source, {}) };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const position = error.mark?.position ?? 0;
      const lineStart = source.lastIndexOf('\n', position - 1) + 1;
      const isRepairable = error.reason === UNDER_INDENTED && position < source.length && spent < REPAIR_BUDGET;
      if (error.reason === UNDER_INDENTED) firstRepair ??= lineStart;
      if (!isRepairable) throw firstRepair === undefined ? error : unclosed(text, firstRepair);
      source = source.slice(0, lineStart) + indented(source.slice(lineStart, position)) + source.slice(position);
    }
  }
}

/** js-yaml makes the same complaint of a tab between brackets. */
function indented(lineSoFar: string): string {
  return lineSoFar.trim() === '' ? PADDING : lineSoFar.replaceAll('\t', ' ');
}

/** When repairs do not help, the value had run on past its own line by mistake. */
function unclosed(text: string, nextLine: number): YAMLException {
  const position = Math.max(0, text.slice(0, nextLine).trimEnd().length - 1);
  const mark = { buffer: '', position, line: 0, column: 0 };
  return new YAMLException('a quote or bracket is not closed', mark);
}
