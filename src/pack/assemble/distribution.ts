import type { PackRecord } from '../../core/record.js';
import { render } from './render.js';

export const DISTRIBUTION_PATH = 'distribution.yaml';

/**
 * Quotes text for YAML. A JSON string is valid YAML once the characters that YAML 1.1 forbids or treats as line breaks
 * are escaped.
 */
function quoted(text: string | undefined): string | false {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text !== undefined && JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}

/** Writes the distribution.yaml that Hermes's installer reads (hermes_cli/profile_distribution.py). */
export function distributionFile(record: PackRecord): string {
  return render('distribution.yaml', {
    name: quoted(record.name),
    version: quoted(record.version),
    description: quoted(record.description),
    author: quoted(record.authors.join(', ')),
    license: quoted(record.license),
    hermes: quoted(record.hermes),
    hasVariables: record.env.length > 0,
    variables: record.env.map((variable) => ({
      name: quoted(variable.name),
      description: quoted(variable.description),
      required: variable.required ?? true,
      default: quoted(variable.default),
    })),
  });
}
