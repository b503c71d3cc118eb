import { closeSync, constants, existsSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { type Code, finding, type RawFinding } from '../core/finding.js';
import { LIMITS, MIB } from '../core/limits.js';
import { joinPath } from '../core/paths.js';
import { byteSize, plural } from '../core/text.js';
import { hasShebang, type PackFile, sharedAllocator } from '../core/tree.js';
import { folderEntries } from './files.js';
import { isEmbedded } from './installation.js';
import { isOwnLock } from './lock.js';

export interface FolderEntry {
  /** Relative, with "/", in NFC. */
  path: string;
  name: string;
  kind: 'file' | 'folder' | 'link' | 'special';
}

export interface FolderContents {
  files: PackFile[];
  /** The links and special files among the wanted entries. They are never opened. */
  unread: FolderEntry[];
  /** Set if a limit was exceeded or a name is not UTF-8. `files` is then empty. */
  refusal?: RawFinding;
}

export interface ReadOptions {
  /** Called for each entry. If it returns false, a file is not read and a folder is not entered. */
  wanted?: (entry: FolderEntry) => boolean;
  /** Files already read from other folders of the same pack. They count towards the limits. */
  alreadyRead?: readonly PackFile[];
  /** Called with each file as soon as it is read. */
  onFile?: ((file: PackFile) => void) | undefined;
  /** If true, a file's mode says whether it is executable. Otherwise a `#!` first line does. */
  modes?: boolean;
}

/** Windows has no executable bit. */
export const KEEPS_MODES: boolean = process.platform !== 'win32';

class Refused extends Error {
  readonly refusal: RawFinding;

  constructor(path: string, message: string, code: Code = 'source/limit') {
    super(message);
    this.refusal = finding(code, path, { message });
  }
}

/** Reads each wanted file once, into memory that worker threads share. */
export function readFolder(root: string, options: ReadOptions = {}): FolderContents {
  return orRefusal(() => walk(root, options));
}

/** Like `readFolder`, but for a given list of files. */
export function readFiles(found: readonly Found[], options: ReadOptions = {}): FolderContents {
  return orRefusal(() => {
    checkCount(found.length);
    return { files: found.map(fileReader(options)), unread: [] };
  });
}

function orRefusal(read: () => FolderContents): FolderContents {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refused) return { files: [], unread: [], refusal: error.refusal };
    throw error;
  }
}

function checkCount(files: number): void {
  if (files > LIMITS.files) throw new Refused('', `there are more than ${plural(LIMITS.files, 'file')}`);
}

interface Found {
  path: string;
  location: string;
}

/**
 * Files are read while the folder is listed, so that other threads can start on them. Beyond this much, the rest is
 * listed first, so that a folder with too many files is refused before it fills the memory.
 */
const READ_WHILE_LISTING = 32 * MIB;
/** Opening a file costs about as much as reading this many bytes. */
const SMALLEST_COUNTED = 8192;

function walk(root: string, options: ReadOptions): FolderContents {
  const { wanted = () => true, alreadyRead = [] } = options;
  const read = fileReader(options);
  const files: PackFile[] = [];
  const later: Found[] = [];
  let room = READ_WHILE_LISTING;
  const take = (found: Found): void => {
    if (room <= 0) return void later.push(found);
    const file = read(found);
    files.push(file);
    room -= Math.max(file.bytes.length, SMALLEST_COUNTED);
  };
  const unread: FolderEntry[] = [];
  const visit = (folder: string, folderLocation: string, depth: number): void => {
    if (depth > LIMITS.depth) throw new Refused(folder, `folders nest more than ${LIMITS.depth} deep`);
    for (const item of folderEntries(folderLocation)) {
      const name = item.name.normalize('NFC');
      const kind = item.isFile() ? 'file' : item.isDirectory() ? 'folder' : item.isSymbolicLink() ? 'link' : 'special';
      const entry: FolderEntry = { path: joinPath(folder, name), name, kind };
      const location = `${folderLocation}/${item.name}`;
      if ((kind === 'folder' && isOwnLock(location)) || !wanted(entry)) continue;
      if (name.includes('\ufffd') && !existsSync(location))
        throw new Refused(entry.path, 'the name is not UTF-8, so the folder cannot be read', 'archive/name-encoding');
      if (kind === 'folder') visit(entry.path, location, depth + 1);
      else if (kind === 'file') take({ path: entry.path, location });
      else unread.push(entry);
      checkCount(alreadyRead.length + files.length + later.length);
    }
  };
  visit('', root, 0);
  return { files: files.concat(later.map(read)), unread };
}

// If the file was replaced after it was listed, these flags keep us from following a link or blocking on a pipe.
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

function fileReader({ onFile, modes, alreadyRead = [] }: ReadOptions): (found: Found) => PackFile {
  const shared = sharedAllocator();
  let total = alreadyRead.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const allocate = (path: string, size: number): Buffer => {
    total += size;
    if (size > LIMITS.fileBytes) throw new Refused(path, `the file is over ${byteSize(LIMITS.fileBytes)}`);
    if (total > LIMITS.totalBytes) throw new Refused('', `the files total over ${byteSize(LIMITS.totalBytes)}`);
    return shared(size);
  };
  return ({ path, location }) => {
    const { bytes, mode } = readInto(location, (size) => allocate(path, size));
    const file = { path, bytes, executable: modes ? (mode & 0o111) > 0 : hasShebang(bytes), location };
    onFile?.(file);
    return file;
  };
}

function readInto(location: string, allocate: (size: number) => Buffer): { bytes: Buffer; mode: number } {
  if (isEmbedded(location)) {
    const content = readFileSync(location);
    const bytes = allocate(content.length);
    bytes.set(content);
    return { bytes, mode: 0 };
  }
  const descriptor = openSync(location, OPEN_FLAGS);
  try {
    const { size, mode } = fstatSync(descriptor);
    const space = allocate(size);
    let filled = 0;
    while (filled < space.length) {
      const count = readSync(descriptor, space, filled, space.length - filled, filled);
      if (count === 0) break;
      filled += count;
    }
    return { bytes: filled < size ? space.subarray(0, filled) : space, mode };
  } finally {
    closeSync(descriptor);
  }
}
