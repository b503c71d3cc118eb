import { finding, type RawFinding } from '../../core/finding.js';
import type { Subject } from '../../core/subject.js';
import { didYouMean, nearest } from '../../core/suggest.js';
import { words } from '../../core/text.js';
import type { FileTree } from '../../core/tree.js';
import { isMapping } from '../../core/yaml.js';
import { isHermesRequirement, isProfileName } from '../identity.check.js';
import { losesDigits } from '../python-yaml.js';
import { listOf } from '../runtime.js';
import { SETTINGS_PATHS } from '../settings-paths.js';
import { SettingsFile } from './settings-file.js';

const KEYS = words(`name version description author license hermes_requires env_requires distribution_owned source
  installed_at`);
/** Root entries that the installer skips, beyond Hermes's runtime state, which never ships at all. */
export const SKIPPED_ROOTS: readonly string[] = ['bin', 'local', 'node', 'tools'];
const LOADED_ROOTS = ['SOUL.md', 'skills', 'config.yaml', 'cron'];

/** What `hermes profile install` rejects or ignores. */
export function checkDistribution(file: SettingsFile, subject: Subject): void {
  const { data } = file;
  if (!data) return;
  checkIdentity(file, subject);
  checkEnvRequires(file, data.env_requires);
  checkOwned(file, data.distribution_owned, subject.tree);
  for (const key of Object.keys(data).filter((typed) => !KEYS.includes(typed)))
    file.report('config/ignored', [key], `Hermes ignores \`${key}\`${didYouMean(key, KEYS)}`, {
      severity: nearest(key, KEYS) || /env|requir|hermes|exclude|ignore/i.test(key) ? 'warning' : 'note',
    });
  if (losesDigits(file.yaml.nodeAt(['version'])))
    file.report('config/ignored', ['version'], 'this version is read as a number, and loses digits', {
      hint: 'Put it in quotes.',
    });
}

export function declaredVariables(file: SettingsFile): string[] {
  return listOf(file.data?.env_requires).flatMap((entry) => {
    const name = isMapping(entry) ? entry.name : entry;
    return typeof name === 'string' ? name.trim() : [];
  });
}

/** What a distribution's own manifest says to install; empty for everything. */
export function ownedPaths({ tree }: Subject): Set<string> {
  const manifest = tree.get(SETTINGS_PATHS.distribution);
  const typed = manifest?.bytes.includes('distribution_owned') && new SettingsFile(manifest).data?.distribution_owned;
  return new Set(Array.isArray(typed) ? typed.map(ownedPath) : []);
}

function ownedPath(typed: unknown): string {
  return typeof typed === 'string' ? typed.trim().replace(/^\/|\/$/g, '') : '';
}

export function skippedByInstaller(tree: FileTree): RawFinding[] {
  return SKIPPED_ROOTS.filter((root) => ships(tree, root)).map((root) =>
    finding('config/not-installed', root, { value: '' }),
  );
}

function ships(tree: FileTree, path: string): boolean {
  return tree.get(path) !== undefined || tree.under(path).length > 0;
}

/** Fields that repeat the pack's record are checked with the record. */
function checkIdentity(file: SettingsFile, { record }: Subject): void {
  const typed = (key: string): string => (file.data?.[key] ? (file.yaml.nodeAt([key])?.text ?? '?') : '');
  const [name, requirement] = [typed('name'), typed('hermes_requires')];
  if (name.trim() === '') file.report('config/invalid-value', ['name'], 'there is no `name`', { hint: 'Add one.' });
  else if (name !== record?.name && !isProfileName(name))
    file.findings.push(finding('config/profile-name', file.path, { line: file.yaml.lineOf(['name']) }));
  if (requirement !== record?.hermes && !isHermesRequirement(requirement))
    file.findings.push(
      finding('config/hermes-requirement', file.path, { line: file.yaml.lineOf(['hermes_requires']) }),
    );
}

function checkEnvRequires(file: SettingsFile, entries: unknown): void {
  const key = 'env_requires';
  const hint = 'Write each entry as "- name: SOME_NAME".';
  if (!entries) return;
  if (!Array.isArray(entries)) {
    file.report('config/invalid-value', [key], `\`${key}\` must be a list`, { hint });
    return;
  }
  for (const [index, entry] of entries.entries()) {
    if (!isMapping(entry) || !entry.name)
      file.report('config/invalid-value', [key, index], `an entry of \`${key}\` must be a mapping with a \`name\``, {
        hint,
      });
  }
}

function checkOwned(file: SettingsFile, typed: unknown, tree: FileTree): void {
  const key = 'distribution_owned';
  if (typed && !Array.isArray(typed)) file.report('config/invalid-value', [key], `\`${key}\` must be a list`);
  if (!Array.isArray(typed) || typed.length === 0) return;
  const owned = typed.map(ownedPath);
  for (const [index, path] of owned.entries()) {
    if (!ships(tree, path)) file.report('config/missing-target', [key, index], `${path} is listed, but does not ship`);
  }
  const listedRoots = new Set(owned.map((path) => path.split('/')[0]));
  for (const root of LOADED_ROOTS.filter((name) => ships(tree, name) && !listedRoots.has(name))) {
    const hint = `List it, or remove \`${key}\` to install everything.`;
    file.report('config/not-installed', [key], `${root} is not listed, so newer releases of Hermes leave it out`, {
      hint,
      value: root,
    });
  }
}
