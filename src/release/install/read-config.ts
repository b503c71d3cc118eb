import { isUtf8 } from 'node:buffer';
import { PackError } from '../../core/errors.js';
import { isMapping, type Mapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { readYaml, type YamlDocument } from '../../core/yaml.js';

/** The values that Hermes gets, so that `off` and the `false` which Hermes saves for it are equal. */
export function readLikeHermes(text: string): YamlDocument {
  return readYaml(text, { lastKeyWins: true, likePython: true });
}

/** An absent or empty file has no settings. `path` names the file in an error. */
export function readConfig(bytes: Buffer | undefined, path: string): { yaml: YamlDocument; data: Mapping } {
  const yaml = readLikeHermes(bytes ? textOf(bytes) : '');
  const data = yaml.value ?? {};
  const hint = 'Fix the file, then run this again.';
  if (bytes && !isUtf8(bytes)) throw new PackError('invalid-input', `${path} is not UTF-8`, hint);
  if (yaml.fault)
    throw new PackError('invalid-input', `${path}:${yaml.fault.line} is not valid YAML: ${yaml.fault.reason}`, hint);
  if (!isMapping(data)) throw new PackError('invalid-input', `${path} is not a mapping of keys`, hint);
  return { yaml, data };
}
