import { sha256 } from '../core/bytes.js';
import { finding, type RawFinding } from '../core/finding.js';
import { memoizedFor } from '../core/memoized.js';
import { baseName, folderOf, joinPath } from '../core/paths.js';
import type { VendoredRecord } from '../core/record.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { isLicenseName, isNoticeName, isReusePath, isTermsName } from './file-names.js';

const FURTHER_NOTICE = /^(?:copyright|patents|third[-_]?party[-_]?notices?)(?:\.(?:txt|md))?$/i;

export function isLicensePath(path: string): boolean {
  return isLicenseName(baseName(path)) || /^licen[cs]e[-.](?:mit|bsd|apache)\b/i.test(baseName(path));
}

export function isNoticePath(path: string): boolean {
  return isNoticeName(baseName(path)) || FURTHER_NOTICE.test(baseName(path));
}

/**
 * Whether the file is a licence or a notice. Such a file must ship unchanged, even in a folder that is declared
 * `modified`.
 */
export function isLegalPath(path: string): boolean {
  return isLicensePath(path) || isNoticePath(path) || isReusePath(path) || isTermsName(baseName(path));
}

/** A vendored folder's files by their path within it, except those of another vendored folder nested in it. */
export function ownFiles(tree: FileTree, folder: string, folders: ReadonlySet<string>): Map<string, PackFile> {
  const ownerOf = (path: string): string => {
    const parent = folderOf(path);
    return parent === folder || folders.has(parent) ? parent : ownerOf(parent);
  };
  const owned = tree.under(folder).filter((file) => ownerOf(file.path) === folder);
  return new Map(owned.map((file) => [file.path.slice(folder.length + 1), file]));
}

const digestOfBytes = memoizedFor((bytes: Buffer) => sha256(bytes));

/** A file's sha256. It is cached, because the scrub and several checks need it. */
export function digestOf({ bytes }: Pick<PackFile, 'bytes'>): string {
  return digestOfBytes(bytes);
}

/** The `from` of a licence file that the author supplied because upstream has none. */
export const SUPPLIED = '(supplied)';

/**
 * The paths of the files that match a pin which was fetched from upstream. An entry of type `record` has none, because
 * its hashes show only what the author had.
 */
export function pinnedPaths(
  { path, type, files }: Pick<VendoredRecord, 'path' | 'type' | 'files'>,
  tree: FileTree,
): string[] {
  return (type === 'record' ? [] : files).flatMap((listed) => {
    const file = tree.get(joinPath(path, listed.path));
    return file && listed.from !== SUPPLIED && digestOf(file) === listed.sha256 ? file.path : [];
  });
}

export const NOT_COMPARED = 'recorded, not compared';

/** What the generated files say where a record leaves out its copyright holder or its licence. */
export const UNRECORDED = { copyright: 'unknown', license: 'licence unknown' } as const;

export type VendorState = 'unmodified' | 'modified' | typeof NOT_COMPARED;

/**
 * The state that the record claims. It is true of any archive that verifies, since a file that differs from its pin is
 * an error that cannot be waived.
 */
export function declaredState({ type, modified }: VendoredRecord): VendorState {
  if (modified !== undefined) return 'modified';
  return type === 'record' ? NOT_COMPARED : 'unmodified';
}

/** Makes a function that gives the actual state of a record's folder, by comparing its files with the record. */
export function vendorStates(
  records: readonly VendoredRecord[],
  tree: FileTree,
): (record: VendoredRecord) => VendorState {
  const folders = new Set(records.map(({ path }) => path));
  const pinned = records.filter((record) => declaredState(record) === 'unmodified' && record.files.length > 0);
  const edited = new Set(
    pinned.filter((record) => compareWithRecord(record, ownFiles(tree, record.path, folders)).length > 0),
  );
  return (record) => {
    // A record that was read from prose lists no files, so only `verify --upstream` can compare it.
    if (record.files.length === 0 && record.modified === undefined) return NOT_COMPARED;
    return edited.has(record) ? 'modified' : declaredState(record);
  };
}

/** The digests that these bytes would have had before a checkout converted their line endings. */
export function digestsBeforeCheckout(bytes: Buffer): string[] {
  const lf = bytes.toString('latin1').replaceAll('\r\n', '\n');
  return [lf, lf.replaceAll('\n', '\r\n')].map((text) => sha256(Buffer.from(text, 'latin1')));
}

/**
 * Reports the files that were changed, removed or added since the record was made. In a folder that is declared
 * `modified`, only licences and notices must match.
 */
export function compareWithRecord(record: VendoredRecord, files: ReadonlyMap<string, PackFile>): RawFinding[] {
  const adapted = record.modified !== undefined;
  const listed = new Set(record.files.map(({ path }) => path));
  const added = adapted ? [] : [...files].filter(([path]) => !listed.has(path));
  return [
    ...record.files
      .filter(({ path }) => !adapted || isLegalPath(path))
      .flatMap(({ path, sha256: expected }) => compareFile(record, path, expected, files.get(path))),
    ...added.map(([, file]) => finding('provenance/added-file', file.path)),
  ];
}

function compareFile(record: VendoredRecord, name: string, expected: string, file?: PackFile): RawFinding[] {
  const path = `${record.path}/${name}`;
  const advice = adviceFor(record, name);
  if (file === undefined) return [finding('provenance/missing-file', path, advice)];
  if (digestOf(file) === expected) return [];
  if (!digestsBeforeCheckout(file.bytes).includes(expected)) return [finding('provenance/changed-file', path, advice)];
  const rule = `**/${baseName(record.path).replaceAll(' ', '[[:space:]]')}/** -text`;
  const restore = record.type === 'record' ? 'check the files out again' : 'run `pack vendor sync <pack> --restore`';
  const hint = `A checkout converted it (CRLF and LF). Add the line "${rule}" to .gitattributes, then ${restore}.`;
  return [finding('provenance/line-endings', path, { hint })];
}

function adviceFor(record: VendoredRecord, name: string): { hint?: string } {
  if (record.type === 'record')
    return { hint: 'Put the file back, or record the folder again with `pack vendor update <pack> <folder>`.' };
  return isLegalPath(name) ? { hint: "Put upstream's file back: a licence or notice must ship as it is." } : {};
}
