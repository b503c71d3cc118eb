import { finding, type RawFinding } from '../../core/finding.js';
import type { EnvRequirement } from '../../core/record.js';
import { valueAt } from '../../core/shape.js';
import type { LeftOut } from '../../core/subject.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { readYaml } from '../../core/yaml.js';
import { parseConfig } from '../../scrub/local/config-settings.js';
import { generalScanner, type Scanner } from '../../scrub/scanner.js';
import { entriesOf, settingsIn } from '../sync/entries.js';
import { shortDigest } from '../sync/state.js';
import { configTemplate, TEMPLATE_PATH } from './config-template.js';
import { profileVariables } from './profile-knowledge.js';
import { CONFIG, type Profile } from './read-profile.js';

export interface CopiedSettings {
  template: PackFile | undefined;
  /** The variables that the template uses. */
  env: EnvRequirement[];
  /**
   * A digest of each MCP server, keyed by its entry path, for telling whether the server changed in the profile. It
   * does not depend on the known credentials, the private list or the number at the end of a variable's name.
   */
  serverDigests: Map<string, string>;
  leftOut: LeftOut[];
  findings: RawFinding[];
}

/** Makes the config template from the profile's config.yaml. `earlier` is the pack's current template, if any. */
export function copySettings(profile: Profile, scanner: Scanner, earlier = ''): CopiedSettings {
  const text = profile.tree.text(CONFIG) ?? '';
  const [config, secondCopy] = [parseConfig(text), parseConfig(text)];
  if (!config || !secondCopy)
    return { template: undefined, env: [], serverDigests: new Map(), leftOut: [], findings: configFaults(text) };
  const variables = profileVariables(profile).filter(([name]) => scanner.isClean(name));
  const template = configTemplate(
    config,
    scanner,
    new Map(variables.map(([name, value]) => [value, name])),
    parseConfig(earlier),
  );
  const servers = entriesOf(TEMPLATE_PATH, Buffer.from(configTemplate(secondCopy, generalScanner, new Map()).text));
  return {
    template: textFile(TEMPLATE_PATH, template.text),
    env: template.variables,
    serverDigests: new Map(
      servers?.map(({ path, bytes }) => [path, shortDigest(String(bytes).replace(/_\d+\}/g, '}'))]),
    ),
    leftOut: template.leftOut,
    findings: [],
  };
}

function configFaults(text: string): RawFinding[] {
  const { value, fault } = readYaml(text, { lastKeyWins: true });
  return value === undefined && !fault ? [] : [finding('source/profile-config', CONFIG, { line: fault?.line })];
}

/** The variables from the profile that the pack needs: the model provider's API key, and any that `files` mention. */
export function neededVariables(profile: Profile, files: readonly PackFile[], scanner: Scanner): EnvRequirement[] {
  const provider = valueAt(settingsIn(profile.tree.get(CONFIG)?.bytes), 'model', 'provider');
  const providerKey = `${String(provider ?? '').toUpperCase()}_API_KEY`;
  const isMentioned = (name: string): boolean => name.includes('_') && files.some(({ bytes }) => bytes.includes(name));
  const names = new Set(profileVariables(profile).map(([name]) => name));
  return [...names]
    .filter((name) => scanner.isClean(name) && (name === providerKey || isMentioned(name)))
    .map((name) => ({ name }));
}
