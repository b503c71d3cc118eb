import { readFileSync } from 'node:fs';
import { table } from './table.js';

interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  definitions?: Record<string, Schema>;
}

const ROOT: Schema = JSON.parse(readFileSync('schemas/pack.schema.json', 'utf8'));
const TYPE_NAMES: Readonly<Record<string, string>> = { string: 'text', array: 'list', object: 'mapping' };

const INTRODUCTION = `# pack.yaml

The recipe of a pack. It never ships. With a \`SOUL.md\` and a skill, this is a complete pack:

\`\`\`yaml
name: demo
version: 1.0.0
description: Plans meals for a week.
license: MIT
authors: [The Demo authors]
\`\`\`

Letter case in keys, \`licence\`, \`v1.0.0\`, one value in place of a list and dates such as \`14 March 2027\` are all
understood. What is ambiguous or unknown gets an error with its line.

\`npm run docs\` generates this page from [the schema](../schemas/pack.schema.json), which \`pack init\` points your editor
at. \`[]\` marks the entries of a list. [What ships](what-ships.md) explains globs and shared skills.
`;

function rows({ properties = {}, required = [] }: Schema, prefix: string): string[][] {
  return Object.entries(properties).flatMap(([key, own]) => {
    const schema = { ...ROOT.definitions?.[own.$ref?.split('/').pop() ?? ''], ...own };
    const types = [schema.type ?? 'string'].flat().map((type) => TYPE_NAMES[type] ?? type);
    const type = types.join(' or ') + (required.includes(key) ? ', required' : '');
    return [
      [`\`${prefix}${key}\``, type, schema.description ?? ''],
      ...rows(schema, `${prefix}${key}.`),
      ...rows(schema.items ?? {}, `${prefix}${key}[].`),
    ];
  });
}

export function packYamlPage(): string {
  return `${INTRODUCTION}\n${table(['Key', 'Type', 'Meaning'], rows(ROOT, ''))}`;
}
