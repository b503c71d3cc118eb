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

/** Works out which synced skills are third-party work, and how their `vendor` entries have to change. */
export function syncProvenance(sourceFolders: readonly SourceFolder[], pairs: readonly SkillPair[]): SyncProvenance {
  const declared = sourceFolders.flatMap(declaredBy);
  const untouched = declared.filter(({ reference }) => reference.modified === undefined);
  // An entry of type `record` only says where files came from. Nothing is fetched for it, so a sync may write there.
  const records = untouched.filter(({ reference }) => typeOf(reference) === 'record');
  const stubOf = ({ folder, skill: { origin } }: SkillPair): VendorReference[] =>
    origin && !declared.some((each) => isUnder(`${folder}/`, each.folder))
      ? [provenanceStub(folder, origin, false)]
      : [];
  const isEditedIn = (some: readonly SkillPair[], record: Declared): boolean =>
    some.some(({ folder, skill }) => skill.origin?.changed && folder === record.folder);
  return {
    pinned: untouched.filter((each) => !records.includes(each)).map(({ folder }) => folder),
    unmodified: [
      ...records.filter((record) => !isEditedIn(pairs, record)).map(({ folder }) => folder),
      ...pairs.flatMap(stubOf).flatMap(({ path, modified }) => (modified === undefined ? path : [])),
    ],
    recipeChanges: (changedSkills, env) =>
      sourceFolders.flatMap((sourceFolder) => {
        const edited = records.filter(
          (record) => record.sourceFolder === sourceFolder && isEditedIn(changedSkills, record),
        );
        const stubs = changedSkills.flatMap(stubOf).flatMap((stub) => {
          const [owner, path] = sourceFolderOf(sourceFolders, stub.path);
          return owner === sourceFolder ? { ...stub, path: path || WHOLE_SKILL } : [];
        });
        return recipeChange(sourceFolder, sourceFolder.prefix === '' ? env : [], stubs, edited);
      }),
  };
}

function declaredBy(sourceFolder: SourceFolder): Declared[] {
  return sourceFolder.references.map((reference, index) => {
    return { sourceFolder, index, reference, folder: placed(sourceFolder.prefix, folderOfReference(reference)) };
  });
}

function recipeChange(
  { root, prefix, recipeFile }: SourceFolder,
  env: readonly EnvRequirement[],
  stubs: readonly VendorReference[],
  edited: readonly Declared[],
): FileChange[] {
  if (env.length + stubs.length + edited.length === 0) return [];
  const before = readIfPresent(join(root, recipeFile));
  // Not textOf: the author's BOM stays.
  const withNew = appendToList(appendToList(before?.toString() ?? '', 'env', env), 'vendor', stubs);
  const after = updateListItems(withNew, 'vendor', new Map(edited.map(({ index }) => [index, { modified: EDITED }])));
  return [{ path: joinPath(prefix, recipeFile), before, after: Buffer.from(after), followLink: true }];
}
