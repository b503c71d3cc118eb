/** Orders by UTF-8 bytes, whatever the locale. */
export function comparePaths(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  let at = 0;
  while (at < length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  // UTF-16 code units are in the order of the bytes, except for surrogates, which code points put right.
  return Math.sign(at === length ? a.length - b.length : (a.codePointAt(at) as number) - (b.codePointAt(at) as number));
}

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
