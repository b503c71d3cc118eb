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
/**
 * Top-level names that the installer skips: `bin` and `local` in 0.18.2 (`USER_OWNED_EXCLUDE` in
 * hermes_cli/profile_distribution.py), and the others in later releases. It also skips Hermes's runtime state, which is
 * not listed here because it never ships.
 */
export const SKIPPED_ROOTS: readonly string[] = ['bin', 'local', 'node', 'tools'];
/** The top-level files and folders that Hermes loads, which `distribution_owned` should therefore list. */
const LOADED_ROOTS = ['SOUL.md', 'skills', 'config.yaml', 'cron'];

/**
 * Finds what `hermes profile install` rejects or ignores in a distribution.yaml (hermes_cli/profile_distribution.py).
 */
export function checkDistribution(file: SettingsFile, subject: Subject): void {
  const { data } = file;
  if (!data) return;
  checkIdentity(file, subject);
  checkEnvRequires(file, data.env_requires);
  checkOwned(file, data.distribution_owned, subject.tree);
  for (const key of Object.keys(data).filter((written) => !KEYS.includes(written)))
    file.report('config/ignored', [key], `Hermes ignores \`${key}\`${didYouMean(key, KEYS)}`, {
      severity: nearest(key, KEYS) || /env|requir|hermes|exclude|ignore/i.test(key) ? 'warning' : 'note',
    });
  if (losesDigits(file.yaml.nodeAt(['version'])))
    file.report('config/ignored', ['version'], 'YAML reads this version as a number, so it loses digits', {
      hint: 'Put it in quotes.',
    });
}

/** The names of the environment variables that a distribution.yaml lists under `env_requires`. */
export function declaredVariables(file: SettingsFile): string[] {
  return listOf(file.data?.env_requires).flatMap((entry) => {
    const name = isMapping(entry) ? entry.name : entry;
    return typeof name === 'string' ? name.trim() : [];
  });
}

/**
 * The paths that distribution.yaml lists under `distribution_owned`. Releases after 0.18.2 install only those paths. An
 * empty set means that everything is installed.
 */
export function ownedPaths({ tree }: Subject): Set<string> {
  const manifest = tree.get(SETTINGS_PATHS.distribution);
  const written = manifest?.bytes.includes('distribution_owned') && new SettingsFile(manifest).data?.distribution_owned;
  return new Set(Array.isArray(written) ? written.map(ownedPath) : []);
}

function ownedPath(written: unknown): string {
  return typeof written === 'string' ? written.trim().replace(/^\/|\/$/g, '') : '';
}

export function skippedByInstaller(tree: FileTree): RawFinding[] {
  return SKIPPED_ROOTS.filter((root) => ships(tree, root)).map((root) =>
    finding('config/not-installed', root, { value: '' }),
  );
}

function ships(tree: FileTree, path: string): boolean {
  return tree.get(path) !== undefined || tree.under(path).length > 0;
}

/** A name or requirement that equals the one in pack.yaml is skipped, because identity.check.ts reports it there. */
function checkIdentity(file: SettingsFile, { record }: Subject): void {
  const written = (key: string): string => (file.data?.[key] ? (file.yaml.nodeAt([key])?.text ?? '?') : '');
  const [name, requirement] = [written('name'), written('hermes_requires')];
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

function checkOwned(file: SettingsFile, written: unknown, tree: FileTree): void {
  const key = 'distribution_owned';
  if (written && !Array.isArray(written)) file.report('config/invalid-value', [key], `\`${key}\` must be a list`);
  if (!Array.isArray(written) || written.length === 0) return;
  const owned = written.map(ownedPath);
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
