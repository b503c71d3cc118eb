import type { ErrorObject } from 'ajv';
import { didYouMean } from './suggest.js';

export interface SchemaFault {
  /** The keys and indexes that lead to the fault. */
  keys: string[];
  message: string;
}

interface DescribedSchema {
  description?: string;
  properties?: Record<string, DescribedSchema>;
}

/** Words ajv's errors from the schema's own descriptions, and never quotes a value. */
export function schemaFaults(errors: readonly ErrorObject[] | null | undefined): SchemaFault[] {
  return (errors ?? []).map((error) => {
    const keys = error.instancePath.split('/').slice(1);
    const schema = (error.parentSchema ?? {}) as DescribedSchema;
    if (error.keyword === 'additionalProperties') {
      const key = String(error.params.additionalProperty);
      const suggestion = didYouMean(key, Object.keys(schema.properties ?? {}));
      return { keys: [...keys, key], message: `unknown key "${[...keys, key].join('.')}"${suggestion}` };
    }
    if (error.keyword === 'required') {
      return { keys, message: `"${[...keys, error.params.missingProperty].join('.')}" is missing` };
    }
    const subject = keys.length === 0 ? 'the file' : `"${keys.join('.')}"`;
    return {
      keys,
      message: `${subject} ${error.keyword === 'pattern' ? `must be ${schema.description}` : expectation(error)}`,
    };
  });
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text',
  array: 'a list',
  object: 'a mapping of keys to values',
  integer: 'a whole number',
  boolean: 'true or false',
};

function expectation({ keyword, params, message }: ErrorObject): string {
  if (keyword === 'type')
    return `must be ${[params.type]
      .flat()
      .map((type) => TYPE_WORDS[type] ?? type)
      .join(' or ')}`;
  if (keyword === 'enum') return `must be one of ${params.allowedValues.join(', ')}`;
  if (keyword === 'minLength' || keyword === 'minItems') return 'must not be empty';
  if (keyword === 'maxItems') return `must have at most ${params.limit} items`;
  return message ?? 'is not valid';
}
