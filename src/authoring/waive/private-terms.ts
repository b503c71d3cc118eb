import { isUtf8 } from 'node:buffer';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
import { PRIVATE_FILE } from '../../core/recipe.js';
import { isPrivateListName } from '../../core/unwanted.js';
import { appendToList } from '../../core/yaml-edit.js';
import { environmentVariable } from '../../host/environment.js';
import { kindOf, listFolder, readIfPresent } from '../../host/files.js';
import { isTrackedByGit, nearestGitEntry } from '../../host/git-queries.js';
import { applyChanges, editing, type FileChange } from '../../host/writer/writer.js';
import { pathFrom } from '../../pack/open/places.js';
import { parsePrivateList } from '../../scrub/local/private-syntax.js';

const NEW_LIST = '# Terms that must never be published. Do not commit this file.\n';

/**
 * Adds terms to the private list that the user named, or else to the one in `root`, and makes git ignore the list.
 * Returns the list's path.
 */
export async function addPrivateTerms(root: string, terms: readonly string[], privateFile?: string): Promise<string> {
  const named = privateFile ?? environmentVariable('PACK_PRIVATE_FILE');
  const location = resolve(named ?? join(root, listFolder(root).find(isPrivateListName) ?? PRIVATE_FILE));
  const [folder, name, shown] = [dirname(location), basename(location), pathFrom('.', location)];
  if (kindOf(location) === 'other')
    throw new PackError(
      'usage',
      'the private list is a pipe, so nothing can be added',
      'Give the path of a regular file, or add the values by hand.',
    );
  if (await isTrackedByGit(location))
    throw new PackError(
      'conflict',
      `${shown} is tracked by git, so nothing was added`,
      'Run `git rm --cached` on it first.',
    );
  // A list that the user keeps outside any repository needs no .gitignore.
  const mayBeCommitted = named === undefined || nearestGitEntry(folder) !== undefined;
  await editing(folder, () => {
    const before = readIfPresent(location);
    const after = withTerms(before ?? Buffer.from(NEW_LIST), terms);
    if (after === undefined)
      throw new PackError(
        'invalid-input',
        `${shown} is not UTF-8 with a plain list under \`terms\`, so nothing was added`,
        'Add the values by hand.',
      );
    const list = { path: name, before, after, mode: 0o600, followLink: true };
    return applyChanges(folder, [...(mayBeCommitted ? ignoring(folder, name) : []), list]);
  });
  return shown;
}

/**
 * A list can be written in many loose forms, so the edit is checked by parsing it. Returns undefined unless the result
 * holds exactly the old entries and the new terms.
 */
function withTerms(before: Buffer, terms: readonly string[]): Buffer | undefined {
  const text = before.toString();
  const { list: old = { terms: [], projects: [], rewrite: [] }, faults } = parsePrivateList(text);
  const added = terms.filter((term) => !old.terms.includes(term));
  const edited = isUtf8(before) && faults.length === 0 ? attempt(() => appendToList(text, 'terms', added)) : undefined;
  const wanted = JSON.stringify({ list: { ...old, terms: [...old.terms, ...added] }, faults: [] });
  return edited !== undefined && JSON.stringify(parsePrivateList(edited)) === wanted ? Buffer.from(edited) : undefined;
}

function ignoring(folder: string, name: string): FileChange[] {
  const before = readIfPresent(join(folder, '.gitignore'));
  const text = before?.toString('latin1') ?? '';
  const pattern = `/${name.replace(/[\\*?[]/g, '\\$&')}`;
  const lines = text.split(/\r?\n/);
  const patterns = [pattern, pattern.slice(1), ...(name === PRIVATE_FILE ? ['pack.private.*'] : [])];
  const last = lines.findLastIndex((line) => patterns.includes(line));
  // A later line that starts with "!" may cancel the pattern (gitignore(5)), so the pattern is then added again.
  if (last !== -1 && !lines.slice(last).some((line) => /^!(?!\.env)/.test(line))) return [];
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const added = Buffer.from(`${/[^\n]$/.test(text) ? newline : ''}${pattern}${newline}`);
  return [{ path: '.gitignore', before, after: Buffer.concat([before ?? Buffer.alloc(0), added]) }];
}
