import { type Code, finding, type RawFinding } from '../core/finding.js';
import { LIMITS } from '../core/limits.js';
import { foldPath } from '../core/paths.js';

// A name or path within these lengths, in bytes, is meant to fit on Linux, macOS and Windows alike.
const LONGEST_NAME = 255;
const LONGEST_PATH = 1024;
// Bounds the memory used. Without it, deep paths with no folder in common could add 32 folders for each file.
const MOST_NAMES = 4 * LIMITS.files;

const NAME_RULES: readonly (readonly [Code, RegExp])[] = [
  ['archive/control-character', /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/],
  ['archive/backslash', /\\/],
  ['archive/windows-name', /[<>:"|?*]|[. ]$|^(?:con|prn|aux|nul|com[1-9]|lpt[1-9]) *(?:\.|$)/i],
];

interface Node {
  name: string;
  /** The contents of a folder, keyed by `foldName`. A file has none. */
  children?: Map<string, Node>;
  /** True if the archive has an entry for this name. False for a folder that only appears in longer paths. */
  listed: boolean;
}

/**
 * Reports the names that some extractor or file system would refuse, change, or confuse with another name. A path that
 * ends with "/" is a folder.
 */
export function checkNames(paths: readonly string[]): RawFinding[] {
  const names = new NameTree();
  for (const path of paths) {
    names.add(path);
    if (names.size > MOST_NAMES) return [finding('archive/limit', '', { message: 'there are too many folders' })];
  }
  return [...names.findings.values()];
}

class NameTree {
  readonly findings = new Map<string, RawFinding>();
  readonly #root = new Map<string, Node>();
  size = 0;

  add(path: string): void {
    const parts = path.split('/');
    if (parts.length - 1 > LIMITS.depth)
      this.#report('archive/limit', parts.slice(0, LIMITS.depth + 1), `folders nest more than ${LIMITS.depth} deep`);
    else if (Buffer.byteLength(path) > LONGEST_PATH) this.#report('archive/long-name', parts);
    else if (path.endsWith('/')) this.#insert(parts.slice(0, -1), true);
    else this.#insert(parts, false);
  }

  #insert(parts: readonly string[], isFolder: boolean): void {
    let siblings = this.#root;
    for (let index = 0; index < parts.length; index++) {
      const name = parts[index] as string;
      const isLast = index === parts.length - 1;
      const key = foldName(name);
      const node = siblings.get(key) ?? this.#create(parts.slice(0, index + 1), isFolder || !isLast);
      const clash = clashWith(node, name, isFolder || !isLast, isLast);
      if (clash) {
        this.#report(clash.code, parts.slice(0, index + 1), clash.message);
        return;
      }
      node.listed ||= isLast;
      siblings.set(key, node);
      siblings = node.children ?? siblings;
    }
  }

  #create(parts: readonly string[], isFolder: boolean): Node {
    const name = parts.at(-1) as string;
    const broken = NAME_RULES.find(([, pattern]) => pattern.test(name))?.[0];
    if (broken) this.#report(broken, parts);
    if (Buffer.byteLength(name) > LONGEST_NAME) this.#report('archive/long-name', parts);
    this.size++;
    return { name, children: isFolder ? new Map() : undefined, listed: false };
  }

  #report(code: Code, parts: readonly string[], message?: string): void {
    const path = parts.join('/');
    this.findings.set(`${code} ${path}`, finding(code, path, { message }));
  }
}

/**
 * Returns a key that is equal for two names if macOS or Windows would treat them as one file. Both ignore letter case.
 * macOS also ignores the invisible characters below, and Windows drops a final dot, space or `::$DATA`.
 */
function foldName(name: string): string {
  if (/^[\w.-]*\w$/.test(name)) return name.toLowerCase();
  const folded = foldPath(name.replace(/[\u200c-\u200f\u206a-\u206f\ufeff]/g, '')).replace(/::\$data$/, '');
  let end = folded.length;
  while (folded[end - 1] === '.' || folded[end - 1] === ' ') end--;
  return folded.slice(0, end);
}

function clashWith(
  node: Node,
  name: string,
  isFolder: boolean,
  listed: boolean,
): { code: Code; message?: string } | undefined {
  if (node.name !== name) {
    if (node.name.normalize('NFC') === name.normalize('NFC')) return { code: 'archive/unicode-twin' };
    return { code: 'archive/case-twin', message: `on macOS or Windows this name and "${node.name}" are the same file` };
  }
  if (isFolder !== (node.children !== undefined)) return { code: 'archive/file-over-folder' };
  return listed && node.listed ? { code: 'archive/duplicate' } : undefined;
}

/** Whether this is one of the names under which macOS stores a file's attributes in an archive. */
export function isAppleDouble(name: string): boolean {
  return name.startsWith('._') || name === '__MACOSX';
}
