import { sha256 } from '../model/digest.js';
import { finding, type RawFinding } from '../model/finding.js';
import { baseName, folderOf } from '../model/paths.js';
import type { VendoredRecord } from '../model/record.js';
import type { FileTree, PackFile } from '../model/tree.js';

const EXTENSION = String.raw`(?:\.(?:md|markdown|txt|rst|adoc|html|lesser|lib|mit|bsd|apache2?))?`;
const LICENSE_NAME = new RegExp(
  String.raw`^(?:(?:un)?licen[cs]e|copying|ofl|mit-licen[cs]e)(?:[-_][a-z\d-]+(?:\.\d+)*)?${EXTENSION}$`,
  'i',
);
const NOTICE_NAME = new RegExp(`^(?:notices?|copyright|patents|third[-_]?party[-_]?notices?)${EXTENSION}$`, 'i');

export const isLicenseName = (path: string): boolean => LICENSE_NAME.test(baseName(path));
export const isNoticeName = (path: string): boolean => NOTICE_NAME.test(baseName(path));

/** A licence or notice, which travels with the material and which no adapter may alter. */
export const isLegalName = (path: string): boolean => isLicenseName(path) || isNoticeName(path);

/** A vendored folder's files by their path within it, less those of any vendored folder nested in it. */
export function ownFiles(tree: FileTree, folder: string, folders: ReadonlySet<string>): Map<string, PackFile> {
  const ownerOf = (path: string): string => {
    const parent = folderOf(path);
    return parent === folder || folders.has(parent) ? parent : ownerOf(parent);
  };
  const owned = tree.under(folder).filter((file) => ownerOf(file.path) === folder);
  return new Map(owned.map((file) => [file.path.slice(folder.length + 1), file]));
}

/** The digests that these bytes would have had before a checkout converted their line endings. */
export function digestsBeforeCheckout(bytes: Buffer): string[] {
  const lf = bytes.toString('latin1').replaceAll('\r\n', '\n');
  return [lf, lf.replaceAll('\n', '\r\n')].map((text) => sha256(Buffer.from(text, 'latin1')));
}

/** Compares a folder with its record both ways. In adapted material only licences and notices must match. */
export function compareWithRecord(record: VendoredRecord, files: ReadonlyMap<string, PackFile>): RawFinding[] {
  const adapted = record.modified !== undefined;
  const listed = new Set(record.files.map(({ path }) => path));
  const added = adapted ? [] : [...files].filter(([path]) => !listed.has(path));
  return [
    ...record.files
      .filter(({ path }) => !adapted || isLegalName(path))
      .flatMap(({ path, sha256: expected }) => compareFile(record, path, expected, files.get(path))),
    ...added.map(([, file]) => finding('provenance/added-file', file.path)),
  ];
}

function compareFile(record: VendoredRecord, name: string, expected: string, file?: PackFile): RawFinding[] {
  const path = `${record.path}/${name}`;
  const advice = adviceFor(record, name);
  if (file === undefined) return [finding('provenance/missing-file', path, advice)];
  if (sha256(file.bytes) === expected) return [];
  if (!digestsBeforeCheckout(file.bytes).includes(expected)) return [finding('provenance/changed-file', path, advice)];
  const rule = `**/${baseName(record.path).replaceAll(' ', '[[:space:]]')}/** -text`;
  const restore = record.type === 'record' ? 'check the files out again' : 'run `pack vendor sync <pack> --restore`';
  const hint = `A checkout converted it (CRLF and LF). Add the line "${rule}" to .gitattributes, then ${restore}.`;
  return [finding('provenance/line-endings', path, { hint })];
}

function adviceFor(record: VendoredRecord, name: string): { hint?: string } {
  if (record.type === 'record')
    return { hint: 'Put the file back, or record it anew with `pack vendor update <pack>`.' };
  return isLegalName(name) ? { hint: "Put upstream's file back: a licence or notice must ship as it is." } : {};
}
