import { readdirSync, writeFileSync } from 'node:fs';
import type { CatalogueEntry } from '../../src/core/codes.js';

const CODES = 'src/generated/codes.ts';
const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => !/^(?:generated|core)\//.test(path))
  .sort();
const checks = sources.filter((path) => path.endsWith('.check.ts'));

function writeCodes(catalogue: Record<string, CatalogueEntry>): void {
  // JSON is several times quicker to read than the same object as code.
  const json = JSON.stringify(catalogue, null, 1).replace(/[\\`$]/g, '\\$&');
  const lines = [
    "import type { CatalogueEntry } from '../core/codes.js';",
    `export type Code = ${
      Object.keys(catalogue)
        .map((code) => `'${code}'`)
        .join(' | ') || 'never'
    };`,
    '/** Every finding that the tool can report, worded once. */',
    `export const CATALOGUE: Readonly<Record<Code, CatalogueEntry>> = JSON.parse(\`${json}\`);`,
  ];
  writeFileSync(CODES, `${lines.join('\n')}\n`);
}

const catalogue: Record<string, CatalogueEntry> = {};
for (const path of [...sources.filter((name) => name.endsWith('/codes.ts')), ...checks]) {
  const { codes = {} } = await import(`../../src/${path}`);
  const repeated = Object.keys(codes).find((code) => code in catalogue);
  if (repeated) throw new Error(`src/${path} declares ${repeated} a second time`);
  Object.assign(catalogue, codes);
}
writeCodes(catalogue);

// The area is repeated here, so that a command can choose its checks without loading the others.
const rows = checks.map(async (path, index) => {
  const { check } = await import(`../../src/${path}`);
  return `  { area: '${check.area}', run: (subject, context) => check${index}.run(subject, context) },`;
});
const table = [
  "import type { Check } from '../core/check.js';",
  ...checks.map((path, index) => `import { check as check${index} } from '../${path.replace(/ts$/, 'js')}';`),
  'export const CHECKS: readonly Check[] = [',
  ...(await Promise.all(rows)),
  '];',
];
writeFileSync('src/generated/checks.ts', `${table.join('\n')}\n`);
