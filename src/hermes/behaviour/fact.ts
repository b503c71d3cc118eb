import { isUtf8 } from 'node:buffer';
import { sha256 } from '../../core/bytes.js';
import { comparePaths } from '../../core/paths.js';
import { isMapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';

/** The kinds of behaviour, in the order in which a summary lists them. */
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

/**
 * How a setting or hook affects what the agent may do. "widens" allows more than Hermes's defaults, and "restricts" is
 * a safeguard. "unknown" is a setting that this tool does not know, and "other" is a known one that does neither.
 */
export type Effect = 'widens' | 'restricts' | 'unknown' | 'other';

/** One thing that a pack does or allows, at its first place in a file. */
export interface Behaviour {
  kind: BehaviourKind;
  /** For a script, this is its path. */
  name: string;
  path: string;
  line: number;
  /** It runs or applies without anyone asking for it. */
  automatic: boolean;
  /** A server's command or URL, a hook's events, a job's schedule, a setting's value, a variable's default or a package's version. */
  detail?: string;
  /** Whether a package is fetched at one exact version. */
  pinned?: boolean;
  /** Given for every setting, and for a hook that can stop a tool call. */
  effect?: Effect;
  /** Why it matters, if the name does not make that clear. */
  note?: string;
}

/** A behaviour, plus the content that is compared to decide whether it has changed. That content is never output. */
export interface Fact extends Behaviour {
  /** Its entry in a settings file. */
  entry?: unknown;
  /** The files that it runs. */
  files?: readonly PackFile[];
  /** A script cannot do its work without this variable. */
  needed?: boolean;
}

/** A host, package or variable that was found in code, with its offset in the text. */
export interface Mention extends Pick<Fact, 'kind' | 'name' | 'detail' | 'pinned' | 'needed'> {
  offset: number;
}

/** Removes the internal fields, which may hold secrets. */
export function withoutInternalFields({ entry, files, needed, ...behaviour }: Fact): Behaviour {
  return behaviour;
}

/** A key for comparing facts. It ignores line numbers, the order of keys and line endings. */
export function contentOf({ entry, files = [], detail, automatic }: Fact): string {
  const texts = files.map(({ path, bytes }) => [path, textDigest(bytes)]);
  return sortedJson([automatic, entry ?? detail, texts]);
}

/** JSON with sorted keys, so that the order in which they were written makes no difference. */
export function sortedJson(data: unknown): string {
  return JSON.stringify(data, (_, value) => {
    // JSON cannot hold a long integer, and would write null for infinity.
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)))
      return { number: String(value) };
    return isMapping(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => comparePaths(a, b))) : value;
  });
}

/** A digest that ignores a text's line endings and byte order mark. */
export function textDigest(bytes: Buffer): string {
  return sha256(isUtf8(bytes) ? textOf(bytes).replaceAll('\r\n', '\n') : bytes);
}
