import { CATALOGUE } from '../../src/codes/catalogue.js';
import { table } from './table.js';

const INTRODUCTION = `# Findings

Every code that \`pack\` reports. An \`error\` blocks, a \`warning\` blocks under \`--strict\`, and a \`note\` never does. The
severity shown is the usual one; a few codes are raised or lowered by where they occur. \`pack explain CODE\` prints one.

\`npm run docs\` generates this page from the codes that each feature in \`src/\` declares.
`;

function section(area: string): string {
  const rows = Object.entries(CATALOGUE)
    .filter(([code]) => code.startsWith(`${area}/`))
    .map(([code, { severity, summary, hint }]) => [`\`${code}\``, severity, summary, hint]);
  return `## ${area}\n\n${table(['Code', 'Severity', 'Fault', 'What to do'], rows)}`;
}

export function findingsPage(): string {
  const areas = new Set(Object.keys(CATALOGUE).map((code) => code.slice(0, code.indexOf('/'))));
  return [INTRODUCTION, ...[...areas].sort().map(section)].join('\n');
}
