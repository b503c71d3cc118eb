import packSchema from '../../../schemas/pack.schema.json' with { type: 'json' };
import { PackError } from '../../core/errors.js';
import type { LicensePolicy } from '../../core/record.js';
import { validatePolicy } from '../../generated/policy-validator.js';
import { respellPolicy } from './spellings.js';
import { readSettings, settingsBytes } from './yaml-document.js';

/** A reviewer's `--policy` file: the keys of pack.yaml's `policy`, at the top level. */
export function readPolicy(path: string): LicensePolicy {
  const format = { schema: packSchema.definitions.policy, validate: validatePolicy, respell: respellPolicy };
  const { value, findings } = readSettings<LicensePolicy>(path, settingsBytes(path), format);
  if (value) return value;
  throw new PackError(
    'invalid-input',
    findings.map(({ line, message }) => `${path}:${line ?? 1}: ${message}`).join('; '),
    `A policy file has the keys ${Object.keys(format.schema.properties).join(', ')}.`,
  );
}
