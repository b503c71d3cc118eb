import { CATALOGUE } from '../../src/codes/catalogue.js';
import { table } from './table.js';

const INTRODUCTION = `# Findings

A [finding](glossary.md#finding) is one thing that a check reports. This page lists every finding code, grouped by the part
before the slash. In the output, a finding looks like this:

\`\`\`text
error source/link
  skills/meals/recipes  a symbolic link cannot ship, and its target was not read
    ${CATALOGUE['source/link'].hint}
\`\`\`

The first line gives the severity and the code. The second says where the fault is and what it is. The third says what to do.

| Severity | Effect |
|---|---|
| \`error\` | The command fails, and a build writes no archive |
| \`warning\` | The command fails only if you pass \`--strict\` |
| \`note\` | The command never fails because of it |

The tables give each code's usual severity. A few codes are more or less severe depending on where they occur. Some errors are
shown as [questions](glossary.md#question), because only you can tell whether they are real.

To look up a code in the terminal, run \`pack explain source/link\`. To see a whole group, run \`pack explain source\`.

\`npm run docs\` generates this page from the definitions in \`src/codes/\`.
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
