import { join } from 'node:path';
import { isUnder, joinPath, placed } from '../../core/paths.js';
import type { SourceFolder, VendorReference } from '../../core/recipe.js';
import type { EnvRequirement } from '../../core/record.js';
import { appendToList, updateListItems } from '../../core/yaml-edit.js';
import { readIfPresent } from '../../host/files.js';
import type { FileChange } from '../../host/writer/writer.js';
import { sourceFolderOf } from '../../pack/open/places.js';
import { folderOfReference, WHOLE_SKILL } from '../../vendor/lock.js';
import { typeOf } from '../../vendor/sources.js';
import { EDITED, provenanceStub } from '../profile/choose-skills.js';
import type { SkillPair } from './pair-files.js';

export interface SyncProvenance {
  /** Folders that `pack vendor` pins to an upstream version. A sync does not write to them. */
  pinned: string[];
  /** Third-party folders that nobody has edited. */
  unmodified: string[];
  /**
   * The edits that keep pack.yaml and each pack.skill.yaml true after the sync. They declare the variables in `env`,
   * start a `vendor` entry for each new third-party skill, and add `modified` to the entry of each edited one.
   */
  recipeChanges(changedSkills: readonly SkillPair[], env: readonly EnvRequirement[]): FileChange[];
}

/** A `vendor` entry of the pack or of a shared skill. */
interface Declared {
  sourceFolder: SourceFolder;
  index: number;
  reference: VendorReference;
  /** The entry's folder, as a path in the pack. */
  folder: string;
}

/**
 * Works out which synced skills are third-party work, and how their `vendor` entries have to change. Each of `pairs` is
 * a skill of the profile together with its folder in the pack.
 */
export function syncProvenance(sourceFolders: readonly SourceFolder[], pairs: readonly SkillPair[]): SyncProvenance {
  const declared = sourceFolders.flatMap(declaredBy);
  // These entries declare no change to their files, although the skill may since have been edited in the profile.
  const declaredAsOriginal = declared.filter(({ reference }) => reference.modified === undefined);
  // An entry of type `record` only says where files came from. Nothing is fetched for it, so a sync may write there.
  const recordEntries = declaredAsOriginal.filter(({ reference }) => typeOf(reference) === 'record');
  // A third-party skill that no entry covers gets a new one, which the author has to complete. The `false` says that no
  // edit is known here, so the skill's origin alone decides whether the entry is marked as modified.
  const newEntryFor = ({ folder, skill: { origin } }: SkillPair): VendorReference[] =>
    origin && !declared.some((each) => isUnder(`${folder}/`, each.folder))
      ? [provenanceStub(folder, origin, false)]
      : [];
  const isEditedIn = (skills: readonly SkillPair[], entry: Declared): boolean =>
    skills.some(({ folder, skill }) => skill.origin?.changed && folder === entry.folder);
  return {
    pinned: declaredAsOriginal.filter((each) => !recordEntries.includes(each)).map(({ folder }) => folder),
    unmodified: [
      ...recordEntries.filter((entry) => !isEditedIn(pairs, entry)).map(({ folder }) => folder),
      ...pairs.flatMap(newEntryFor).flatMap(({ path, modified }) => (modified === undefined ? path : [])),
    ],
    recipeChanges: (changedSkills, env) =>
      sourceFolders.flatMap((sourceFolder) => {
        const edited = recordEntries.filter(
          (entry) => entry.sourceFolder === sourceFolder && isEditedIn(changedSkills, entry),
        );
        const newEntries = changedSkills.flatMap(newEntryFor).flatMap((entry) => {
          const [owner, path] = sourceFolderOf(sourceFolders, entry.path);
          return owner === sourceFolder ? { ...entry, path: path || WHOLE_SKILL } : [];
        });
        return recipeChange(sourceFolder, sourceFolder.prefix === '' ? env : [], newEntries, edited);
      }),
  };
}

function declaredBy(sourceFolder: SourceFolder): Declared[] {
  return sourceFolder.references.map((reference, index) => {
    // `placed` joins the paths as `joinPath` does, but takes "." to mean the source folder itself.
    return { sourceFolder, index, reference, folder: placed(sourceFolder.prefix, folderOfReference(reference)) };
  });
}

function recipeChange(
  { root, prefix, recipeFile }: SourceFolder,
  env: readonly EnvRequirement[],
  newEntries: readonly VendorReference[],
  edited: readonly Declared[],
): FileChange[] {
  if (env.length + newEntries.length + edited.length === 0) return [];
  const before = readIfPresent(join(root, recipeFile));
  // `toString` keeps the author's BOM, which `textOf` would drop.
  const withNew = appendToList(appendToList(before?.toString() ?? '', 'env', env), 'vendor', newEntries);
  const after = updateListItems(withNew, 'vendor', new Map(edited.map(({ index }) => [index, { modified: EDITED }])));
  return [{ path: joinPath(prefix, recipeFile), before, after: Buffer.from(after), followLink: true }];
}
