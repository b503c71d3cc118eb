import { join } from 'node:path';
import { sha256 } from '../../core/bytes.js';
import { SKILL_FILE } from '../../core/skills.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { isSpecifiedName } from './portable.js';
import { indexFile, readIndex, refuseTakenNames, type SiteEntry, type SiteUpdate } from './site-index.js';
import { zipsOf } from './zips.js';

// Agent Skills Discovery 0.2.0: https://github.com/cloudflare/agent-skills-discovery-rfc
const FOLDER = '.well-known/agent-skills';
const SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';

interface DiscoveryEntry extends SiteEntry {
  type: 'skill-md' | 'archive';
  /** Relative to the index, so that the site also works when it is not at the root of its host. */
  url: string;
  digest: string;
  /** Our own key, not the RFC's. It marks someone else's skill, which each export copies from Hermes's index. */
  copied?: true;
}

export interface SiteSkill extends SiteEntry {
  tree: FileTree;
}

/**
 * Lists this pack's skills in the site's discovery index. The `skills` CLI (https://github.com/vercel-labs/skills)
 * falls back to the index that Hermes reads only if this one is missing. So other people's skills from that index
 * (`neighbours`) are listed here too, or writing this index would hide them.
 */
export async function updateDiscoveryIndex(
  site: string,
  pack: string,
  own: readonly SiteSkill[],
  neighbours: (listed: ReadonlySet<string>) => SiteSkill[],
): Promise<SiteUpdate> {
  const index = readIndex<DiscoveryEntry>(site, FOLDER, { $schema: SCHEMA, skills: [] });
  const isReplaced = (entry: DiscoveryEntry): boolean => entry.pack === pack || entry.copied === true;
  const others = index.skills.filter((entry) => !isReplaced(entry));
  refuseTakenNames(join(site, FOLDER), others, own);
  const copied = neighbours(new Set(others.map(({ name }) => name)));
  const zips = await zipsOf([...copied, ...own].filter(needsZip).map(({ tree }) => ({ top: '', tree })));
  const listed = [
    ...copied.map((skill) => listing(skill, zips.get(skill.tree), { copied: true })),
    ...own.map((skill) => listing(skill, zips.get(skill.tree), { pack })),
  ];
  const skills = [...others, ...listed.map(({ entry }) => entry)];
  return {
    files: [...listed.map(({ file }) => file), indexFile(FOLDER, { ...index, skills })],
    earlier: index.skills.filter(isReplaced).flatMap(fileOf),
  };
}

function urlOf(name: string, type: DiscoveryEntry['type']): string {
  return type === 'archive' ? `${name}.zip` : `${name}/${SKILL_FILE}`;
}

/** The file of an entry. Someone may have edited the index, so only a URL that an export would write is trusted. */
function fileOf({ name, type, url }: DiscoveryEntry): string[] {
  return isSpecifiedName(name) && url === urlOf(name, type) ? [`${FOLDER}/${url}`] : [];
}

/** A skill that is only a SKILL.md is served as that file. */
function needsZip({ tree }: SiteSkill): boolean {
  return tree.files.some(({ path }) => path !== SKILL_FILE);
}

function listing(
  { name, description, tree }: SiteSkill,
  zip: Buffer | undefined,
  owner: Pick<DiscoveryEntry, 'pack' | 'copied'>,
): { entry: DiscoveryEntry; file: PackFile } {
  const type = zip ? 'archive' : 'skill-md';
  const bytes = zip ?? (tree.get(SKILL_FILE) as PackFile).bytes;
  const url = urlOf(name, type);
  return {
    entry: { name, type, description, url, digest: `sha256:${sha256(bytes)}`, ...owner },
    file: { path: `${FOLDER}/${url}`, bytes, executable: false },
  };
}
