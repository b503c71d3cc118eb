import { isUtf8 } from 'node:buffer';
import { sha256 } from '../../core/bytes.js';
import { comparePaths } from '../../core/paths.js';
import { isMapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';

/** In the order of a summary. */
export const BEHAVIOUR_KINDS = [
  'setting',
  'hook',
  'plugin',
  'mcp-server',
  'cron-job',
  'script',
  'install-script',
  'package',
  'package-index',
  'host',
  'variable',
] as const;

export type BehaviourKind = (typeof BEHAVIOUR_KINDS)[number];

/** A setting or a hook lets the agent do more, holds it back, is not known to this tool, or does none of these. */
export type Effect = 'widens' | 'restricts' | 'unknown' | 'other';

/** One thing that a pack does or allows, at its first place in a file. */
export interface Behaviour {
  kind: BehaviourKind;
  /** A script's is its path. */
  name: string;
  path: string;
  line: number;
  /** It runs or applies without anyone asking for it. */
  automatic: boolean;
  /** A server's command or URL, a hook's events, a job's schedule, a setting's value, a variable's default or a package's version. */
  detail?: string;
  /** Whether a package is fetched at one exact version. */
  pinned?: boolean;
  /** Every setting has one, and so has a hook that can stop a tool call. */
  effect?: Effect;
  /** Why it matters, where its name does not say. */
  note?: string;
}

/** Behaviour, with what must stay the same for it to count as unchanged. That part never leaves the library. */
export interface Fact extends Behaviour {
  /** Its entry in a settings file. */
  entry?: unknown;
  /** The files that it runs. */
  files?: readonly PackFile[];
  /** A script cannot do its work without this variable. */
  needed?: boolean;
}

/** What a reader of code found, and where in the text. */
export interface Mention extends Pick<Fact, 'kind' | 'name' | 'detail' | 'pinned' | 'needed'> {
  offset: number;
}

export function shown({ entry, files, needed, ...behaviour }: Fact): Behaviour {
  return behaviour;
}

/** Equal for two facts that differ at most in their line, the order of keys, or line endings. */
export function contentOf({ entry, files = [], detail, automatic }: Fact): string {
  const texts = files.map(({ path, bytes }) => [path, textDigest(bytes)]);
  return sortedJson([automatic, entry ?? detail, texts]);
}

/** The same text whatever order the keys were written in. */
export function sortedJson(data: unknown): string {
  return JSON.stringify(data, (_, value) => {
    // JSON cannot hold a long integer, and would write null for infinity.
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)))
      return { number: String(value) };
    return isMapping(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => comparePaths(a, b))) : value;
  });
}

/** The same for a text whatever its line endings and byte order mark. */
export function textDigest(bytes: Buffer): string {
  return sha256(isUtf8(bytes) ? textOf(bytes).replaceAll('\r\n', '\n') : bytes);
}
