import { type Code, finding, type RawFinding } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { isMapping, type KeyPath, type Problem, sentence } from '../core/shape.js';
import { didYouMean } from '../core/suggest.js';
import { byteSize, locator, type Position } from '../core/text.js';
import { readYaml, type YamlDocument } from '../core/yaml.js';

/** The most that is read as one JSON document. */
export const LARGEST_JSON: number = 4 * MIB;

/** A file whose fields can be pointed at. */
export interface Source {
  path: string;
  lineOf(at: KeyPath): number | null;
}

export interface Document extends Source {
  value: unknown;
  /** Set, with no value, when the text could not be read. */
  fault?: Position & { message: string };
}

export function problemFinding(code: Code, source: Source, problem: Problem): RawFinding {
  return finding(code, source.path, { line: source.lineOf(problem.at), message: sentence(problem) });
}

const MOST_SHOWN = 500;

export function problemFindings(code: Code, source: Source, problems: readonly Problem[]): RawFinding[] {
  const shown = problems.slice(0, MOST_SHOWN).map((problem) => problemFinding(code, source, problem));
  if (shown.length === problems.length) return shown;
  return [
    ...shown,
    finding(code, source.path, { message: `only the first ${MOST_SHOWN} faults of this kind are listed` }),
  ];
}

/** A YAML file whose root is a mapping; an empty file is an empty one. */
export function yamlMapping(path: string, text: string): Document {
  const yaml = readYaml(text);
  const source = { path, lineOf: (at: KeyPath) => yaml.lineOf(at) };
  if (!yaml.fault) return mappingOnly({ ...source, value: yaml.value ?? {} });
  const { line, column, reason } = yaml.fault;
  return { ...source, value: undefined, fault: { line, column, message: `not valid YAML: ${reason}` } };
}

export function jsonDocument(path: string, text: string): Document {
  // JSON is YAML too, and that reader knows positions. Only a finding needs one.
  let yaml: YamlDocument | undefined;
  const lineOf = (at: KeyPath): number | null => {
    yaml ??= readYaml(text, { lastKeyWins: true });
    return yaml.lineOf(at);
  };
  if (text.length > LARGEST_JSON) {
    const fault = { line: 1, column: 1, message: `a JSON document may be ${byteSize(LARGEST_JSON)} at most` };
    return { path, lineOf: () => null, value: undefined, fault };
  }
  try {
    return { path, lineOf, value: JSON.parse(text) };
  } catch {
    const fault = { ...locator(text)(jsonFaultOffset(text)), message: 'not valid JSON' };
    return { path, lineOf, value: undefined, fault };
  }
}

/** A mapping in JSON or in YAML, by the file's name. */
export function dataMapping(path: string, text: string): Document {
  return /\.json$/i.test(path) ? mappingOnly(jsonDocument(path, text)) : yamlMapping(path, text);
}

function mappingOnly(document: Document): Document {
  if (document.fault || isMapping(document.value)) return document;
  return { ...document, value: undefined, fault: { line: 1, column: 1, message: 'the top level must be a mapping' } };
}

/** Node gives no position for some syntax errors, so this finds the longest start that is merely unfinished. */
function jsonFaultOffset(text: string): number {
  let low = 0;
  let high = text.trimEnd().length;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (couldContinue(text.slice(0, middle))) low = middle;
    else high = middle - 1;
  }
  return low;
}

function couldContinue(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const { message } = error as Error;
    const position = / JSON at position (\d+)(?: \(.*\))?$/.exec(message)?.[1];
    return position === undefined ? message.startsWith('Unexpected end') : Number(position) >= start.length;
  }
}

const MOST_LISTED = 12;
// A search is made for each fault, so it must not grow with the input.
const MOST_SEARCHED = { words: 300, characters: 6000 };

/** The end of a message: the few choices there are, or the nearest of many. */
export function choices(typed: string, known: ReadonlySet<string> | ReadonlyMap<string, unknown>): string {
  if (known.size === 0 || known.size > MOST_SEARCHED.words) return '';
  const words = [...known.keys()];
  if (words.reduce((sum, word) => sum + word.length, 0) > MOST_SEARCHED.characters) return '';
  return known.size <= MOST_LISTED ? `; the choices are ${words.join(', ')}` : didYouMean(typed, words);
}
