import { readFileSync, writeFileSync } from 'node:fs';
import { CATALOGUE } from '../src/generated/codes.js';

const PAGE = 'docs/findings.md';
const INTRODUCTION = `# Findings

Every code that \`pack\` reports. An \`error\` blocks, a \`warning\` blocks under \`--strict\`, and a \`note\` never does. The
severity shown is the usual one; a few codes are raised or lowered by where they occur.

\`npm run docs\` generates this page from the codes that each feature in \`src/\` declares.
`;

/** Text between backticks is code already; elsewhere "<" would open a tag. */
function cell(text: string): string {
  return text
    .replace(/`[^`]*`|</g, (part) => (part === '<' ? '&lt;' : part))
    .replaceAll('|', '\\|')
    .replaceAll('\n', ' ');
}

function section(area: string): string {
  const rows = Object.entries(CATALOGUE)
    .filter(([code]) => code.startsWith(`${area}/`))
    .map(([code, { severity, summary, hint }]) => `| \`${code}\` | ${severity} | ${cell(summary)} | ${cell(hint)} |`);
  return [`## ${area}\n`, '| Code | Severity | Fault | What to do |', '|---|---|---|---|', ...rows, ''].join('\n');
}

const areas = new Set(Object.keys(CATALOGUE).map((code) => code.slice(0, code.indexOf('/'))));
const page = [INTRODUCTION, ...[...areas].sort().map(section)].join('\n');

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error(`${PAGE} is stale; run \`npm run docs\`.`);
  process.exitCode = 1;
}
