import { join } from 'node:path';
import { finding, type RawFinding } from '../../core/finding.js';
import { LIMITS } from '../../core/limits.js';
import { baseName, folderOf } from '../../core/paths.js';
import { isMapping, type Mapping, valueAt } from '../../core/shape.js';
import { discoverSkills, SKILL_FILE } from '../../core/skills.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import { pluginNames } from '../../hermes/config/plugins.js';
import { definedProviders, providerKey } from '../../hermes/config/provider-names.js';
import { readIfPresent } from '../../host/files.js';
import { keysOf } from './edits.js';
import { skillsOf } from './jobs.js';
import type { MergedConfig } from './merge-config.js';
import type { MergedJobs } from './merge-jobs.js';
import { CONFIG_PATH, JOBS_PATH } from './payload.js';
import { PLUGIN_MANIFEST } from './plugins.js';
import type { ProfileChange } from './result.js';

type Kind = 'file' | 'skill' | 'plugin' | 'skin' | 'MCP server' | 'provider' | 'personality' | 'job';
type Names = Partial<Record<Kind, readonly string[]>>;

/** The settings and job fields whose values refer to something by name, and the kind of thing that each refers to. */
const NAMING: readonly (readonly [key: RegExp, kind: Kind])[] = [
  [/^(?:plugins\.enabled|memory\.provider|context\.engine)$/, 'plugin'],
  [/^(?:toolsets|platform_toolsets\..+|enabled_toolsets)$/, 'MCP server'],
  [/(?:^|\.)provider$/, 'provider'],
  [/^display\.skin$/, 'skin'],
  [/^display\.personality$/, 'personality'],
  [/(?:^|\.)skills?$/, 'skill'],
  [/^context_from$/, 'job'],
];

/** Warns about each job and setting that would still refer to something that the release removes. */
export function checkReferences(
  root: string,
  shipped: FileTree,
  { files, config, jobs }: { files: readonly ProfileChange[]; config: MergedConfig; jobs: MergedJobs },
): RawFinding[] {
  const removed = files.filter(({ action }) => action === 'remove').map(({ name }) => name);
  const declaresItsName = (path: string): boolean => baseName(path) === SKILL_FILE || PLUGIN_MANIFEST.test(path);
  const leaving = removed.map((path) => {
    return {
      path,
      bytes: (declaresItsName(path) && readIfPresent(join(root, path))) || Buffer.alloc(0),
      executable: false,
    };
  });
  const had = { ...namesInFiles(leaving), ...namesInConfig(config.before), job: jobs.removed };
  const has = { ...(removed.length > 0 && namesInFiles(shipped.files)), ...namesInConfig(config.after) };
  const staying = new Set(labels(has));
  const gone = new Set(labels(had).filter((label) => !staying.has(label)));
  if (gone.size === 0) return [];

  const inJobs = jobs.jobs.flatMap((job) => {
    const { prompt, provider, context_from, enabled_toolsets, script, monitor_script } = job;
    const scripts = [script, monitor_script].flatMap((name) => (name ? `scripts/${name}` : []));
    const used = referencesIn(
      { prompt, provider, context_from, enabled_toolsets, scripts, skills: skillsOf(job) },
      gone,
    );
    return [...new Set(used.map(({ label }) => label))].map((label) => {
      const message = `job "${job.name ?? job.id}" uses the ${label}, which the release removes`;
      return finding('install/job-needs-withdrawn', JOBS_PATH, { message });
    });
  });
  const inConfig = referencesIn(config.after, gone).map(({ key, label }) => {
    const message = `${key} names the ${label}, which the release removes`;
    return finding('install/setting-needs-withdrawn', CONFIG_PATH, { message });
  });
  return [...inJobs, ...inConfig];
}

/** Joins each name to its kind, as in "skill deploy". These labels are both compared and shown in messages. */
function labels(names: Names): string[] {
  return Object.entries(names).flatMap(([kind, list]) => list.map((name) => `${kind} ${name}`));
}

function namesInFiles(files: readonly PackFile[]): Names {
  const tree = new FileTree(files.filter(({ path }) => path.startsWith('skills/') && baseName(path) === SKILL_FILE));
  return {
    file: files.map(({ path }) => path),
    skill: discoverSkills({ kind: 'folder', name: '', tree, leftOut: [] }).flatMap(({ name, folderName }) => [
      name,
      folderName,
    ]),
    plugin: files.flatMap(({ path, bytes }) => (PLUGIN_MANIFEST.test(path) ? pluginNames(path, bytes) : [])),
    skin: files.flatMap(({ path }) => (folderOf(path) === 'skins' ? baseName(path).replace(/\.yaml$/, '') : [])),
  };
}

function namesInConfig(config: Mapping): Names {
  return {
    'MCP server': keysOf(config.mcp_servers),
    provider: definedProviders(config),
    personality: keysOf(config.personalities, valueAt(config, 'agent', 'personalities')),
  };
}

/** Finds the settings within `value` that refer to a label in `gone`. A list's items are reported under its key. */
function referencesIn(value: unknown, gone: ReadonlySet<string>, key = ''): { key: string; label: string }[] {
  if (Array.isArray(value)) return value.flatMap((item) => referencesIn(item, gone, key));
  if (isMapping(value))
    return Object.entries(value).flatMap(([name, inner]) => referencesIn(inner, gone, key ? `${key}.${name}` : name));
  if (typeof value !== 'string') return [];
  const spellings = [value, baseName(value), value.replace(/^mcp-/, '')];
  const namesOf = (kind: Kind): string[] => (kind === 'provider' ? [providerKey(value)] : spellings);
  const named = NAMING.flatMap(([keys, kind]) =>
    keys.test(key) ? namesOf(kind).map((name) => `${kind} ${name}`) : [],
  );
  const found = [...named, ...pathsIn(value).map((path) => `file ${path}`)].filter((label) => gone.has(label));
  return [...new Set(found)].map((label) => ({ key, label }));
}

/** Every file path that a text may refer to. In `$HERMES_HOME/scripts/guard.sh`, that includes `scripts/guard.sh`. */
function pathsIn(text: string): string[] {
  return text.split(/[\s"'`=,;:()]+/).flatMap((word) => {
    const parts = word.replace(/\.$/, '').split(/[\\/]/).slice(-LIMITS.depth);
    return parts.slice(0, Math.max(1, parts.length - 1)).map((_, start) => parts.slice(start).join('/'));
  });
}
