import { baseName } from '../model/paths.js';
import type { Subject } from '../model/subject.js';
import type { FileTree, PackFile } from '../model/tree.js';
import type { YamlDocument } from '../model/yaml.js';
import type { Source } from './document.js';

// Each test here is cheap and errs towards yes: it only decides whether a checker is loaded.

export const CONTRACT_FILE = 'capability_schema_contract.yaml';
export const PROTOCOL_FILE = 'protocol.yaml';

export interface ContractSkill extends Source {
  name: string;
  bytes: Buffer;
  frontMatter: Record<string, unknown> | undefined;
  parsed?: { yaml: YamlDocument | undefined };
}

export interface ContractOptions {
  skills: readonly ContractSkill[];
  /** A fact registry named on the command line, which takes the place of the pack's own. */
  facts?: { path: string; text: string } | undefined;
  /** The contract and protocol files that lie above a folder of capabilities, nearest first, as `../name`. */
  above?: readonly PackFile[] | undefined;
}

const CAPABILITY_PATH = /(?:^|\/)capabilities\/[^/]+\/|^(?:[^/]+\/)?schemas\/[^/]+\.ya?ml$/i;

export function mayHoldCapabilities({ name, tree }: Subject): boolean {
  if (name.toLowerCase() === 'capabilities') return true;
  return tree.files.some(({ path }) => path.endsWith(CONTRACT_FILE) || CAPABILITY_PATH.test(path));
}

export function usesAppliesWhen({ record }: Subject, { skills, facts }: ContractOptions): boolean {
  return Boolean(facts ?? record?.contracts) || skills.some(({ frontMatter }) => frontMatter?.applies_when != null);
}

/** Markdown files, other than skills, whose front matter mentions an adapter. */
export function adapterCandidates(tree: FileTree): PackFile[] {
  return tree.files.filter(({ path, bytes }) => {
    if (!/\.md$/i.test(path) || !bytes.subarray(0, 6).includes('---') || baseName(path) === 'SKILL.md') return false;
    const end = bytes.indexOf('\n---');
    return bytes.subarray(0, end === -1 ? bytes.length : end).includes('adapter');
  });
}

export function reportCandidates(tree: FileTree): PackFile[] {
  return tree.files.filter(
    ({ path, bytes }) => /\.json$/i.test(path) && (bytes.includes('"arp_version"') || bytes.includes('"ars_version"')),
  );
}
