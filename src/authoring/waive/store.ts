import { basename, dirname } from 'node:path';
import { PackError } from '../../core/errors.js';
import { addIfNew, groupBy } from '../../core/groups.js';
import { LIMITS } from '../../core/limits.js';
import { ANSWERS_FILE, RECIPE_FILE } from '../../core/recipe.js';
import { byteSize } from '../../core/text.js';
import { entryKey, type StoredWaiver } from '../../core/waivers.js';
import { appendToList, removeFromList } from '../../core/yaml-edit.js';
import { kindOf, readBytes } from '../../host/files.js';
import { applyChanges, editing } from '../../host/writer/writer.js';
import { formatAnswers, parseAnswers } from '../../pack/answers/file.js';
import { pathFrom } from '../../pack/open/places.js';
import { loadRecipe, loadSharedSkillRecipe } from '../../pack/recipe/recipe.js';
import { settingsBytes } from '../../pack/recipe/settings.js';
import type { EntryInFile } from './entry-files.js';

/** The entries that were added to or removed from one file. */
export interface Edited {
  location: string;
  entries: StoredWaiver[];
}

/** A file that stores answers or waivers: pack.yaml, pack.skill.yaml or pack.answers.yaml. */
interface Store {
  before: Buffer | undefined;
  entries: readonly StoredWaiver[];
  textWith(added: readonly StoredWaiver[]): string;
  textWithout(removed: ReadonlySet<StoredWaiver>): string;
}

/** Writes each entry to its file, unless the file already has it. */
export function addEntries(toStore: readonly EntryInFile[], dryRun = false): Promise<Edited[]> {
  return editEach(toStore, dryRun, (store, wanted) => {
    const known = new Set(store.entries.map(entryKey));
    const entries = wanted.filter((entry) => addIfNew(known, entryKey(entry)));
    return { entries, text: store.textWith(entries) };
  });
}

export function removeEntries(toStore: readonly EntryInFile[], dryRun = false): Promise<Edited[]> {
  return editEach(toStore, dryRun, (store, unwanted) => {
    const keys = new Set(unwanted.map(entryKey));
    const entries = store.entries.filter((entry) => keys.has(entryKey(entry)));
    return { entries, text: store.textWithout(new Set(entries)), keepOriginal: true };
  });
}

type Edit = (store: Store, named: StoredWaiver[]) => { entries: StoredWaiver[]; text: string; keepOriginal?: boolean };

/** Plans the edit of every file before writing any, so that nothing changes if one edit is refused. */
async function editEach(toStore: readonly EntryInFile[], dryRun: boolean, edit: Edit): Promise<Edited[]> {
  const files = [...groupBy(toStore, ({ location }) => location)].map(([location, own]) => {
    const named = own.map(({ entry }) => entry);
    return { location, plan: () => planEdit(location, named, edit) };
  });
  const edited = files.map(({ location, plan }) => ({ location, entries: plan().entries }));
  // Another run may have written the file in the meantime, so it is read again while its folder is locked.
  for (const [index, { location, plan }] of dryRun ? [] : files.entries())
    await editing(dirname(location), async () => {
      const { entries, change } = plan();
      if (entries.length > 0) await applyChanges(dirname(location), [change]);
      edited[index] = { location, entries };
    });
  return edited.filter(({ entries }) => entries.length > 0);
}

function planEdit(location: string, named: StoredWaiver[], edit: Edit) {
  const path = basename(location);
  const store = path === ANSWERS_FILE ? answersStore(location) : recipeStore(location);
  const { entries, text, keepOriginal } = edit(store, named);
  const after = Buffer.from(text);
  if (after.length > LIMITS.yamlBytes)
    throw new PackError(
      'limit',
      `${pathFrom('.', location)} would be over ${byteSize(LIMITS.yamlBytes)} and could not be read, so nothing was written`,
      'Give a shorter reason, remove stale entries with --prune, or run `pack waive` on subfolders, which keep their own answers.',
    );
  return { entries, change: { path, before: store.before, after, keepOriginal, followLink: path !== ANSWERS_FILE } };
}

function answersStore(location: string): Store {
  const exists = kindOf(location) === 'file';
  const before = exists ? settingsBytes(location) : undefined;
  const file = parseAnswers(exists ? before : Buffer.alloc(0));
  if ('message' in file)
    throw new PackError('invalid-input', `${pathFrom('.', location)}:${file.line}: ${file.message}`, file.hint);
  const text = (entries: StoredWaiver[]): string =>
    formatAnswers({ ...file, entries }).replaceAll('\n', before?.includes('\r\n') ? '\r\n' : '\n');
  return {
    before,
    entries: file.entries,
    textWith: (added) => text(file.entries.concat(added)),
    textWithout: (removed) => text(file.entries.filter((entry) => !removed.has(entry))),
  };
}

function recipeStore(location: string): Store {
  const before = readBytes(location);
  const root = dirname(location);
  const recipe = basename(location) === RECIPE_FILE ? loadRecipe(root) : loadSharedSkillRecipe(root, '');
  const entries = recipe.value?.waivers ?? [];
  return {
    before,
    entries,
    textWith: (added) => appendToList(before.toString(), 'waivers', added),
    textWithout(removed) {
      const indexes = entries.flatMap((entry, index) => (removed.has(entry) ? index : []));
      return removeFromList(before.toString(), 'waivers', indexes);
    },
  };
}
