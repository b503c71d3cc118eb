import { attempt } from '../core/errors.js';
import { memoized, memoizedFor } from '../core/memoized.js';
import { folderOf, joinPath, lineage } from '../core/paths.js';
import type { Skill } from '../core/skills.js';
import { textOf } from '../core/text.js';
import type { FileTree } from '../core/tree.js';
import { isMapping } from '../core/yaml.js';

/** Where a skill came from, according to an installer or the skill's front matter. None of this text can be trusted. */
export interface Origin {
  /**
   * How we know: an installer recorded it, the skill names its upstream, or the skill has a link that may be its
   * upstream.
   */
  evidence: 'installer' | 'upstream' | 'link';
  /** The file that gives the origin. */
  path: string;
  line?: number | null;
  /** An address if there is one, and otherwise a description. */
  source: string;
  ref?: string | undefined;
}

type Entry = Record<string, unknown>;
type Described = Pick<Origin, 'source' | 'ref'> | undefined;

export const HERMES_SOURCE = 'https://github.com/NousResearch/hermes-agent';
export const HUB_LOCK = 'skills/.hub/lock.json';
const CLAWHUB_FOLDERS = ['.clawhub', '.clawdhub'];

/** The lock files that list skills by name: the `skills` CLI's project lock and user lock, and ClawHub's lock. */
const NAME_LOCKS: readonly (readonly [path: string, describe: (entry: Entry, name: string) => Described])[] = [
  ['skills-lock.json', fromSkillsCli],
  ['.skill-lock.json', fromSkillsCli],
  ...CLAWHUB_FOLDERS.map(
    (folder) => [`${folder}/lock.json`, (_: Entry, slug: string) => fromClawHub({ slug })] as const,
  ),
];

/** Installers keep these files at the top of a profile or a project. They never ship. */
export const INSTALLER_LOCKS: readonly string[] = [HUB_LOCK, ...NAME_LOCKS.map(([path]) => path)];

/** Finds a skill's origin in its own files, or in an installer's lock file in a folder above it. */
export function originOf(skill: Skill, tree: FileTree, locks: FileTree): Origin | undefined {
  return fromGhSkill(skill) ?? lockedOrigin(skill, locks) ?? fromSidecar(skill, tree) ?? fromFrontMatter(skill);
}

/** Whether the tree may hold a file that an installer wrote. Most hold none, which saves a search for every skill. */
export const hasInstallerFiles: (tree: FileTree) => boolean = memoizedFor(({ files }) =>
  files.some(({ path }) => path.endsWith('.json') && /(?:\/lock|skills?-lock|origin|_meta)\.json$/.test(path)),
);

export function lockedOrigin({ folder, name, folderName }: Skill, locks: FileTree): Origin | undefined {
  if (!hasInstallerFiles(locks)) return undefined;
  for (const above of [...lineage(folderOf(folder)), '']) {
    const hub = hubEntries(locks, above).get(folder);
    if (hub) return { evidence: 'installer', path: joinPath(above, HUB_LOCK), source: hubSource(hub) };
    for (const [lock, describe] of NAME_LOCKS) {
      const path = joinPath(above, lock);
      const { skills } = jsonIn(locks, path) ?? {};
      const key = [name, folderName].find((known) => isMapping(skills) && Object.hasOwn(skills, known));
      const entry = key && isMapping(skills) && skills[key];
      const described = key && isMapping(entry) ? describe(entry, key) : undefined;
      if (described) return { evidence: 'installer', path, ...described };
    }
  }
  return undefined;
}

const parsed = memoizedFor((bytes: Buffer): unknown => attempt(() => JSON.parse(textOf(bytes))));

/** Undefined where the file is missing, or is not a JSON object. */
export function jsonIn(tree: FileTree, path: string): Entry | undefined {
  const bytes = tree.get(path)?.bytes;
  const value = bytes && parsed(bytes);
  return isMapping(value) ? value : undefined;
}

const hubIndexes = memoizedFor((installed: Entry) =>
  memoized((root) => {
    const folder = (name: string, entry: Entry): string =>
      joinPath(root, `skills/${(textIn(entry.install_path) ?? name).replaceAll('\\', '/')}`);
    const entries = Object.entries(installed);
    return new Map(
      entries.flatMap(([name, entry]) => (isMapping(entry) ? [[folder(name, entry), entry] as const] : [])),
    );
  }),
);

/**
 * The skills that Hermes's hub installed into the profile at `root`, by folder. See `HubLockFile` in Hermes's
 * tools/skills_hub.py.
 */
export function hubEntries(tree: FileTree, root = ''): ReadonlyMap<string, Entry> {
  const { installed } = jsonIn(tree, joinPath(root, HUB_LOCK)) ?? {};
  return isMapping(installed) ? hubIndexes(installed)(root) : new Map();
}

function hubSource({ source, identifier }: Entry): string {
  const id = textIn(identifier) ?? 'a skill';
  if (source === 'official') return HERMES_SOURCE;
  if (source === 'clawhub') return `${id} on ClawHub`;
  return repositoryOf(id)?.source ?? id.replace(/^well-known:/, '');
}

/** A "local" source is a folder of the user's own. */
function fromSkillsCli({ source, sourceType, sourceUrl, ref }: Entry): Described {
  const named = textIn(source);
  if (named === undefined || sourceType === 'local') return undefined;
  if (sourceType === 'node_modules') return { source: `npm:${named}` };
  const onGitHub = sourceType === 'github' ? repositoryOf(named)?.source : undefined;
  return { source: textIn(sourceUrl) ?? onGitHub ?? named, ref: textIn(ref) };
}

function fromClawHub({ slug, registry, installedVersion, version }: Entry): Described {
  const release = [textIn(slug), textIn(installedVersion) ?? textIn(version)].filter(Boolean).join(' ');
  return { source: `${release || 'a skill'} on ${textIn(registry) ?? 'ClawHub'}` };
}

/** ClawHub's installer writes origin.json, and its registry puts _meta.json into each download. */
const SIDECARS = [...CLAWHUB_FOLDERS.map((hidden) => `${hidden}/origin.json`), '_meta.json'];

function fromSidecar({ folder }: Skill, tree: FileTree): Origin | undefined {
  for (const name of SIDECARS) {
    const path = joinPath(folder, name);
    const entry = jsonIn(tree, path);
    const isClawHubs = entry && (name !== '_meta.json' || (entry.slug && (entry.ownerId ?? entry.owner)));
    const described = isClawHubs ? fromClawHub(entry) : undefined;
    if (described) return { evidence: 'installer', path, ...described };
  }
  return undefined;
}

function fromGhSkill({ frontMatter, path, lineOf }: Skill): Origin | undefined {
  const keys = isMapping(frontMatter?.metadata) ? frontMatter.metadata : {};
  const [owner, repository] = [textIn(keys['github-owner']), textIn(keys['github-repo'])];
  if (repository === undefined) return undefined;
  const named = owner && !repository.includes('/') ? `${owner}/${repository}` : repository;
  const ref = textIn(keys['github-ref'])?.replace(/^refs\/(?:heads|tags)\//, '');
  const line = lineOf(['metadata', 'github-repo']);
  return { evidence: 'installer', path, line, source: repositoryOf(named)?.source ?? named, ref };
}

const UPSTREAM_KEY =
  /^(?:upstream(?:[-_]?(?:skill|url|repo|repository|source))?|(?:forked|adapted|derived|copied|imported|ported|vendored)[-_]?from|original[-_]?(?:source|url|repo))$/i;
// `homepage` and `repository` mostly name the tool that a skill is about, or the author's own.
const LINK_KEY = /^(?:(?:skill[-_])?source(?:[-_](?:url|repo))?|origin|based[-_]on)$/i;

/** Finds the keys that may name an origin: at the top level, in `metadata`, and one level below that. */
function originFields(mapping: unknown, above: readonly string[]): [keys: string[], value: unknown][] {
  if (!isMapping(mapping)) return [];
  const keys = Object.keys(mapping);
  const own = keys.filter((key) => UPSTREAM_KEY.test(key) || LINK_KEY.test(key));
  const deeper = above.length === 0 ? ['metadata'] : above.length === 1 ? keys : [];
  return own
    .map((key): [string[], unknown] => [[...above, key], mapping[key]])
    .concat(deeper.flatMap((key) => originFields(mapping[key], [...above, key])));
}

function fromFrontMatter({ frontMatter, path, lineOf }: Skill): Origin | undefined {
  const found = originFields(frontMatter, []).flatMap(([keys, value]): Origin[] => {
    const isUpstream = UPSTREAM_KEY.test(keys.at(-1) ?? '');
    const [first] = [value].flat();
    const text = textIn(isMapping(first) ? (first.url ?? first.repo ?? first.repository) : first) ?? '';
    const address = /https?:\/\/[^\s,;<>()]*[^\s,;<>().]/.exec(text)?.[0];
    const described = isUpstream
      ? (repositoryOf(address ?? text) ?? (address && { source: address }))
      : address === text && repositoryOf(text);
    return described ? [{ evidence: isUpstream ? 'upstream' : 'link', path, line: lineOf(keys), ...described }] : [];
  });
  return found.find(({ evidence }) => evidence === 'upstream') ?? found[0];
}

const ON_FORGE =
  /^(?:https?:\/\/)?(?:www\.)?((?:github|gitlab)\.com|codeberg\.org|bitbucket\.org)\/([\w.-]+)\/([\w.-]+)(?:(?:\/-)?\/(?:tree|blob)\/([^/?#\s]+))?(?:[/?#]\S*)?$/i;
// A hub id has the form `owner/name/path`. The excluded prefixes are the names of other hubs, and not GitHub owners.
const ON_GITHUB = /^(?:skills[-.]sh\/)?(?!(?:official|lobehub|browse-sh|clawhub)\/)([\w-]+)\/([\w.-]+)(?:\/\S*)?$/;

/** The repository that a page on a git host, or a hub's `owner/name/path`, belongs to. */
export function repositoryOf(text: string): { source: string; ref?: string | undefined; owner: string } | undefined {
  const short = ON_GITHUB.exec(text);
  const [, host, owner, name, ref] = ON_FORGE.exec(text) ?? (short ? ['', 'github.com', short[1], short[2]] : []);
  return owner && name ? { source: `https://${host}/${owner}/${name.replace(/\.git$/, '')}`, ref, owner } : undefined;
}

/** Accepts only one line of sensible length, because the value may be shown and written to pack.yaml. */
function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && /^\P{Cc}{1,500}$/u.test(value.trim()) ? value.trim() : undefined;
}
