import type { PackFile } from '../../core/tree.js';

export type PartKind =
  'skill' | 'soul' | 'hook' | 'plugin' | 'folder' | 'file' | 'setting' | 'mcp-server' | 'cron-job' | 'variable';

/**
 * A piece of a pack that needs one decision, such as a skill or the SOUL. Every shipped file and setting belongs to a
 * part, apart from the exemptions in docs/reviewers.md.
 */
export interface Part {
  kind: PartKind;
  name: string;
  /** Its folder or file. For settings, the file that holds them. */
  path: string;
  line: number | null;
  /** A key that is equal for parts with the same content, even in different packs. */
  content: string;
  /** The files that it consists of. A group of settings has none. */
  files: readonly PackFile[];
  /** Only a group of settings has a value. */
  value?: unknown;
}
