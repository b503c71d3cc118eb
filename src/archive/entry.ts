import { isUtf8 } from 'node:buffer';
import type { Code } from '../core/finding.js';
import { LIMITS } from '../core/limits.js';
import { byteSize, plural } from '../core/text.js';
import { Refusal } from './refusal.js';

/** Why an entry is refused. Without a `message`, the finding uses the summary of its code. */
export interface Fault {
  code: Code;
  message?: string;
}

/** A file or folder in a tar or zip archive. */
export interface Entry {
  /** The raw bytes of the name, held as a Latin-1 string with one character for each byte. See `decodeName`. */
  name: string;
  isFolder: boolean;
  mode: number;
  content: Buffer;
  /** A fault that only the tar or zip reader can detect, such as that the entry is a link. */
  fault: Fault | undefined;
}

/** Returns a buffer in which to store one file's content. */
export type Allocator = (size: number) => Buffer;

export const FILE_TYPE = { mask: 0o170000, file: 0o100000, folder: 0o40000, link: 0o120000 } as const;
/** Hermes imports only files and folders (`_safe_extract_profile_archive` in hermes_cli/profiles.py). */
export const SYMBOLIC_LINK: Fault = {
  code: 'archive/link',
  message: 'the entry is a symbolic link, which Hermes refuses to import',
};

const LONGEST_PATH = 4096;

/** Decodes the raw bytes of an entry's name as UTF-8. */
export function decodeName(latin1: string): string {
  return isAscii(latin1) ? latin1 : Buffer.from(latin1, 'latin1').toString();
}

export function isAscii(latin1: string): boolean {
  return !/[\x80-\xff]/.test(latin1);
}

export function isUtf8Name(latin1: string): boolean {
  return isAscii(latin1) || isUtf8(Buffer.from(latin1, 'latin1'));
}

/** Enforces the limits on the number and size of entries. It uses the sizes in the headers, before decompression. */
export class EntryCounter {
  readonly #used = { file: 0, folder: 0, bytes: 0 };

  add(name: string, isFolder: boolean, size: number): void {
    if (name.length > LONGEST_PATH) throw new Refusal('archive/long-name', 'a path is over 4,096 bytes');
    const kind = isFolder ? 'folder' : 'file';
    if (++this.#used[kind] > LIMITS.files)
      throw new Refusal('archive/limit', `there are more than ${plural(LIMITS.files, kind)}`);
    if (size > LIMITS.fileBytes)
      throw new Refusal('archive/limit', `the file is over ${byteSize(LIMITS.fileBytes)}`, decodeName(name));
    this.#used.bytes += size;
    if (this.#used.bytes > LIMITS.totalBytes)
      throw new Refusal('archive/limit', `the files total over ${byteSize(LIMITS.totalBytes)}`);
  }
}

/** Returns the reason, if any, why this entry must not be extracted. `checkNames` finds clashes between entries. */
export function entryFault(entry: Entry): Fault | undefined {
  return pathFault(entry.name) ?? entry.fault ?? kindFault(entry);
}

/**
 * Whether anyone may write to the file, or its owner may not read it. This deserves a warning because extractors keep a
 * file's permissions, while the manifest records only whether the file is executable.
 */
export function hasOddMode({ mode }: Entry): boolean {
  return (mode & 0o402) !== 0o400;
}

function pathFault(name: string): Fault | undefined {
  if (/^(?:\/|(?:\.\/)*[a-z]:)/i.test(name)) return { code: 'archive/absolute-path' };
  // Windows drops spaces from the end of a name, so ".. " also means the parent folder.
  if (/(?:^|\/)\.\. *(?:\/|$)/.test(name)) return { code: 'archive/parent-path' };
  if (!isUtf8Name(name)) return { code: 'archive/name-encoding' };
  return undefined;
}

function kindFault({ name, isFolder, mode }: Entry): Fault | undefined {
  if (!isFolder && /(?:^|\/)\.?$/.test(name))
    return { code: 'archive/bad-header', message: 'a file has the name of a folder' };
  // Setgid is allowed on a folder, because it grants no rights there and is often inherited from a shared parent.
  if (mode & (isFolder ? 0o5000 : 0o7000)) return { code: 'archive/setuid' };
  const type = mode & ~0o7777;
  if (type !== 0 && type !== (isFolder ? FILE_TYPE.folder : FILE_TYPE.file))
    return { code: 'archive/bad-header', message: "the entry's mode and type disagree" };
  return undefined;
}
