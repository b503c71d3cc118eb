import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolved, schemaFaults } from '../../src/core/schema.js';

const SCHEMAS = readdirSync('schemas').map((name) => [name, JSON.parse(readFileSync(`schemas/${name}`, 'utf8'))]);
const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, logger: false });
for (const [name, schema] of SCHEMAS) ajv.addSchema(schema, name);

const KEYWORDS =
  `$schema title description definitions $ref allOf type const enum minimum maximum minLength pattern items
  minItems maxItems properties required additionalProperties`.split(/\s+/);

function partsOf(schema) {
  const inner = [
    Object.values({ ...schema.properties, ...schema.definitions }),
    schema.items ?? [],
    schema.allOf ?? [],
  ];
  return [schema, ...inner.flat().flatMap(partsOf)];
}

test.each(SCHEMAS)('%s uses only what core/schema.ts reads', (_, schema) => {
  for (const part of partsOf(schema)) {
    expect(KEYWORDS).toEqual(expect.arrayContaining(Object.keys(part)));
    expect(part.additionalProperties ?? false).toBe(false);
    expect(['string', 'array', 'object', 'integer', 'boolean']).toEqual(
      expect.arrayContaining([part.type ?? []].flat()),
    );
    expect(part.$ref ?? '#/definitions/a').toMatch(/^(?:pack\.schema\.json)?#\/definitions\/\w+$/);
  }
});

const LEAF = fc.constantFrom(
  '',
  'a',
  'A_B',
  '../a',
  '1.0.0',
  '2027-01-01',
  'f'.repeat(64),
  -1,
  0,
  1,
  1.5,
  true,
  null,
  [],
  {},
);

/** Values that follow the schema's structure, with a wrong one here and there. */
function near(declared) {
  const schema = resolved(declared.allOf?.[0] ?? declared);
  const fields = Object.entries(schema.properties ?? {}).map(([key, field]) => [key, near(field)]);
  let own = schema.enum ? fc.constantFrom(...schema.enum) : LEAF;
  if (schema.items) own = fc.array(near(schema.items), { maxLength: 2 });
  else if (schema.properties)
    own = fc.record({ ...Object.fromEntries(fields), stray: LEAF }, { requiredKeys: [], noNullPrototype: true });
  return fc.oneof({ arbitrary: own, weight: 5 }, { arbitrary: LEAF, weight: 1 });
}

test.each(SCHEMAS)('%s gives faults in the same places as in ajv', (name, schema) => {
  const validate = ajv.getSchema(name);
  const agrees = fc.property(near(schema), (value) => {
    validate(value);
    const places = (validate.errors ?? []).map(({ instancePath, params }) =>
      params.additionalProperty ? `${instancePath}/${params.additionalProperty}` : instancePath,
    );
    const own = schemaFaults(value, schema).map(({ keys }) => keys.map((key) => `/${key}`).join(''));
    expect(own.sort()).toEqual(places.sort());
  });
  fc.assert(agrees, { seed: 7, numRuns: 300 });
});
