import type { FrontMatter } from '../model/front-matter.js';
import { baseName } from '../model/paths.js';
import type { ContractSettings } from '../model/record.js';
import type { Subject } from '../model/subject.js';
import type { FileTree, PackFile } from '../model/tree.js';
import type { Source } from './document.js';

// Each test here is cheap and errs towards yes: it only decides whether a checker is loaded.

export const CONTRACT_FILE = 'capability_schema_contract.yaml';
export const PROTOCOL_FILE = 'protocol.yaml';

export interface ContractSkill extends Source {
  name: string;
  folderName: string;
  bytes: Buffer;
  frontMatter: Record<string, unknown> | undefined;
  text: string;
  parsed: FrontMatter;
}

export interface ContractOptions {
  skills: readonly ContractSkill[];
  /** A fact registry named on the command line, which takes the place of the pack's own. */
  facts?: { path: string; text: string } | undefined;
  /** The phases and triggers of the pack in which a folder of skills lies. */
  words?: Pick<ContractSettings, 'phases' | 'triggers'> | undefined;
  /** The contract and protocol files that lie above a folder of capabilities, nearest first, as `../name`. */
  above?: readonly PackFile[] | undefined;
}

const CAPABILITY_PATH = /(?:^|\/)capabilities\/[^/]+\/|^(?:[^/]+\/)?schemas\/[^/]+\.ya?ml$/i;

export function mayHoldCapabilities({ name, tree }: Subject): boolean {
  if (name.toLowerCase() === 'capabilities' || tree.get('instructions.md')) return true;
  return tree.files.some(({ path }) => path.endsWith(CONTRACT_FILE) || CAPABILITY_PATH.test(path));
}

export function usesAppliesWhen({ record }: Subject, { skills, facts }: ContractOptions): boolean {
  return Boolean(facts ?? record?.contracts) || skills.some(({ frontMatter }) => frontMatter?.applies_when != null);
}

/** Markdown files, other than skills, whose front matter mentions an adapter or what one detects. */
export function adapterCandidates(tree: FileTree): PackFile[] {
  return tree.files.filter(({ path, bytes }) => {
    if (!/\.md$/i.test(path) || baseName(path) === 'SKILL.md') return false;
    const start = bytes.toString('latin1', 0, 16).indexOf('---');
    if (start === -1) return false;
    const end = bytes.indexOf('\n---', start);
    return /adapter|detection/.test(bytes.toString('latin1', 0, end === -1 ? bytes.length : end));
  });
}

export function reportCandidates(tree: FileTree): PackFile[] {
  return tree.files.filter(
    ({ path, bytes }) => /\.json$/i.test(path) && (bytes.includes('"arp_version"') || bytes.includes('"ars_version"')),
  );
}
