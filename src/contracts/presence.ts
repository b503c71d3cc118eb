import type { FileTree, PackFile } from '../model/tree.js';

export interface ContractSkill {
  path: string;
  name: string;
  frontMatter: Record<string, unknown> | undefined;
  lineOf(keyPath: readonly (string | number)[]): number | null;
}

export interface ContractOptions {
  skills: readonly ContractSkill[];
  /** A fact registry named on the command line, which takes the place of the pack's own. */
  facts?: { path: string; text: string } | undefined;
}

export function reportCandidates(tree: FileTree): PackFile[] {
  return tree.files.filter(({ path, bytes }) => /\.json$/i.test(path) && bytes.includes('"arp_version"'));
}
