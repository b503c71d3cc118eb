// Writes the generated pages of the manual. With --check, it fails if one is stale.

import { readFileSync, writeFileSync } from 'node:fs';
import { commandsPage } from './commands.js';
import { findingsPage } from './findings.js';
import { packYamlPage } from './pack-yaml.js';

const pages = {
  'docs/commands.md': await commandsPage(),
  'docs/findings.md': findingsPage(),
  'docs/pack-yaml.md': packYamlPage(),
};

for (const [path, page] of Object.entries(pages)) {
  if (!process.argv.includes('--check')) writeFileSync(path, page);
  else if (readFileSync(path, 'utf8') !== page) {
    console.error(`${path} is stale; run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
