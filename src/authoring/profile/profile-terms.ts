import { folderOf, isUnder } from '../../core/paths.js';
import type { PackFile } from '../../core/tree.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import type { ProfileSkill } from '../../hermes/profile-skills.js';
import { normalizeLicense } from '../../license/expression.js';
import { licensedFolder } from '../../license/parts.js';
import { holdersIn } from '../../pack/recipe/distribution.js';
import { readTerms } from '../../vendor/terms.js';
import { DISTRIBUTION, isLegalFile, type Profile } from './read-profile.js';

/** The licence terms that a profile already has, for example because it was cloned or installed from a distribution. */
export interface ProfileTerms {
  /** The licence and notice files in the folders that contain the chosen skills. */
  files: PackFile[];
  license: string | undefined;
  holders: string[];
  /** A copied licence text names the copyright holders, so they remain named whoever the pack's authors are. */
  holdersInText: boolean;
}

/**
 * The id for a licence that the profile names without a valid SPDX id and without a text. If there is a text that is
 * not recognised, no licence is declared, so that the build is blocked until someone has read it.
 */
const UNLISTED = 'LicenseRef-Upstream';

/** Reads a profile's licence and copyright holders, so that a pack that is copied from it keeps them. */
export function profileTerms(profile: Profile, skills: readonly ProfileSkill[]): ProfileTerms {
  const isAbove = (folder: string): boolean => folder === '' || skills.some((skill) => isUnder(skill.folder, folder));
  const files = profile.tree.files.filter(({ path }) => isLegalFile(path) && isAbove(licensedFolder(path)));
  const atRoot = files.filter(({ path }) => folderOf(path) === '');
  const named = settingIn(profile, DISTRIBUTION, 'license');
  const declared = named && normalizeLicense(named);
  const { license, copyright } = readTerms(new Map(atRoot.map(({ path, bytes }) => [path, bytes])), declared);
  const hasText = files.some(({ path }) => licensedFolder(path) === '' && !/^notice/i.test(path));
  const holders = holdersIn(copyright);
  const author = settingIn(profile, DISTRIBUTION, 'author');
  return {
    files,
    license: license ?? declared ?? (named && !hasText ? UNLISTED : undefined),
    holders: holders.length === 0 && author ? [author] : holders,
    holdersInText: holders.length > 0,
  };
}

/** The text under a top-level key in one of the profile's YAML files. Undefined if it is blank or is not text. */
export function settingIn({ tree }: Profile, path: string, key: string): string | undefined {
  const { value } = readYaml(tree.text(path) ?? '');
  const setting = isMapping(value) ? value[key] : undefined;
  return typeof setting === 'string' && setting.trim() !== '' ? setting.trim() : undefined;
}
