import { type Code, finding, type RawFinding } from '../core/finding.js';
import { MIB } from '../core/limits.js';
import { isMapping, type KeyPath, type Problem, sentence } from '../core/shape.js';
import { didYouMean } from '../core/suggest.js';
import { byteSize, locator, type Position } from '../core/text.js';
import { readYaml, type YamlDocument } from '../core/yaml.js';
import { jsonFaultOffset } from './json-fault.js';

/** The size limit for one JSON document. */
export const LARGEST_JSON: number = 4 * MIB;

/** A file in which the line of a field can be looked up, so that a finding can point at it. */
export interface Source {
  path: string;
  lineOf(at: KeyPath): number | null;
}

/** A parsed JSON or YAML file. */
export interface Document extends Source {
  value: unknown;
  /** The reason why the text could not be parsed. If this is set, `value` is undefined. */
  fault?: Position & { message: string };
}

export function problemFinding(code: Code, source: Source, problem: Problem): RawFinding {
  return finding(code, source.path, { line: source.lineOf(problem.at), message: sentence(problem) });
}

const MOST_FINDINGS = 500;

export function problemFindings(code: Code, source: Source, problems: readonly Problem[]): RawFinding[] {
  const shown = problems.slice(0, MOST_FINDINGS).map((problem) => problemFinding(code, source, problem));
  if (shown.length === problems.length) return shown;
  return [
    ...shown,
    finding(code, source.path, { message: `only the first ${MOST_FINDINGS} faults of this kind are listed` }),
  ];
}

/** Parses a YAML file whose top level must be a mapping. An empty file counts as an empty mapping. */
export function yamlMapping(path: string, text: string): Document {
  const yaml = readYaml(text);
  const source = { path, lineOf: (at: KeyPath) => yaml.lineOf(at) };
  if (!yaml.fault) return mappingOnly({ ...source, value: yaml.value ?? {} });
  const { line, column, reason } = yaml.fault;
  return { ...source, value: undefined, fault: { line, column, message: `not valid YAML: ${reason}` } };
}

export function jsonDocument(path: string, text: string): Document {
  // JSON.parse gives no line numbers. JSON is also valid YAML, so the YAML reader finds them when a finding needs one.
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

/** Parses a mapping as JSON if the file's name ends in .json, and otherwise as YAML. */
export function dataMapping(path: string, text: string): Document {
  return /\.json$/i.test(path) ? mappingOnly(jsonDocument(path, text)) : yamlMapping(path, text);
}

function mappingOnly(document: Document): Document {
  if (document.fault || isMapping(document.value)) return document;
  return { ...document, value: undefined, fault: { line: 1, column: 1, message: 'the top level must be a mapping' } };
}

const MOST_CHOICES_LISTED = 12;
// Each unknown word is compared with every choice, which is slow. Beyond these limits, no suggestion is made.
const SUGGESTION_LIMITS = { words: 300, characters: 6000 };

/**
 * Returns the end of a message about an unknown word: all the choices if there are few, or else the closest one. It is
 * empty if there are no choices, too many to search, or none that is close.
 */
export function choices(typed: string, known: ReadonlySet<string> | ReadonlyMap<string, unknown>): string {
  if (known.size === 0 || known.size > SUGGESTION_LIMITS.words) return '';
  const words = [...known.keys()];
  if (words.reduce((sum, word) => sum + word.length, 0) > SUGGESTION_LIMITS.characters) return '';
  return known.size <= MOST_CHOICES_LISTED ? `; the choices are ${words.join(', ')}` : didYouMean(typed, words);
}
