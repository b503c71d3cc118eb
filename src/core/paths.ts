/** Orders paths by their UTF-8 bytes, so that the order does not depend on the locale. */
export function comparePaths(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  let at = 0;
  while (at < length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  // UTF-16 code units sort like UTF-8 bytes except for surrogate pairs, so the first difference is compared as a code
  // point.
  return Math.sign(at === length ? a.length - b.length : (a.codePointAt(at) as number) - (b.codePointAt(at) as number));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folder that contains a path. For a path at the root, it is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function joinPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** Prefixes a finding's path with a folder. The path "." becomes the folder itself. */
export function placed(folder: string, path: string): string {
  return path === '.' ? folder || path : joinPath(folder.replace(/\/$/, ''), path);
}

export function isUnder(path: string, folder: string): boolean {
  return folder === '' || (path.startsWith(folder) && path[folder.length] === '/');
}

export function isUnderAny(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => isUnder(path, folder));
}

/** Normalises letter case and Unicode. Two paths with the same result are the same file on macOS or Windows. */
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
