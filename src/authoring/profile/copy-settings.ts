import { finding, type RawFinding } from '../../core/finding.js';
import type { EnvRequirement } from '../../core/record.js';
import type { LeftOut } from '../../core/subject.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { readYaml } from '../../core/yaml.js';
import type { Scanner } from '../../scrub/scanner.js';
import { parseConfig, textIn } from './config-settings.js';
import { configTemplate, TEMPLATE_PATH } from './config-template.js';
import { profileVariables } from './profile-knowledge.js';
import { CONFIG, type Profile } from './read-profile.js';

export interface CopiedSettings {
  files: PackFile[];
  env: EnvRequirement[];
  leftOut: LeftOut[];
  findings: RawFinding[];
}

/** The config template, and the variables that it, the model's provider and the copied files need. */
export function copySettings(profile: Profile, copies: readonly PackFile[], scanner: Scanner): CopiedSettings {
  const text = profile.tree.text(CONFIG) ?? '';
  const config = parseConfig(text);
  const variables = profileVariables(profile).filter(([name]) => scanner.isClean(name));
  const template = config && configTemplate(config, scanner, new Map(variables.map(([name, value]) => [value, name])));
  const providerKey = `${textIn(config?.getIn(['model', 'provider'], true)).toUpperCase()}_API_KEY`;
  const isMentioned = (name: string): boolean => name.includes('_') && copies.some(({ bytes }) => bytes.includes(name));
  const needed = variables.flatMap(([name]): EnvRequirement[] =>
    name === providerKey || isMentioned(name) ? [{ name }] : [],
  );
  const byName = new Map([...needed, ...(template?.variables ?? [])].map((variable) => [variable.name, variable]));
  return {
    files: template ? [textFile(TEMPLATE_PATH, template.text)] : [],
    env: [...byName.values()],
    leftOut: template?.leftOut ?? [],
    findings: config ? [] : configFaults(text),
  };
}

function configFaults(text: string): RawFinding[] {
  const { value, fault } = readYaml(text, { lastKeyWins: true });
  return value === undefined && !fault ? [] : [finding('source/profile-config', CONFIG, { line: fault?.line })];
}
