import { readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

const schemas = {
  validateRecipe: 'pack',
  validateSharedSkill: 'shared-skill',
  validateManifest: 'manifest',
  validatePolicy: 'policy',
};

// Compiling at build time keeps ajv out of the start-up path.
function compiler(allErrors: boolean): Ajv {
  const options = { verbose: true, allowUnionTypes: true, unicode: false, code: { source: true, esm: true } };
  const ajv = new Ajv({ ...options, allErrors, logger: false });
  for (const name of Object.values(schemas)) {
    ajv.addSchema(JSON.parse(readFileSync(`schemas/${name}.schema.json`, 'utf8')), `${name}.schema.json`);
  }
  return ajv;
}

for (const [exported, name] of Object.entries(schemas)) {
  // An author wants every fault at once; a stranger's manifest could hold millions.
  const code = standalone.default(compiler(name !== 'manifest'), { [exported]: `${name}.schema.json` });
  writeFileSync(`src/generated/${name}-validator.js`, code);
  writeFileSync(
    `src/generated/${name}-validator.d.ts`,
    `import type { ValidateFunction } from 'ajv';\nexport const ${exported}: ValidateFunction;\n`,
  );
}
