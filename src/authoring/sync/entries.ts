import { entriesAt, isMapping, type Mapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { readYaml } from '../../core/yaml.js';
import { SETTINGS_PATHS } from '../../hermes/settings-paths.js';
import type { FileChange } from '../../host/writer/writer.js';
import { idOf, type Job } from '../../release/install/jobs.js';
import { jobsFile, jobsIn, portableJob } from '../profile/automation.js';
import { JOBS } from '../profile/read-profile.js';

// Each cron job and each MCP server is an "entry", which is synced as if it were a file named "cron/jobs.json#ID" or
// "config.yaml#NAME". That way, an edit to one entry never conflicts with an edit to another in the same file.
export const LIST_FILES: readonly string[] = [JOBS, ...SETTINGS_PATHS.configs];
export const SERVERS = 'mcp_servers';

/** The file that holds an entry. The path of an ordinary file is returned unchanged. */
export function fileOf(path: string): string {
  return LIST_FILES.find((file) => path.startsWith(`${file}#`)) ?? path;
}

export function keyOf(path: string): string {
  return path.slice(fileOf(path).length + 1);
}

/** Parses a YAML settings file. Returns undefined if it is not a mapping. */
export function settingsIn(bytes: Buffer | undefined): Mapping | undefined {
  const { value, fault } = readYaml(bytes ? textOf(bytes) : '', { lastKeyWins: true });
  const settings = value ?? {};
  return !fault && isMapping(settings) ? settings : undefined;
}

/** Splits one of the LIST_FILES into entries, each in a fixed JSON layout. Returns undefined if it does not parse. */
export function entriesOf(path: string, bytes: Buffer | undefined): PackFile[] | undefined {
  const entry = (key: string, data: unknown): PackFile =>
    textFile(`${path}#${key}`, `${JSON.stringify(data, null, 2)}\n`);
  if (path === JOBS) return jobsIn(bytes)?.map((job) => entry(idOf(job), portableJob(job)));
  const settings = settingsIn(bytes);
  return settings && entriesAt(settings, SERVERS).map(([name, server]) => entry(name, { [name]: server }));
}

/**
 * Pairs the versions from before and after an edit: entry by entry for one of the LIST_FILES, or else the whole file.
 */
export function editedUnits(before: PackFile, after: PackFile): [before: PackFile, after: PackFile][] {
  if (!LIST_FILES.includes(before.path)) return [[before, after]];
  const [was = [], now = []] = [before, after].map(({ bytes }) => entriesOf(before.path, bytes));
  return was.length === now.length ? was.map((entry, index) => [entry, now[index] as PackFile]) : [];
}

/** Turns the changes to entries into one change for each file that holds them. */
export async function joinEntries(
  changes: readonly FileChange[],
  read: (path: string) => Buffer | undefined,
): Promise<FileChange[]> {
  const joined = LIST_FILES.map(async (path) => {
    const own = changes.filter((change) => fileOf(change.path) === path);
    if (own.length === 0) return [];
    const before = read(path);
    return { path, before, after: path === JOBS ? withJobs(before, own) : await withServers(before, own) };
  });
  return [...changes.filter(({ path }) => fileOf(path) === path), ...(await Promise.all(joined)).flat()];
}

function withJobs(before: Buffer | undefined, changes: readonly FileChange[]): Buffer {
  const jobs = new Map<string, Job>(jobsIn(before)?.map((job) => [idOf(job), job]));
  for (const { path, after } of changes) {
    if (after) jobs.set(keyOf(path), JSON.parse(textOf(after)));
    else jobs.delete(keyOf(path));
  }
  return jobsFile([...jobs.values()]).bytes;
}

async function withServers(before: Buffer | undefined, changes: readonly FileChange[]): Promise<Buffer> {
  const { editConfig } = await import('../../release/install/edit-config.js');
  const edits = changes.flatMap(({ path, before: had, after }) => {
    // A rewrite may have renamed the server.
    const servers = { ...(had && { [keyOf(path)]: undefined }), ...settingsIn(after) };
    return Object.entries(servers).map(([name, value]) => ({ keys: [SERVERS, name], value }));
  });
  return Buffer.from(editConfig(before?.toString() ?? '', '', edits));
}
