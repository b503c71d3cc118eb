import { basename, dirname } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import type { ByteSource } from '../core/bytes.js';
import { attempt, PackError } from '../core/errors.js';
import { ARCHIVE_TIME, companionsOf } from '../core/release-names.js';
import type { PackFile } from '../core/tree.js';
import { fileSource, kindOf } from '../host/files.js';
import { applyChanges, type FileChange } from '../host/writer/writer.js';

const HEAD_BYTES = 4096;

const head = (file: ByteSource, length = HEAD_BYTES): Buffer => file.subarray(0, length);
const startsWith = (file: ByteSource, text: string): boolean => head(file, text.length).toString('latin1') === text;
const holds = (file: ByteSource, text: string): boolean => head(file, file.length).includes(text);

/** Recognises each kind of file that pack writes by its content, so that the name does not matter. */
const IS_OUTPUT = {
  archive: (file) => startsWith(file, '\x1f\x8b') && firstEntryTime(file) === ARCHIVE_TIME.getTime(),
  // The bytes at offset 10 are the first entry's time and date, which in our zips are ARCHIVE_TIME.
  'skill zip': (file) =>
    startsWith(file, 'PK\x03\x04') && file.subarray(10, 14).toString('hex') === '00002128' && holds(file, '/SKILL.md'),
  'review page': (file) => startsWith(file, '<!doctype html>') && holds(file, '>Made by packwright '),
  'OASF record': (file) => startsWith(file, '{\n  "name": ') && holds(file, '\n    "archive.sha256": "'),
  'change note': (file) => /\b[0-9a-f]{64}\b/.test(head(file, file.length).toString()),
  checksum: (file) => /^[0-9a-f]{64}\b/.test(head(file).toString()),
} satisfies Record<string, (file: ByteSource) => boolean>;

/** The first byte of an archive, a zip, a review page and an OASF record. Testing it quickly rules out most files. */
const FIRST_BYTES = [...Buffer.from('\x1fP<{')];

type OutputKind = keyof typeof IS_OUTPUT;

export const isBuiltArchive: (file: ByteSource) => boolean = IS_OUTPUT.archive;

function firstEntryTime(file: ByteSource): number {
  const tar = attempt(() => gunzipSync(head(file), { finishFlush: constants.Z_SYNC_FLUSH }));
  return 1000 * Number.parseInt(tar?.toString('latin1', 136, 148) ?? '', 8);
}

/**
 * Throws unless the path is free, an empty file, or an earlier output of the same kind. So a mistyped `--out` destroys
 * nothing.
 */
export function refuseToReplace(path: string, kind: OutputKind): void {
  const found = kindOf(path);
  if (found === 'missing') return;
  if (found !== 'file') throw new PackError('usage', `${path} is not a file`, 'Give --out another name.');
  const file = fileSource(path);
  if (file.length === 0 || IS_OUTPUT[kind](file)) return;
  throw new PackError(
    'conflict',
    `${path} is not an earlier ${kind}, and would be overwritten`,
    'Give --out another name, or remove the file.',
  );
}

export function outputChange(path: string, content: Pick<FileChange, 'after' | 'staged'> = {}): FileChange {
  return { path: basename(path), ...content, overwrite: true, followLink: true };
}

/** Writes outputs that lie in one folder: all of them, or none. */
export async function writeOutputs(kind: OutputKind, files: readonly { path: string; data: Buffer }[]): Promise<void> {
  for (const { path } of files) refuseToReplace(path, kind);
  const changes = files.map(({ path, data }) => outputChange(path, { after: data }));
  if (files[0]) await applyChanges(dirname(files[0].path), changes);
}

/** Finds the outputs of earlier runs among a pack's files, and the companion files that may lie beside them. */
export function outputsAmong(files: readonly PackFile[]): Set<string> {
  const kinds = ['skill zip', 'review page', 'OASF record'] as const;
  return new Set(
    files.flatMap(({ path, bytes }) => {
      const isNote = path.endsWith('.changenote.md') && IS_OUTPUT['change note'](bytes);
      if (!isNote && !FIRST_BYTES.includes(bytes[0] ?? 0)) return [];
      if (isNote || IS_OUTPUT.archive(bytes))
        return [path, ...Object.values(companionsOf(path.replace(/\.changenote\.md$/, '.tgz')))];
      return kinds.some((kind) => IS_OUTPUT[kind](bytes)) ? [path] : [];
    }),
  );
}
