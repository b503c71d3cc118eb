import { isUtf8 } from 'node:buffer';
import { boolYaml11Tag, intYaml11Tag, NOT_RESOLVED, type ScalarTagDefinition, YAML11_SCHEMA } from 'js-yaml';
import { PackError } from '../../core/errors.js';
import { isMapping, type Mapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { readYaml, type YamlDocument } from '../../core/yaml.js';

/** PyYAML leaves `y` and `n` as text. Source: https://github.com/yaml/pyyaml/blob/main/lib/yaml/resolver.py */
const BOOLEAN: ScalarTagDefinition = {
  ...boolYaml11Tag,
  resolve: (text, ...rest) => (text.length === 1 ? NOT_RESOLVED : boolYaml11Tag.resolve(text, ...rest)),
};

/** Python keeps every digit, so two chat ids that differ in the last one are different. */
const INTEGER: ScalarTagDefinition = {
  ...intYaml11Tag,
  resolve(text, ...rest) {
    const isLong = /^-?[1-9]\d{15,}$/.test(text) && !Number.isSafeInteger(Number(text));
    return isLong ? BigInt(text) : intYaml11Tag.resolve(text, ...rest);
  },
};

const PYTHON_SCHEMA = YAML11_SCHEMA.withTags(BOOLEAN, INTEGER);

/** The values that Hermes gets, so that `off` and the `false` which Hermes saves for it are equal. */
export function readLikeHermes(text: string): YamlDocument {
  return readYaml(text, { lastKeyWins: true, schema: PYTHON_SCHEMA });
}

/** An absent or empty file has no settings. `path` names the file in an error. */
export function readConfig(bytes: Buffer | undefined, path: string): { yaml: YamlDocument; data: Mapping } {
  const yaml = readLikeHermes(bytes ? textOf(bytes) : '');
  const data = yaml.value ?? {};
  const hint = 'Mend the file, then run this again.';
  if (bytes && !isUtf8(bytes)) throw new PackError('invalid-input', `${path} is not UTF-8`, hint);
  if (yaml.fault)
    throw new PackError('invalid-input', `${path}:${yaml.fault.line} is not valid YAML: ${yaml.fault.reason}`, hint);
  if (!isMapping(data)) throw new PackError('invalid-input', `${path} is not a mapping of keys`, hint);
  return { yaml, data };
}
