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

The file \`pack.yaml\` holds the settings of a [pack](glossary.md#pack): its name, its licence and which files it ships. The file
itself never ships. Five keys are required. Together with a \`SOUL.md\` and a skill, this is a complete pack:

\`\`\`yaml
name: demo
version: 1.0.0
description: Plans meals for a week.
license: MIT
authors: [The Demo authors]
\`\`\`

The other keys are optional. This pack also needs an API key, ships a data folder, leaves out its drafts, and refuses copyleft
licences:

\`\`\`yaml
name: demo
version: 1.1.0
description: Plans meals for a week.
license: MIT
authors: [The Demo authors]
hermes: ">=0.18.0"
env:
  - name: GROCER_API_KEY
    description: The key for ordering groceries.
include: [data/**]
exclude: [drafts]
policy:
  copyleft: deny
\`\`\`

[What ships](what-ships.md) explains the standard layout, globs and shared skills. [Vendoring](vendoring.md) explains \`vendor\`,
[Licences](licenses.md) explains \`policy\`, and [Contracts](contracts.md) explains \`contracts\`.

## Other spellings

\`pack\` accepts the usual variations. Keys may be in any letter case, and \`licence\` means \`license\`. You can write \`v1.0.0\` for
\`1.0.0\`, a single value instead of a list, and a date such as \`14 March 2027\`.

It does not guess. An unknown key is an error that names its line, and so is an ambiguous value such as the date \`3/4/2027\`.

## Keys

In this table, \`env[].name\` means the key \`name\` in each entry of the list \`env\`. A nested key that is marked as required is
needed only if you use its parent.

\`npm run docs\` generates the table from [the schema](../schemas/pack.schema.json). \`pack init\` points your editor at the same
schema, so that it can complete and check the keys.
`;

/** These keys' descriptions in the schema give only the format, because error messages quote them after "must be". */
const PURPOSES: Readonly<Record<string, string>> = {
  name: "the pack's name",
  version: "this release's version",
  released: 'the release date',
  'env[].name': "the variable's name",
  'vendor[].path': 'the folder in the pack that holds the files',
  'waivers[].digest': 'identifies the accepted value without revealing it',
  'contracts.facts': 'the file that lists the facts that skills may test',
};

function rows({ properties = {}, required = [] }: Schema, prefix: string): string[][] {
  return Object.entries(properties).flatMap(([key, own]) => {
    const schema = { ...ROOT.definitions?.[own.$ref?.split('/').pop() ?? ''], ...own };
    const types = [schema.type ?? 'string'].flat().map((type) => TYPE_NAMES[type] ?? type);
    const type = types.join(' or ') + (required.includes(key) ? ', required' : '');
    return [
      [`\`${prefix}${key}\``, type, [PURPOSES[prefix + key], schema.description].filter(Boolean).join(': ')],
      ...rows(schema, `${prefix}${key}.`),
      ...rows(schema.items ?? {}, `${prefix}${key}[].`),
    ];
  });
}

export function packYamlPage(): string {
  return `${INTRODUCTION}\n${table(['Key', 'Type', 'Meaning'], rows(ROOT, ''))}`;
}
