import type { PackFile } from '../../core/tree.js';

export type PartKind =
  'skill' | 'soul' | 'hook' | 'plugin' | 'folder' | 'file' | 'setting' | 'mcp-server' | 'cron-job' | 'variable';

/** A piece of a pack that takes one decision. Every shipped file and setting belongs to one, unless it is exempt. */
export interface Part {
  kind: PartKind;
  name: string;
  /** Its folder or file. For settings, the file that holds them. */
  path: string;
  line: number | null;
  /** Equal for two parts that say the same, in whatever pack. */
  content: string;
  /** The files that it consists of. A group of settings has none. */
  files: readonly PackFile[];
  /** Only a group of settings has a value. */
  value?: unknown;
}
