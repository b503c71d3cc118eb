import { join } from 'node:path';
import { sha256 } from '../../core/bytes.js';
import { attempt, PackError } from '../../core/errors.js';
import { companionsOf } from '../../core/release-names.js';
import { isMapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { kindOf, readIfPresent, sha256OfFile } from '../../host/files.js';
import { applyChanges, editing, type FileChange } from '../../host/writer/writer.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { signatureOf } from '../signature-file.js';
import { isOperatorChanges, type OperatorChanges } from './operator-changes.js';
import { isOrigin, type Origin } from './origin.js';

/** Hermes loads nothing from `local/`, and its updates leave that folder alone (hermes_cli/profile_distribution.py). */
const FOLDER = 'local/packwright';
export const RECORD_PATH: string = `${FOLDER}/install.json`;
/**
 * Format 1 has only the name and the releases. The number was raised so that version 0.2.0 of this tool refuses a newer
 * record, because it would drop the other keys when it rewrote the file.
 */
const FORMAT = 2;

/** A release whose archive is saved in the profile, as the base of the next merge and for checking its signature. */
export interface KeptRelease {
  version: string | null;
  sha256: string;
}

/** What `pack install` remembers about a profile. It is stored at `RECORD_PATH`. */
export interface InstallRecord {
  formatVersion: number;
  name: string;
  current: KeptRelease;
  previous?: KeptRelease | undefined;
  /** Absent from a record that 0.2.0 wrote. */
  origin?: Origin | undefined;
  /** The `_config_version` from which Hermes may have migrated config.yaml. */
  configVersion?: number | undefined;
  operatorChanges?: OperatorChanges | undefined;
  /**
   * The safeguards that were set when 0.2.0 last upgraded the profile. Either the operator or the pack may have set
   * them.
   */
  sharedSafeguards?: string[] | undefined;
}

/** The path, within the profile, at which a release's archive is saved. */
export function keptArchive({ version }: Pick<KeptRelease, 'version'>): string {
  return `${FOLDER}/${version?.replace(/[^\w.+-]/g, '_') ?? 'release'}.tgz`;
}

export function readRecord(root: string): InstallRecord | undefined {
  const path = join(root, RECORD_PATH);
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const record: InstallRecord | undefined = attempt(() => fromJson(textOf(bytes)));
  if (Number(record?.formatVersion) > FORMAT)
    throw new PackError('newer-format', `${path} was written by a newer version of pack`, 'Upgrade packwright.');
  if (record && isRecord(record)) return record;
  throw new PackError('invalid-input', `${path} is damaged`, 'Remove it, then install the release again.');
}

function isRecord({
  name,
  current,
  previous = current,
  origin,
  operatorChanges,
  sharedSafeguards = [],
}: InstallRecord): boolean {
  if (!Array.isArray(sharedSafeguards)) return false;
  if (operatorChanges !== undefined && !isOperatorChanges(operatorChanges)) return false;
  return typeof name === 'string' && [current, previous].every(isKeptRelease) && (!origin || isOrigin(origin));
}

function isKeptRelease(value: unknown): boolean {
  return (
    isMapping(value) &&
    typeof value.sha256 === 'string' &&
    (value.version === null || typeof value.version === 'string')
  );
}

/** The record once `current` is installed. Reinstalling a version keeps the previous release to go back to. */
export function nextRecord(
  earlier: InstallRecord | undefined,
  name: string,
  current: KeptRelease,
  origin = earlier?.origin,
): InstallRecord {
  const previous = earlier?.current.version === current.version ? earlier.previous : earlier?.current;
  return { formatVersion: FORMAT, name, current, previous, origin };
}

/** Saves the record, and the new archive with its signature. Only the current and the previous archive are kept. */
export function recordWrites(
  root: string,
  earlier: InstallRecord | undefined,
  record: InstallRecord,
  archive: ArchiveTarget,
  changesProfile: boolean,
): FileChange[] {
  const path = keptArchive(record.current);
  const kept = put(root, path, archive.bytes, record.current.sha256);
  const given = signatureOf(archive);
  const oldest = earlier?.previous && keptArchive(earlier.previous);
  const isDropped = oldest && oldest !== path && record.previous !== earlier?.previous;
  return [
    ...(isDropped ? [oldest, companionsOf(oldest).signature].flatMap((each) => put(root, each)) : []),
    ...kept,
    // If the same archive is installed again from a place with no signature, the saved signature stays.
    ...(given || kept.length > 0 ? put(root, companionsOf(path).signature, given) : []),
    ...(changesProfile || !earlier || recordChanged(record, earlier)
      ? put(root, RECORD_PATH, recordBytes(record))
      : []),
  ];
}

/** Whether the record needs to be written. Reinstalling the same release does not rewrite a record of format 1. */
function recordChanged(record: InstallRecord, earlier: InstallRecord): boolean {
  const facts = ({ current, previous, origin, operatorChanges }: InstallRecord): string =>
    asJson([
      current,
      previous,
      Object.entries(origin ?? {}).filter(([, value]) => value),
      Object.values(operatorChanges ?? {})
        .flat()
        .map(asJson)
        .sort(),
    ]);
  return facts(record) !== facts(earlier);
}

/** Gives a profile another origin, and changes nothing else. */
export async function saveOrigin(root: string, origin: Origin): Promise<void> {
  await editing(root, async () => {
    const record = readRecord(root);
    if (record)
      await applyChanges(root, put(root, RECORD_PATH, recordBytes({ ...record, formatVersion: FORMAT, origin })));
  });
}

function recordBytes(record: InstallRecord): Buffer {
  return Buffer.from(`${asJson(record)}\n`);
}

/** JavaScript would round a long integer of the config, such as a chat id, so it is stored as its digits. */
function asJson(data: unknown): string {
  return JSON.stringify(data, (_, value) => (typeof value === 'bigint' ? { $digits: String(value) } : value), 2);
}

function fromJson(text: string): InstallRecord {
  return JSON.parse(text, (_, value) => (typeof value?.$digits === 'string' ? BigInt(value.$digits) : value));
}

/** Writes or removes a file, unless that would change nothing. */
function put(root: string, path: string, after?: Buffer, digest = after && sha256(after)): FileChange[] {
  const location = join(root, path);
  const beforeSha256 = kindOf(location) === 'file' ? sha256OfFile(location) : undefined;
  return beforeSha256 === digest ? [] : [{ path, beforeSha256, after }];
}
