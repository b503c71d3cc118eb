import { PackError } from '../../core/errors.js';
import { baseName } from '../../core/paths.js';
import type { VendorReference } from '../../core/recipe.js';
import { didYouMean } from '../../core/suggest.js';
import type { ProfileSkill, SkillOrigin } from '../../hermes/profile-skills.js';

export const EDITED = 'edited for this agent';
const HERMES_SOURCE = 'https://github.com/NousResearch/hermes-agent';

/** Hermes puts its bundled skills into every profile anyway. */
export function isWorthSharing({ origin }: ProfileSkill): boolean {
  return !origin?.bundled || origin.changed === true;
}

/** The skills that `--skill` names, by name, folder or category. */
export function namedSkills(skills: readonly ProfileSkill[], names: readonly string[]): ProfileSkill[] {
  const answersTo = (typed: string, { name, folder }: ProfileSkill): boolean => {
    const path = `skills/${typed.replace(/^skills\/|\/$/g, '')}/`;
    return typed === name || typed === baseName(folder) || `${folder}/`.startsWith(path);
  };
  const unknown = names.find((typed) => !skills.some((skill) => answersTo(typed, skill)));
  if (unknown === undefined) return skills.filter((skill) => names.some((typed) => answersTo(typed, skill)));
  const known = skills.map(({ name }) => name);
  throw new PackError('usage', `the profile has no skill named "${unknown}"${didYouMean(unknown, known)}`);
}

/** A vendor entry with no licence and no copyright holder, which blocks the build until the author has looked them up. */
export function provenanceStub(path: string, origin: SkillOrigin, edited: boolean): VendorReference {
  const source = origin.from === 'hermes' ? HERMES_SOURCE : origin.identifier;
  const isModified = edited || origin.changed !== false;
  return {
    path,
    type: 'record',
    ...(source !== undefined && { source }),
    ...(isModified && { modified: origin.changed === undefined ? 'may differ from upstream' : EDITED }),
  };
}
