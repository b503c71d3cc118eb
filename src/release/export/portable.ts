import { finding, type RawFinding } from '../../core/finding.js';
import { readFrontMatter } from '../../core/front-matter.js';
import { groupBy } from '../../core/groups.js';
import { baseName } from '../../core/paths.js';
import { SKILL_FILE, type Skill } from '../../core/skills.js';
import { textOf, words } from '../../core/text.js';
import { FileTree, textFile } from '../../core/tree.js';
import { isMapping, type YamlNode } from '../../core/yaml.js';
import { stringify } from '../../core/yaml-edit.js';
import { holdsOnlyStrings, stringEntries } from './metadata.js';
import type { SkillBundle } from './skill.js';

// The limits of the Agent Skills specification (https://agentskills.io/specification), and the stricter rules that
// Anthropic applies to uploaded skills.
const SPECIFIED_KEYS = words('name description license compatibility allowed-tools metadata');
export const LONGEST = { name: 64, description: 1024, compatibility: 500 } as const;
const RESERVED_WORD = /claude|anthropic/;
// Some licences, such as Apache-2.0, require a changed file to say that it was changed.
const CHANGE_NOTICE = '# The front matter was rearranged on export; the body is unchanged.\n';

type Fields = Record<string, unknown>;

/**
 * Makes a skill acceptable to hosts other than Hermes: front matter keys that the specification does not know move
 * under `metadata`. A SKILL.md that is acceptable already keeps its bytes. What cannot be fixed becomes a finding.
 */
export function portable(bundle: SkillBundle): SkillBundle {
  const { skill, tree } = bundle;
  const name = [skill.name, skill.folderName].map(kebabCase).find(Boolean) ?? '';
  const { fields, clashes } = specifiedFields(skill, name);
  const yaml = yamlOf(fields);
  const faults = [
    ...clashes.map((key) => `\`${key}\` cannot move under \`metadata\`, which has that key already`),
    ...fieldFaults(fields),
    ...(yaml.includes('---') ? ['the front matter contains "---", which other hosts take for its end'] : []),
    ...tree.files.flatMap(({ path }) =>
      path !== SKILL_FILE && baseName(path) === SKILL_FILE
        ? `a zip may hold only one SKILL.md, and ${path} is a second one`
        : [],
    ),
  ];
  const findings = bundle.findings.concat(faults.map((message) => refusal(skill, message)));
  if (isPortable(skill, name)) return { ...bundle, name, findings };
  const { body } = readFrontMatter(textOf(skill.bytes));
  const rewritten = textFile(SKILL_FILE, `---\n${CHANGE_NOTICE}${commentsOf(skill)}${yaml}---\n${body}`);
  return { ...bundle, name, findings, tree: new FileTree([...tree.files, rewritten]) };
}

/**
 * Refuses a skill whose exported name is taken. `My_Skill` and `my-skill` both become `my-skill`, and the skill that
 * had that name all along keeps it.
 */
export function withDistinctNames(bundles: readonly SkillBundle[]): SkillBundle[] {
  const byName = groupBy(bundles, ({ name }) => name);
  return bundles.map((bundle) => {
    const { name, skill, findings } = bundle;
    if (name === '' || name === skill.name || byName.get(name)?.length === 1) return bundle;
    return {
      ...bundle,
      findings: [
        ...findings,
        refusal(skill, `the skill's name would become ${name}, which another exported skill has too`),
      ],
    };
  });
}

/** Writes the front matter. The specification's reference validator accepts a tab only as `\t` in a quoted string. */
function yamlOf(fields: Fields): string {
  // A string is quoted if YAML 1.1 or 1.2 would take it for something else.
  const options = { version: '1.1', compat: 'core', lineWidth: 0, aliasDuplicateObjects: false } as const;
  const yaml = stringify(fields, options);
  return yaml.includes('\t')
    ? stringify(fields, { ...options, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' })
    : yaml;
}

/** The comments of the front matter. One may be a copyright notice, which a copy must keep. */
function commentsOf({ parsed }: Skill): string {
  return (parsed.yaml?.text.match(/^#.*/gm) ?? []).map((line) => `${line.replace(/-{3,}/g, '--')}\n`).join('');
}

function refusal({ path }: Skill, message: string): RawFinding {
  return finding('skill/not-exportable', path, { message });
}

export function isSpecifiedName(name: unknown): boolean {
  return typeof name === 'string' && name.length <= LONGEST.name && /^[a-z\d]+(?:-[a-z\d]+)*$/.test(name);
}

/** Empty for a name with characters outside ASCII, which would be lost. */
function kebabCase(name: string): string {
  return /[^ -~]/.test(name) ? '' : (name.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-');
}

/**
 * Whether the SKILL.md can be exported unchanged. The reference validator accepts no `[...]`, `{...}`, anchors or tags.
 */
function isPortable({ bytes, frontMatter = {}, parsed }: Skill, name: string): boolean {
  const isPlain = (node: YamlNode): boolean => !node.decorated && [...(node.children?.values() ?? [])].every(isPlain);
  const metadata = parsed.yaml?.root?.children?.get('metadata');
  return (
    bytes.toString('latin1', 0, 4) === '---\n' &&
    frontMatter.name === name &&
    Object.entries(frontMatter).every((entry) => entry[0] === 'metadata' || isSpecified(entry)) &&
    (metadata === undefined || holdsOnlyStrings(metadata)) &&
    !/---|\t/.test(parsed.yaml?.text ?? '') &&
    isPlain(parsed.yaml?.root as YamlNode)
  );
}

/** Whether the specification allows this key and value. Each of its keys except `metadata` takes a string. */
function isSpecified([key, value]: [string, unknown]): boolean {
  return SPECIFIED_KEYS.includes(key) && typeof value === 'string';
}

function specifiedFields({ frontMatter, parsed }: Skill, name: string): { fields: Fields; clashes: string[] } {
  const { metadata = {}, ...others } = (withoutEmptyValues(frontMatter, parsed.yaml?.root) ?? {}) as Fields;
  const tools = others['allowed-tools'];
  if (Array.isArray(tools) && tools.every((tool) => typeof tool === 'string'))
    others['allowed-tools'] = tools.join(' ');
  const entries = Object.entries({ ...others, name });
  const strings = [
    ...stringEntries(Object.fromEntries(entries.filter((entry) => !isSpecified(entry)))),
    ...stringEntries(isMapping(metadata) ? metadata : { metadata }),
  ];
  const merged = Object.fromEntries(strings);
  return {
    fields: { ...Object.fromEntries(entries.filter(isSpecified)), ...(strings.length > 0 && { metadata: merged }) },
    clashes: strings.flatMap(([key, value]) => (merged[key] === value ? [] : key)),
  };
}

/**
 * Drops empty values, because an empty list or mapping can only be written as `[]` or `{}`. A number such as `1.10`
 * keeps the text that was typed, so that it does not become 1.1.
 */
function withoutEmptyValues(value: unknown, node: YamlNode | undefined): unknown {
  if (typeof value === 'number' && node?.text !== undefined && node.text !== String(value)) return node.text;
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  const entries = Object.entries(value)
    .map(([key, item]) => [key, withoutEmptyValues(item, node?.children?.get(key))] as const)
    .filter(([, item]) => item !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function fieldFaults(fields: Fields): string[] {
  const text = (key: string): string => (typeof fields[key] === 'string' ? fields[key].trim() : '');
  const reserved = RESERVED_WORD.exec(text('name'))?.[0];
  return [
    text('name') === '' && 'other hosts accept only names of ASCII letters, digits and hyphens',
    reserved && `other hosts refuse a name with "${reserved}" in it`,
    text('description') === '' && 'other hosts need a `description`',
    /[<>]/.test(text('description')) && 'other hosts refuse < and > in the description',
    ...Object.entries(LONGEST).map(
      ([key, most]) => [...text(key)].length > most && `other hosts allow at most ${most} characters in \`${key}\``,
    ),
  ].filter((fault) => typeof fault === 'string');
}
