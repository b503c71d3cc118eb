import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, isUnder } from '../../core/paths.js';
import { PRIVATE_FILE, SYNC_FILE, type VendorReference } from '../../core/recipe.js';
import type { EnvRequirement } from '../../core/record.js';
import type { LeftOut } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { stringify } from '../../core/yaml-edit.js';
import type { ProfileSkill } from '../../hermes/profile-skills.js';
import { rememberSourceProfile } from '../../host/sync-memory.js';
import { render } from '../../pack/assemble/render.js';
import { NO_CONTEXT } from '../../scrub/context.js';
import { builderIdentities } from '../../scrub/local/builder-identity.js';
import { parseConfig } from '../../scrub/local/config-settings.js';
import { redactor } from '../../scrub/redactor.js';
import { createScanner, type Scanner } from '../../scrub/scanner.js';
import { entriesOf } from '../sync/entries.js';
import { SERVERS_SYNCED, SyncState, shortDigest } from '../sync/state.js';
import { chooseJobs, hooksIn, jobsFile, namedScripts } from './automation.js';
import { isWorthSharing, leftBehind, namedSkills, provenanceStub } from './choose-skills.js';
import { copyFiles } from './copy-files.js';
import { type CopiedSettings, copySettings, neededVariables } from './copy-settings.js';
import { ownersNames, profileCredentials, recoverySecrets } from './profile-knowledge.js';
import { type ProfileTerms, profileTerms, settingIn } from './profile-terms.js';
import { ABOUT, CONFIG, DISTRIBUTION, type Profile, readProfile, SOUL } from './read-profile.js';

/** What `pack init --from` adds to the starter files of a new pack. */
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
  /** Records where the profile is, so that later builds can look for its credentials. Call it once the pack exists. */
  rememberFor(pack: string): void;
}

/**
 * Prepares the files of a new pack from a Hermes profile, and writes none of them. `published` holds the pack's name
 * and authors, which are meant to be public and so must not go on the private list.
 */
export async function copyProfile(
  from: string,
  skillNames: readonly string[],
  published: string,
): Promise<ProfileCopy> {
  const profile = await readProfile(from);
  const skills =
    skillNames.length > 0 ? namedSkills(profile.skills, skillNames) : profile.skills.filter(isWorthSharing);
  const legal = profileTerms(profile, skills);
  const content = [
    ...ownSoul(profile),
    ...skills.flatMap(({ files }) => files),
    ...categoryDescriptions(profile, skills),
  ];
  const automation = automationOf(profile, skills);
  const sources = [...content, ...automation.files, ...legal.files];
  const credentials = await profileCredentials(profile);
  const terms = await startingTerms(profile, skills, automation.files, [published, ...legal.holders].join('\n'));
  const context = { ...NO_CONTEXT, local: { ...NO_CONTEXT.local, terms, credentials } };
  redactor().know(context);
  const scanner = createScanner(context);
  const state = new SyncState(recoverySecrets(profile));
  const { copies, findings } = copyFiles(sources, scanner, credentials, state);
  const settings = copySettings(profile, scanner);
  recordServers(state, settings);
  const variables = [...neededVariables(profile, copies, scanner), ...settings.env];
  const isEdited = (folder: string): boolean => findings.some(({ path }) => isUnder(path, folder));
  return {
    files: [
      ...copies,
      ...[settings.template ?? []].flat(),
      privateList(terms),
      textFile(SYNC_FILE, String(state.toChange().after)),
    ],
    skills,
    description: descriptionOf(profile, scanner),
    legal,
    env: [...new Map(variables.map((variable) => [variable.name, variable])).values()],
    vendor: skills.flatMap(({ folder, origin }) => (origin ? [provenanceStub(folder, origin, isEdited(folder))] : [])),
    leftOut: [
      ...leftBehind(profile, new Set(sources.map(({ path }) => path)), skills),
      ...automation.leftOut,
      ...settings.leftOut,
    ],
    findings: [
      ...profile.findings,
      ...findings,
      ...automation.findings,
      ...settings.findings,
      ...profileWarnings(profile),
    ],
    credentials,
    scanner,
    rememberFor: (pack) => void (profile.folder && rememberSourceProfile(pack, profile.folder)),
  };
}

/** The jobs and hooks to copy, and the scripts that they or the config refer to. */
function automationOf(
  profile: Profile,
  chosen: readonly ProfileSkill[],
): Pick<ProfileCopy, 'files' | 'leftOut' | 'findings'> {
  const { tree, skills } = profile;
  const { jobs, leftOut, findings } = chooseJobs(
    profile,
    skills.filter((skill) => isWorthSharing(skill) && !chosen.includes(skill)),
  );
  const hooks = [...hooksIn(tree).values()].flat();
  const config = textFile(CONFIG, String(parseConfig(tree.text(CONFIG) ?? '')));
  const scripts = namedScripts(tree, jobs, [...hooks, config]);
  return { files: [...(jobs.length > 0 ? [jobsFile(jobs)] : []), ...hooks, ...scripts], leftOut, findings };
}

function recordServers(state: SyncState, { template, serverDigests }: CopiedSettings): void {
  state.set(SERVERS_SYNCED.path, SERVERS_SYNCED.entry);
  for (const { path, bytes } of (template && entriesOf(template.path, template.bytes)) ?? [])
    state.set(path, { profile: serverDigests.get(path) ?? shortDigest(bytes), pack: shortDigest(bytes) });
}

function ownSoul({ tree }: Profile): PackFile[] {
  const soul = tree.get(SOUL);
  return soul && textOf(soul.bytes).trim() !== '' ? [soul] : [];
}

/** The DESCRIPTION.md of each category that has a chosen skill, except for categories that come with Hermes. */
function categoryDescriptions({ tree, skills }: Profile, chosen: readonly ProfileSkill[]): PackFile[] {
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

/** The first entries for the private list: names and logins found in the profile and on this machine. */
async function startingTerms(
  profile: Profile,
  skills: readonly ProfileSkill[],
  others: readonly PackFile[],
  published: string,
): Promise<string[]> {
  const ownFiles = [...ownSoul(profile), ...others, ...skills.flatMap(({ files, origin }) => (origin ? [] : files))];
  const names = [...ownersNames(profile, ownFiles), ...(await builderIdentities(undefined))];
  const distinct = new Map(names.map((name) => [name.toLowerCase(), name]));
  return [...distinct].flatMap(([folded, name]) => (published.toLowerCase().includes(folded) ? [] : name));
}

function privateList(terms: readonly string[]): PackFile {
  return textFile(PRIVATE_FILE, render('starter/private.yaml', { terms: stringify({ terms }).trimEnd() }));
}

/** The profile's description, unless something in it is private. */
function descriptionOf(profile: Profile, { isClean }: Scanner): string | undefined {
  const description = settingIn(profile, ABOUT, 'description') ?? settingIn(profile, DISTRIBUTION, 'description');
  return description && isClean(description) ? description : undefined;
}

// Hermes writes this paragraph into every new profile (hermes_cli/default_soul.py).
const DEFAULT_SOUL = /^You are Hermes Agent\b.{0,80}Nous Research.*\s*$/;
const DEFAULT_SOUL_WORDING = {
  message: "the profile's SOUL is still the one that Hermes gives every profile",
  hint: 'Write one that says what this agent is for.',
};

function profileWarnings(profile: Profile): RawFinding[] {
  return [
    ...(ownSoul(profile).length === 0 ? [finding('source/profile-no-soul', SOUL)] : []),
    ...(DEFAULT_SOUL.test(profile.tree.text(SOUL) ?? '')
      ? [finding('source/profile-no-soul', SOUL, DEFAULT_SOUL_WORDING)]
      : []),
    ...(profile.tree.get(DISTRIBUTION) ? [finding('source/profile-installed', '')] : []),
  ];
}
