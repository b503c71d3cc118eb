import { isUtf8 } from 'node:buffer';
import type { Code } from '../core/finding.js';
import type { TarEntry } from './tar-stream.js';

export interface Fault {
  code: Code;
  message?: string;
}

const TYPE_FAULTS: ReadonlyMap<string, Fault | undefined> = new Map([
  ['0', undefined],
  ['\0', undefined],
  ['5', undefined],
  ['1', { code: 'archive/link', message: 'a hard link, which Hermes refuses to import' }],
  ['2', { code: 'archive/link', message: 'a symbolic link, which Hermes refuses to import' }],
  ['3', { code: 'archive/device' }],
  ['4', { code: 'archive/device' }],
  ['6', { code: 'archive/device' }],
  ['S', { code: 'archive/unsupported-entry', message: 'a sparse file, which tools read differently' }],
]);

/** Why an entry must not be extracted, judged on its own. */
export function entryFault(entry: TarEntry): Fault | undefined {
  return pathFault(entry.header.name) ?? typeFault(entry) ?? modeFault(entry);
}

/** Hermes and tar keep a file's permissions, while the manifest records only whether it runs. */
export function hasOddMode({ header: { mode } }: TarEntry): boolean {
  return (mode & 0o402) !== 0o400;
}

export function isFolder({ header }: TarEntry): boolean {
  return header.type === '5';
}

function pathFault(name: string): Fault | undefined {
  if (/^(?:\/|(?:\.\/)*[a-z]:)/i.test(name)) return { code: 'archive/absolute-path' };
  // Windows drops the spaces of ".. ".
  if (/(?:^|\/)\.\. *(?:\/|$)/.test(name)) return { code: 'archive/parent-path' };
  if (/[\x80-\xff]/.test(name) && !isUtf8(Buffer.from(name, 'latin1'))) return { code: 'archive/name-encoding' };
  return undefined;
}

function typeFault(entry: TarEntry): Fault | undefined {
  const { type, name, linkName } = entry.header;
  if (!TYPE_FAULTS.has(type)) return { code: 'archive/unsupported-entry' };
  const fault = TYPE_FAULTS.get(type);
  if (fault) return fault;
  if (linkName !== '' || entry.extension.has('linkpath'))
    return { code: 'archive/link', message: 'the entry has a link target, so some tools would make a link of it' };
  if (!isFolder(entry) && /(?:^|\/)\.?$/.test(name))
    return { code: 'archive/bad-header', message: 'a file has the name of a folder' };
  return undefined;
}

function modeFault(entry: TarEntry): Fault | undefined {
  // Folders inherit setgid from a shared parent, and on a folder it grants nothing.
  const forbidden = isFolder(entry) ? 0o5000 : 0o7000;
  if (entry.header.mode & forbidden) return { code: 'archive/setuid' };
  if ([...entry.extension.keys()].some((key) => key.endsWith('.security.capability')))
    return { code: 'archive/setuid', message: 'the entry carries Linux capabilities, which act like setuid' };
  const kindInMode = entry.header.mode & ~0o7777;
  if (kindInMode !== 0 && kindInMode !== (isFolder(entry) ? 0o40000 : 0o100000))
    return { code: 'archive/bad-header', message: "the entry's mode and type disagree" };
  return undefined;
}
