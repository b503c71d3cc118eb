import { isUnder } from '../../core/paths.js';
import type { VendorReference } from '../../core/recipe.js';
import { appendToList, updateListItems } from '../../core/yaml-edit.js';
import { folderOfReference } from '../../vendor/lock.js';
import { typeOf } from '../../vendor/sources.js';
import { EDITED, provenanceStub } from '../profile/choose-skills.js';
import type { SkillPair } from './pair-files.js';

export interface SyncProvenance {
  /** Folders that `pack vendor` keeps at a pin, which a sync leaves alone. */
  pinned: string[];
  /** Third-party folders that are still as their makers wrote them. */
  unmodified: string[];
  /** The recipe, with a stub for each of these skills that needs one, and no false "unmodified". */
  recipeFor(text: string, changedSkills: readonly SkillPair[]): string;
}

export function syncProvenance(references: readonly VendorReference[], pairs: readonly SkillPair[]): SyncProvenance {
  const untouched = references.filter(({ modified }) => modified === undefined);
  const isDeclared = ({ folder }: SkillPair): boolean =>
    references.map(folderOfReference).some((declared) => declared === folder || isUnder(folder, declared));
  const stubOf = (pair: SkillPair): VendorReference[] =>
    pair.skill.origin && !isDeclared(pair) ? [provenanceStub(pair.folder, pair.skill.origin, false)] : [];
  const editedIn = (some: readonly SkillPair[], reference: VendorReference): boolean =>
    some.some(({ folder, skill }) => skill.origin?.changed && folder === folderOfReference(reference));
  const records = untouched.filter((reference) => typeOf(reference) === 'record');
  const newRecords = pairs.flatMap(stubOf).filter(({ modified }) => modified === undefined);
  return {
    pinned: untouched.filter((reference) => !records.includes(reference)).map(folderOfReference),
    unmodified: [...records.filter((reference) => !editedIn(pairs, reference)), ...newRecords].map(folderOfReference),
    recipeFor(text, changedSkills) {
      const edited = records.filter((reference) => editedIn(changedSkills, reference));
      const updates = new Map(edited.map((reference) => [references.indexOf(reference), { modified: EDITED }]));
      return updateListItems(appendToList(text, 'vendor', changedSkills.flatMap(stubOf)), 'vendor', updates);
    },
  };
}
