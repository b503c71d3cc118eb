import { dirname, join, resolve, sep } from 'node:path';
import { attempt } from '../core/errors.js';
import { finding, type RawFinding } from '../core/finding.js';
import { baseName, isUnder, joinPath } from '../core/paths.js';
import type { PinHolder } from '../core/recipe.js';
import { readText } from '../host/files.js';
import { nearestGitEntry } from '../host/git-queries.js';
import { ignoredByGit } from './repository.js';
import type { Selection } from './select.js';

const RULES_FILE = '.gitignore';

/** Warns of the files of skills that ship though git ignores them. Git starts only if a rule could match one. */
export async function ignoredButShipped({ root, prefix }: PinHolder, selection: Selection): Promise<RawFinding[]> {
  const own = selection.files.map(({ path }) => path);
  const paths = own.filter((path) => isUnder(joinPath(prefix, path), 'skills'));
  const leftOut = selection.leftOut.map(({ path }) => path.slice(prefix === '' ? 0 : prefix.length + 1));
  const nested = [...own, ...leftOut].filter((path) => baseName(path) === RULES_FILE);
  const above = foldersUpToRepository(resolve(root));
  const lists = new Set([...nested.map((path) => resolve(root, path)), ...above.map((at) => join(at, RULES_FILE))]);
  const rules = [...lists].flatMap((list) => attempt(() => readText(list))?.match(/^[^#!\s].*/gm) ?? []);
  if (rules.length === 0) return [];
  const names = [resolve(root).replaceAll(sep, '/'), ...paths].map((path) => `/${path}/`.toLowerCase()).join('\n');
  if (!rules.flatMap(spellingsOf).some((rule) => names.includes(literalOf(rule)))) return [];
  // A build needs no git, so without it there is no warning.
  const isIgnored = await ignoredByGit(root).catch(() => () => false);
  return paths.filter(isIgnored).map((path) => finding('source/ignored-by-git', joinPath(prefix, path)));
}

function foldersUpToRepository(folder: string): string[] {
  const entry = nearestGitEntry(folder);
  const folders = [folder];
  for (let at = folder; entry && at !== dirname(entry); at = dirname(at)) folders.push(dirname(at));
  return folders;
}

/** Python's usual `*.py[cod]` would otherwise seem to match every script. */
function spellingsOf(rule: string): string[] {
  const [choice, letters = ''] = /(?<!\\)\[(\w{1,8})\]/.exec(rule) ?? [];
  return choice ? [...letters].map((letter) => rule.replace(choice, letter)) : [rule];
}

/** The longest plain part of a rule's last name other than `*`, which any path that it matches must hold. */
function literalOf(rule: string): string {
  const names = rule.trim().split('/');
  const name = names.findLast((each) => /[^*]/.test(each)) ?? '*';
  const parts = `/${name}/`
    .normalize('NFC')
    .toLowerCase()
    .split(/\[[^\]]{0,100}\]|[*?\\]/);
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}
