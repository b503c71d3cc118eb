import { readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

// Compiling at build time keeps ajv out of the start-up path.
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  allowUnionTypes: true,
  unicode: false,
  logger: false,
  code: { source: true, esm: true },
});
const schemas = {
  validateRecipe: 'pack',
  validateSharedSkill: 'shared-skill',
  validateManifest: 'manifest',
  validatePolicy: 'policy',
};
for (const name of Object.values(schemas)) {
  ajv.addSchema(JSON.parse(readFileSync(`schemas/${name}.schema.json`, 'utf8')), `${name}.schema.json`);
}

for (const [exported, name] of Object.entries(schemas)) {
  const code = standalone.default(ajv, { [exported]: `${name}.schema.json` });
  writeFileSync(`src/generated/${name}-validator.js`, code);
  writeFileSync(
    `src/generated/${name}-validator.d.ts`,
    `import type { ValidateFunction } from 'ajv';\nexport const ${exported}: ValidateFunction;\n`,
  );
}
