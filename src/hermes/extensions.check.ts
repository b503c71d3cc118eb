import type { Check } from '../core/check.js';
import { finding, type RawFinding } from '../core/finding.js';
import { baseName, folderOf } from '../core/paths.js';
import type { Subject } from '../core/subject.js';
import { didYouMean } from '../core/suggest.js';
import { words } from '../core/text.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { SettingsFile } from './config/settings-file.js';
import { isProfile } from './settings-paths.js';

/** Finds the hooks and plugins that Hermes would skip (gateway/hooks.py, hermes_cli/plugins.py). */
export const check: Check = { area: 'hermes', run: checkExtensions };

const EVENTS = words(`gateway:startup session:start session:end session:reset agent:start agent:step agent:end
  gateway:* session:* agent:*`);
/**
 * Marks a provider plugin, such as one for memory. Hermes has separate loaders for those (for example
 * plugins/context_engine/__init__.py), which need neither a manifest nor `register`.
 */
const PROVIDER = /MemoryProvider|register_memory_provider|ProviderProfile|ContextEngine|CronScheduler/;

function checkExtensions(subject: Subject): RawFinding[] {
  if (!isProfile(subject)) return [];
  const { tree } = subject;
  const foldersWith = (root: string, path: RegExp): Set<string> =>
    new Set(tree.under(root).flatMap((file) => (path.test(file.path) ? folderOf(file.path) : [])));
  const hooks = foldersWith('hooks', /^hooks\/[^/]+\/(?:hook\.ya?ml|handler\.py)$/i);
  const plugins = foldersWith('plugins', /^plugins(?:\/[^/]+){1,2}\/(?:plugin\.ya?ml|__init__\.py)$/i);
  // A folder inside a plugin is part of that plugin. If the parent has no manifest, it is only a category.
  const isPlugin = (folder: string): boolean => !manifestOf(tree, folderOf(folder));
  return [
    ...[...hooks].flatMap((folder) => checkHook(tree, folder)),
    ...[...plugins].filter(isPlugin).flatMap((folder) => checkPlugin(tree, folder)),
  ];
}

function checkHook(tree: FileTree, folder: string): RawFinding[] {
  // The cause is the finding's value, so rewording one would invalidate users' waivers.
  const skipped = (path: string, cause: string): RawFinding =>
    finding('config/hook-not-loaded', path, { message: `Hermes skips this hook: ${cause}`, value: cause });
  const [manifest, handler] = [tree.get(`${folder}/HOOK.yaml`), tree.text(`${folder}/handler.py`)];
  if (!manifest || handler === undefined)
    return [skipped(folder, `it has no file named exactly ${manifest ? 'handler.py' : 'HOOK.yaml'}`)];
  const file = new SettingsFile(manifest);
  if (file.data) checkEvents(file, file.data.events);
  return file.findings.concat(
    mayDefine(handler, 'handle') ? [] : skipped(`${folder}/handler.py`, 'there is no `handle`'),
  );
}

function checkEvents(file: SettingsFile, events: unknown): void {
  if (!Array.isArray(events) || events.length === 0) {
    file.report('config/hook-not-loaded', ['events'], 'the hook never runs: `events` must list at least one event');
    return;
  }
  for (const [index, event] of events.entries()) {
    if (typeof event !== 'string')
      file.report('config/hook-not-loaded', ['events', index], 'an event must be text, with no space after its colon');
    else if (!EVENTS.includes(event) && !event.startsWith('command:'))
      file.report('config/ignored', ['events', index], `Hermes has no event "${event}"${didYouMean(event, EVENTS)}`);
  }
}

function manifestOf(tree: FileTree, folder: string): PackFile | undefined {
  return tree.get(`${folder}/plugin.yaml`) ?? tree.get(`${folder}/plugin.yml`);
}

function checkPlugin(tree: FileTree, folder: string): RawFinding[] {
  // As with hooks, the wording of a cause must not change.
  const refused = (path: string, cause: string): RawFinding =>
    finding('config/plugin-not-loaded', path, {
      message: `Hermes cannot load ${baseName(folder)}: ${cause}`,
      value: cause,
    });
  const manifest = manifestOf(tree, folder);
  const code = tree.text(`${folder}/__init__.py`);
  if (code !== undefined && PROVIDER.test(code)) return [];
  if (!manifest) return /^def register\(/m.test(code ?? '') ? [refused(folder, 'it has no plugin.yaml')] : [];
  const { findings } = new SettingsFile(manifest);
  if (code === undefined) return [...findings, refused(folder, 'it has no __init__.py')];
  return findings.concat(mayDefine(code, 'register') ? [] : refused(`${folder}/__init__.py`, 'there is no `register`'));
}

/** Whether Python code defines, assigns or imports a name. */
function mayDefine(code: string, name: string): boolean {
  const forms = [
    `def +${name}\\b`,
    `\\b${name} *[:=,)]`,
    `(?:import|as|,) +${name}\\b`,
    `^ +${name}\\s`,
    'import +\\*',
  ];
  return new RegExp(forms.join('|'), 'm').test(code);
}
