import { memoizedFor } from '../core/memoized.js';
import { textOf } from '../core/text.js';
import { readYaml, type YamlDocument } from '../core/yaml.js';

/**
 * Parses a settings file as Hermes does, so that a repeated key keeps its last value. Several checks read the same
 * file, so they share the result and must not change it.
 */
export const settingsYaml: (bytes: Buffer) => YamlDocument = memoizedFor((bytes) =>
  readYaml(textOf(bytes), { lastKeyWins: true }),
);
