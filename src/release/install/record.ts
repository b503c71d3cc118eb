import { join } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
import { companionsOf } from '../../core/release-names.js';
import { isMapping } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { readIfPresent } from '../../host/files.js';
import type { FileChange } from '../../host/writer/writer.js';
import type { ArchiveTarget } from '../../pack/open/archive.js';
import { isOrigin, type Origin } from './origin.js';

/** Hermes leaves `local/` to the user: it loads nothing from there, and no update touches it. */
const FOLDER = 'local/packwright';
export const RECORD_PATH: string = `${FOLDER}/install.json`;
const FORMAT = 1;

/** A release whose archive the profile keeps: the base of the next merge, and what a signature is checked against. */
export interface KeptRelease {
  version: string | null;
  sha256: string;
}

export interface InstallRecord {
  formatVersion: number;
  name: string;
  current: KeptRelease;
  previous?: KeptRelease | undefined;
  /** Absent from a record that 0.2.0 wrote. */
  origin?: Origin | undefined;
}

export function keptArchive({ version }: Pick<KeptRelease, 'version'>): string {
  return `${FOLDER}/${version?.replace(/[^\w.+-]/g, '_') ?? 'release'}.tgz`;
}

export function readRecord(root: string): InstallRecord | undefined {
  const path = join(root, RECORD_PATH);
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const record: InstallRecord | undefined = attempt(() => JSON.parse(textOf(bytes)));
  if (Number(record?.formatVersion) > FORMAT)
    throw new PackError('newer-format', `${path} was written by a newer version of pack`, 'Upgrade packwright.');
  if (record && isRecord(record)) return record;
  throw new PackError('invalid-input', `${path} is damaged`, 'Remove it, then install the release again.');
}

function isRecord({ name, current, previous = current, origin }: InstallRecord): boolean {
  return typeof name === 'string' && [current, previous].every(isKeptRelease) && (!origin || isOrigin(origin));
}

function isKeptRelease(value: unknown): boolean {
  return (
    isMapping(value) &&
    typeof value.sha256 === 'string' &&
    (value.version === null || typeof value.version === 'string')
  );
}

export function nextRecord(
  earlier: InstallRecord | undefined,
  name: string,
  current: KeptRelease,
  origin = earlier?.origin,
): InstallRecord {
  const previous = earlier?.current.version === current.version ? earlier.previous : earlier?.current;
  return { formatVersion: FORMAT, name, current, previous, origin };
}

/** Keeps the new archive with its signature, and drops the one before last. */
export function recordWrites(
  root: string,
  earlier: InstallRecord | undefined,
  record: InstallRecord,
  archive: ArchiveTarget,
): FileChange[] {
  const path = keptArchive(record.current);
  const { signature } = companionsOf(path);
  const put = (path: string, after?: Buffer): FileChange => ({ path, before: readIfPresent(join(root, path)), after });
  const kept = put(path, archive.bytes);
  const given = archive.signature ?? readIfPresent(companionsOf(archive.root).signature);
  const oldest = earlier?.previous && keptArchive(earlier.previous);
  const isDropped = oldest && oldest !== path && record.previous !== earlier?.previous;
  return [
    ...(isDropped ? [put(oldest), put(companionsOf(oldest).signature)] : []),
    kept,
    // The same bytes from a place with no signature are still signed.
    ...(given || !kept.before?.equals(archive.bytes) ? [put(signature, given)] : []),
    put(RECORD_PATH, Buffer.from(`${JSON.stringify(record, null, 2)}\n`)),
  ].filter(({ before, after }) => (before && after ? !before.equals(after) : before !== after));
}
