import { Ajv, type ErrorObject, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { isMapping, type Mapping, type Problem, valueAt } from '../../core/shape.js';

const OPTIONS: Options = { allErrors: true, strict: false, logger: false, ownProperties: true };

/**
 * Compiles a user's JSON Schema, and throws if it is invalid. Nothing is fetched, so each `$ref` must stay inside it.
 */
export function compileSchema(schema: Mapping): (value: unknown) => Problem[] {
  // With `$async`, the validator would return a promise, which would be mistaken for a pass.
  const { $schema, $async: _, ...rules } = schema;
  const ajv = engineFor(String($schema));
  formats.default(ajv);
  const validate = ajv.compile(rules);
  return (value) => (validate(value) ? [] : (validate.errors ?? []).map((error) => problemOf(error, value)));
}

function engineFor(dialect: string): Ajv {
  if (/draft-0\d/.test(dialect)) return new Ajv(OPTIONS);
  return dialect.includes('2019-09') ? new Ajv2019(OPTIONS) : new Ajv2020(OPTIONS);
}

function problemOf({ instancePath, keyword, params, message }: ErrorObject, root: unknown): Problem {
  const at = keysOf(instancePath, root);
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if (keyword === 'required') return { at: [...at, params.missingProperty], message: 'is missing' };
  if (extra !== undefined) return { at: [...at, extra], message: 'is not allowed' };
  if (keyword === 'enum') return { at, message: `must be one of: ${params.allowedValues.map(shown).join(', ')}` };
  return { at, message: message ?? 'is not valid' };
}

function shown(value: unknown): string {
  return isMapping(value) ? JSON.stringify(value) : String(value);
}

/** Splits a JSON Pointer into keys. The pointer does not say whether "0" is an index or a key, so the data decides. */
function keysOf(pointer: string, root: unknown): (string | number)[] {
  let parent = root;
  return pointer
    .split('/')
    .slice(1)
    .map((step) => {
      const key = Array.isArray(parent) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~');
      parent = Array.isArray(parent) ? parent[Number(key)] : valueAt(parent, String(key));
      return key;
    });
}
