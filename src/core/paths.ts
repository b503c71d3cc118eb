/** Orders by UTF-8 bytes, whatever the locale. */
export function comparePaths(a: string, b: string): number {
  if (a === b) return 0;
  // UTF-16 order differs from byte order only where a surrogate is involved.
  if (SURROGATE.test(a) || SURROGATE.test(b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : 1;
}

const SURROGATE = /[\ud800-\udfff]/;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The root's folder is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function joinPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** A result's path, where "." is the whole, given from the folder above. */
export function placed(folder: string, path: string): string {
  return path === '.' ? folder || path : joinPath(folder.replace(/\/$/, ''), path);
}

export function isUnder(path: string, folder: string): boolean {
  return folder === '' || (path.startsWith(folder) && path[folder.length] === '/');
}

/** Two names with one folded form are one file on macOS or Windows. */
export function foldPath(path: string): string {
  return /^[ -~]*$/.test(path)
    ? path.toLowerCase()
    : path.normalize('NFC').toUpperCase().toLowerCase().normalize('NFC');
}

/** A path and each folder above it, nearest first, without the root. */
export function lineage(path: string): string[] {
  const paths: string[] = [];
  for (let rest = path; rest !== ''; rest = folderOf(rest)) paths.push(rest);
  return paths;
}
