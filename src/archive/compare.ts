import { comparePaths, folderOf, isUnder } from '../model/paths.js';
import { MANIFEST_PATH, type PackRecord, type VendoredRecord } from '../model/record.js';
import type { Subject } from '../model/subject.js';
import { hasShebang, type PackFile } from '../model/tree.js';
import { differsAsAuthored, isGenerated } from './authored.js';
import type { Bump, Changes, FileChange, ItemChange, ValueChange } from './changes.js';

export type { Changes } from './changes.js';
export { describeChanges } from './changes.js';

const SETTINGS = [
  'name',
  'description',
  'license',
  'authors',
  'hermes',
  'classification',
  'policy',
  'contracts',
] as const;
const SCRIPT_NAME = /\.(?:sh|bash|zsh|fish|py|rb|pl|php|lua|[cm]?[jt]s|ps1|bat|cmd|vbs|applescript|exe)$/i;

export function compareSubjects(old: Subject, next: Subject): Changes {
  const files = fileChanges(old, next);
  const found = {
    versions: { from: old.record?.version ?? null, to: next.record?.version ?? null },
    files,
    soul: files.find(({ path }) => path === 'SOUL.md')?.change ?? null,
    skills: skillChanges(old, next, files),
    variables: itemChanges(variablesOf(old.record), variablesOf(next.record)),
    newScripts: files
      .map(({ path }) => path)
      .filter((path) => isScript(next.tree.get(path)) && !isScript(old.tree.get(path))),
    vendored: itemChanges(pinsOf(old.record), pinsOf(next.record)),
    licenses: itemChanges(licensesOf(old.record), licensesOf(next.record)),
    settings: itemChanges(settingsOf(old.record), settingsOf(next.record)),
  };
  const authoredContentChanged =
    found.settings.length + found.variables.length > 0 || files.some(isAuthored(old, next));
  return { ...found, authoredContentChanged, ...suggestBump(found, authoredContentChanged) };
}

function fileChanges(old: Subject, next: Subject): FileChange[] {
  const paths = new Set([...old.tree.files, ...next.tree.files].map(({ path }) => path));
  paths.delete(MANIFEST_PATH);
  return [...paths].sort(comparePaths).flatMap((path): FileChange[] => {
    const [before, after] = [old.tree.get(path), next.tree.get(path)];
    if (!before || !after) return [{ path, change: after ? 'added' : 'removed' }];
    const mode = before.executable === after.executable ? undefined : after.executable ? '755' : '644';
    return mode || !before.bytes.equals(after.bytes) ? [{ path, change: 'changed', ...(mode && { mode }) }] : [];
  });
}

function isScript(file: PackFile | undefined): boolean {
  return file !== undefined && (file.executable || hasShebang(file.bytes) || SCRIPT_NAME.test(file.path));
}

/** Generated text follows the version and the tool, and an optional reference follows `--with`. */
function isAuthored(old: Subject, next: Subject): (file: FileChange) => boolean {
  const optional = [...chosenOnlyIn(old.record, next.record), ...chosenOnlyIn(next.record, old.record)];
  return ({ path }) => {
    if (isGenerated(path)) return differsAsAuthored(old, next, path);
    return !optional.some((folder) => isUnder(path, folder));
  };
}

function chosenOnlyIn(record: PackRecord | undefined, other: PackRecord | undefined): string[] {
  if (!record || !other || record.with.every((name) => other.with.includes(name))) return [];
  const shared = new Set(other.vendored.map(({ path }) => path));
  return record.vendored.map(({ path }) => path).filter((path) => !shared.has(path));
}

function skillFolders({ tree }: Subject): Set<string> {
  return new Set(tree.files.filter(({ path }) => path.endsWith('/SKILL.md')).map(({ path }) => folderOf(path)));
}

function skillChanges(old: Subject, next: Subject, files: readonly FileChange[]): ItemChange[] {
  const [before, after] = [skillFolders(old), skillFolders(next)];
  const touched = new Set<string>();
  for (const { path } of files) {
    let folder = folderOf(path);
    while (folder !== '' && !before.has(folder) && !after.has(folder)) folder = folderOf(folder);
    if (folder !== '') touched.add(folder);
  }
  return [...touched].sort(comparePaths).map((folder) => ({
    name: folder.replace(/^skills\//, ''),
    change: before.has(folder) ? (after.has(folder) ? 'changed' : 'removed') : 'added',
  }));
}

type Items = ReadonlyMap<string, string>;

function itemChanges(before: Items, after: Items): ValueChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort(comparePaths).flatMap((name): ValueChange[] => {
    const [from = null, to = null] = [before.get(name), after.get(name)];
    if (from === to) return [];
    return [{ name, change: from === null ? 'added' : to === null ? 'removed' : 'changed', from, to }];
  });
}

function variablesOf(record: PackRecord | undefined): Items {
  return new Map(record?.env.map(({ name, required }) => [name, required === false ? 'optional' : 'required']));
}

function pinOf({ source, ref, pin, modified }: VendoredRecord): string {
  return [source, ref === pin ? undefined : ref, pin, modified && '(modified)'].filter(Boolean).join(' ') || 'no pin';
}

function pinsOf(record: PackRecord | undefined): Items {
  return new Map(record?.vendored.map((folder) => [folder.path, pinOf(folder)]));
}

function licensesOf(record: PackRecord | undefined): Items {
  if (!record) return new Map();
  return new Map([
    ['.', record.license],
    ...record.vendored.map(({ path, license }) => [path, license ?? 'none'] as const),
  ]);
}

function settingsOf(record: PackRecord | undefined): Items {
  const given = SETTINGS.filter((key) => record?.[key] !== undefined);
  return new Map(given.map((key) => [key, settingText(record?.[key])]));
}

/** The same text whatever order the keys were written in. */
function settingText(value: unknown): string {
  if (Array.isArray(value)) return value.map(settingText).join(', ');
  if (typeof value !== 'object' || value === null) return String(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return entries
    .sort(([a], [b]) => comparePaths(a, b))
    .map(([key, item]) => `${key}: ${settingText(item)}`)
    .join('; ');
}

type Found = Omit<Changes, 'authoredContentChanged' | 'suggestedBump' | 'bumpReasons'>;

const BUMP_RULES: readonly (readonly [Bump, string, (found: Found) => boolean])[] = [
  [
    'major',
    'the name changed',
    ({ settings }) => settings.some((item) => item.name === 'name' && item.change === 'changed'),
  ],
  ['major', 'a skill was removed', ({ skills }) => skills.some(({ change }) => change === 'removed')],
  ['major', 'a variable is newly required', ({ variables }) => variables.some(({ to }) => to === 'required')],
  ['major', 'a licence changed', ({ licenses }) => licenses.some(({ change }) => change === 'changed')],
  ['minor', 'a skill was added', ({ skills }) => skills.some(({ change }) => change === 'added')],
  ['minor', 'a script was added', ({ newScripts }) => newScripts.length > 0],
  ['minor', 'variables changed', ({ variables }) => variables.length > 0],
  ['minor', 'vendored references changed', ({ vendored }) => vendored.length > 0],
  ['minor', 'the Hermes requirement changed', ({ settings }) => settings.some(({ name }) => name === 'hermes')],
];

function suggestBump(found: Found, authored: boolean): Pick<Changes, 'suggestedBump' | 'bumpReasons'> {
  if (!authored) return { suggestedBump: 'none', bumpReasons: [] };
  const met = BUMP_RULES.filter(([, , holds]) => holds(found));
  const suggestedBump = met[0]?.[0] ?? 'patch';
  return { suggestedBump, bumpReasons: met.filter(([bump]) => bump === suggestedBump).map(([, reason]) => reason) };
}
