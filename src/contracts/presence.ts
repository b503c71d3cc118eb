import type { CheckContext } from '../core/check.js';
import type { FrontMatter } from '../core/front-matter.js';
import { baseName } from '../core/paths.js';
import type { Subject } from '../core/subject.js';
import type { FileTree, PackFile } from '../core/tree.js';
import type { Source } from './document.js';

// Each test here is cheap and errs towards yes: it only decides whether a checker runs.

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

export interface ContractOptions extends Omit<CheckContext, 'trustAuthorPolicy'> {
  skills: readonly ContractSkill[];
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
