import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, isUnder } from '../../core/paths.js';
import { PRIVATE_FILE, SYNC_FILE, type VendorReference } from '../../core/recipe.js';
import type { EnvRequirement } from '../../core/record.js';
import type { LeftOut } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { readYaml } from '../../core/yaml.js';
import { stringify } from '../../core/yaml-edit.js';
import type { ProfileSkill } from '../../hermes/profile-skills.js';
import { render } from '../../pack/assemble/render.js';
import { NO_CONTEXT } from '../../scrub/context.js';
import { builderIdentities } from '../../scrub/local/builder-identity.js';
import { redactor } from '../../scrub/redactor.js';
import { createScanner, type Scanner } from '../../scrub/scanner.js';
import { isWorthSharing, leftBehind, namedSkills, provenanceStub } from './choose-skills.js';
import { parseConfig, textIn } from './config-settings.js';
import { configTemplate, TEMPLATE_PATH } from './config-template.js';
import { copyFiles } from './copy-files.js';
import { ownersNames, profileCredentials, profileVariables } from './profile-knowledge.js';
import { type ProfileTerms, profileTerms, settingIn } from './profile-terms.js';
import { ABOUT, CONFIG, DISTRIBUTION, type Profile, readProfile, SOUL } from './read-profile.js';

/** What `pack init --from` adds to a starter. */
export interface ProfileCopy {
  files: PackFile[];
  skills: ProfileSkill[];
  description: string | undefined;
  legal: ProfileTerms;
  env: EnvRequirement[];
  vendor: VendorReference[];
  leftOut: LeftOut[];
  findings: RawFinding[];
  credentials: string[];
  scanner: Scanner;
}

/** `published` is the pack's name and authors, which must not become private terms. */
export async function copyProfile(
  from: string,
  skillNames: readonly string[],
  published: string,
): Promise<ProfileCopy> {
  const profile = await readProfile(from);
  const skills =
    skillNames.length > 0 ? namedSkills(profile.skills, skillNames) : profile.skills.filter(isWorthSharing);
  const legal = profileTerms(profile, skills);
  const content = [...ownSoul(profile), ...skills.flatMap(({ files }) => files), ...categoryNotes(profile, skills)];
  const sources = [...content, ...legal.files];
  const credentials = profileCredentials(profile);
  const terms = await startingTerms(profile, skills, [published, ...legal.holders].join('\n'));
  const context = { ...NO_CONTEXT, local: { ...NO_CONTEXT.local, terms, credentials } };
  redactor().know(context);
  const scanner = createScanner(context);
  const { copies, state, findings } = copyFiles(sources, scanner, credentials);
  const settings = copySettings(profile, copies, scanner);
  const isEdited = (folder: string): boolean => findings.some(({ path }) => isUnder(path, folder));
  return {
    files: [...copies, ...settings.files, privateList(terms), textFile(SYNC_FILE, String(state))],
    skills,
    description: descriptionOf(profile, scanner),
    legal,
    env: settings.env,
    vendor: skills.flatMap(({ folder, origin }) => (origin ? [provenanceStub(folder, origin, isEdited(folder))] : [])),
    leftOut: [...leftBehind(profile, new Set(sources.map(({ path }) => path)), skills), ...settings.leftOut],
    findings: [...profile.findings, ...findings, ...settings.findings, ...cautions(profile)],
    credentials,
    scanner,
  };
}

function ownSoul({ tree }: Profile): PackFile[] {
  const soul = tree.get(SOUL);
  return soul && textOf(soul.bytes).trim() !== '' ? [soul] : [];
}

/** The DESCRIPTION.md of a category, unless Hermes made the category. */
function categoryNotes({ tree, skills }: Profile, chosen: readonly ProfileSkill[]): PackFile[] {
  const bundled = skills.filter(({ origin }) => origin?.bundled);
  const holds = (category: string, some: readonly ProfileSkill[]): boolean =>
    some.some(({ folder }) => isUnder(folder, category));
  return tree
    .under('skills')
    .filter(
      ({ path }) =>
        baseName(path) === 'DESCRIPTION.md' && holds(folderOf(path), chosen) && !holds(folderOf(path), bundled),
    );
}

async function startingTerms(profile: Profile, skills: readonly ProfileSkill[], published: string): Promise<string[]> {
  const ownFiles = [...ownSoul(profile), ...skills.flatMap(({ files, origin }) => (origin ? [] : files))];
  const names = [...ownersNames(profile, ownFiles), ...(await builderIdentities(undefined))];
  const distinct = new Map(names.map((name) => [name.toLowerCase(), name]));
  return [...distinct].flatMap(([folded, name]) => (published.toLowerCase().includes(folded) ? [] : name));
}

function privateList(terms: readonly string[]): PackFile {
  return textFile(PRIVATE_FILE, render('starter/private.yaml', { terms: stringify({ terms }).trimEnd() }));
}

/** The profile's own, if nothing in it is private. */
function descriptionOf(profile: Profile, { isClean }: Scanner): string | undefined {
  const description = settingIn(profile, ABOUT, 'description') ?? settingIn(profile, DISTRIBUTION, 'description');
  return description && isClean(description) ? description : undefined;
}

// Hermes writes one such paragraph into every new profile.
const STOCK_SOUL = /^You are Hermes Agent\b.{0,80}Nous Research.*\s*$/;
const STOCK = {
  message: "the profile's SOUL is still the one that Hermes gives every profile",
  hint: 'Write one that says what this agent is for.',
};

function cautions(profile: Profile): RawFinding[] {
  return [
    ...(ownSoul(profile).length === 0 ? [finding('source/profile-no-soul', SOUL)] : []),
    ...(STOCK_SOUL.test(profile.tree.text(SOUL) ?? '') ? [finding('source/profile-no-soul', SOUL, STOCK)] : []),
    ...(profile.tree.get(DISTRIBUTION) ? [finding('source/profile-installed', '')] : []),
  ];
}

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
