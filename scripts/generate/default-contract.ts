import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';

// The checkers read no files, so the default contract reaches them as data.
const contract: unknown = parse(readFileSync('templates/contracts/capability_schema_contract.yaml', 'utf8'));
writeFileSync(
  'src/generated/default-contract.ts',
  `export const DEFAULT_CONTRACT: unknown = ${JSON.stringify(contract)};\n`,
);
