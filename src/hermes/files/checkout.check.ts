import { posix } from 'node:path';
import type { Check } from '../../core/check.js';
import { isInTests, isMarkdown } from '../../core/file-roles.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { markdownLines } from '../../core/markdown.js';
import { baseName, folderOf } from '../../core/paths.js';
import { isToolState, owningFolder } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { hasUtf8Bom, locator, textOf } from '../../core/text.js';
import { type FileTree, hasShebang, type PackFile } from '../../core/tree.js';
import { unwantedPart } from '../../core/unwanted.js';
import { noteGarbage } from '../../host/memory.js';
import { isProfile } from '../settings-paths.js';

/**
 * Finds files that a git checkout left broken: LFS pointers, empty submodules, merge conflicts, symbolic links written
 * as text, and scripts with Windows line endings. Hermes would install them all without complaint.
 */
export const check: Check = { area: 'hermes', run: checkCheckout };

const LFS_POINTER =
  /^\ufeff?version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:.+\r?\n)*?oid sha256:[\da-f]{64}\r?\n/;
const LARGEST_POINTER = 1024;
const CONFLICT_START = Buffer.from(`${'<'.repeat(7)} `);
/**
 * Git's conflict markers, in order. A block that opens with SEARCH or ORIGINAL is an edit format for models, not a
 * conflict.
 */
const CONFLICT_MARKERS = [/^<{7} (?!SEARCH|ORIGINAL)/, /^={7}$/, /^>{7} /];
const SHELL_SHEBANG = /^#!.*[/ ](?:ba|da|z|k)?sh\b/;

function checkCheckout(subject: Subject): RawFinding[] {
  const { tree } = subject;
  const found = tree.files.flatMap((file) => lfsPointer(file) ?? linkAsText(file, tree) ?? textFaults(file));
  const isAllInstalled = isProfile(subject);
  // In a repository of skills, only the skills are installed, so the other files are not reported.
  const isInstalled = (path: string): boolean =>
    isAllInstalled || /(?:^|\/)skills(?:\/|$)/.test(path) || owningFolder(tree, path) !== undefined;
  // Junk is not reported either, nor is the state of development tools, such as installed packages and caches.
  return [...found, ...emptySubmodules(subject)]
    .filter(({ path }) => isInstalled(path) && !isToolState(path) && unwantedPart(path)?.kind !== 'junk')
    .map((fault) => (isInTests(fault.path) ? { ...fault, severity: 'note' } : fault));
}

/** The paths that a .gitmodules file lists. */
export function submodulePaths(text: string): string[] {
  return Array.from(text.matchAll(/^[ \t]*path[ \t]*=(.*)/gim), ([, path = '']) =>
    path.trim().replace(/^"|\/?"?$/g, ''),
  );
}

/**
 * Reports the submodules that have no files in an archive or a plain folder. A pack's source is skipped, because its
 * .gitmodules may be in a folder above it. The build reports those submodules when it chooses the files that ship
 * (src/pack/select.ts).
 */
function emptySubmodules({ tree, kind }: Subject): RawFinding[] {
  return submodulePaths((kind !== 'pack' && tree.text('.gitmodules')) || '')
    .filter((path) => tree.under(path).length === 0)
    .map((path) => finding('checkout/empty-submodule', path, { value: '' }));
}

function lfsPointer({ path, bytes }: PackFile): RawFinding | undefined {
  if (bytes.length > LARGEST_POINTER || !bytes.includes('git-lfs') || !LFS_POINTER.test(textOf(bytes)))
    return undefined;
  return finding('checkout/lfs-pointer', path, { value: bytes });
}

/**
 * With `core.symlinks` off, git checks a link out as a small file that holds the target, with no newline
 * (git-config(1)).
 */
function linkAsText({ path, bytes }: PackFile, tree: FileTree): RawFinding | undefined {
  const target = bytes.length < 256 && !bytes.includes(0x0a) ? textOf(bytes) : '';
  if (!/^[^\s*?"<>|]+$/.test(target) || baseName(path).startsWith('.')) return undefined;
  const place = posix.join(folderOf(path), target).replace(/\/$/, '');
  const hasSameExtension = posix.extname(target) === posix.extname(path);
  const leadsSomewhere = place !== path && (tree.get(place) !== undefined || tree.under(place).length > 0);
  const isLink = hasSameExtension && (/^\.\.?\//.test(target) || leadsSomewhere);
  return isLink ? finding('checkout/link-as-text', path, { line: 1, value: target }) : undefined;
}

function textFaults(file: PackFile): RawFinding[] {
  const { path, bytes } = file;
  const hidesShebang = hasUtf8Bom(bytes) && hasShebang(bytes.subarray(3)) && !/\.psm?1$/i.test(path);
  return [
    ...(bytes.includes(CONFLICT_START) ? mergeConflict(file) : []),
    ...(hasShebang(bytes) || hidesShebang || /\.(?:ba|z|k)?sh$/i.test(path) ? lineEndings(file) : []),
    ...(hidesShebang ? [finding('checkout/bom-script', path, { line: 1, column: 1, value: '' })] : []),
  ];
}

function mergeConflict({ path, bytes }: PackFile): RawFinding[] {
  noteGarbage(bytes.length);
  const text = textOf(bytes);
  let [markersSeen, start, isExample] = [0, 0, true];
  for (const line of markdownLines(text)) {
    if (!CONFLICT_MARKERS[markersSeen]?.test(line.text)) continue;
    if (markersSeen === 0) [start, isExample] = [line.start, isMarkdown(path) && line.kind === 'code'];
    markersSeen = (markersSeen + 1) % CONFLICT_MARKERS.length;
    if (markersSeen === 0 && !isExample)
      return [
        finding('checkout/merge-conflict', path, { ...locator(text)(start), value: text.slice(start, line.start) }),
      ];
  }
  return [];
}

/** A shell reads the CR of any line as part of the command. For other interpreters, only the "#!" line matters. */
function lineEndings({ path, bytes }: PackFile): RawFinding[] {
  // Rust opens an attribute with "#![".
  if (!bytes.includes('\r\n') || bytes.toString('latin1', 0, 3) === '#![') return [];
  const text = textOf(bytes);
  const isShell = text.startsWith('#!') ? SHELL_SHEBANG.test(text.slice(0, 200)) : true;
  const line = text
    .split('\n', isShell ? undefined : 1)
    .findIndex(
      (content, index) =>
        content.endsWith('\r') && ((index === 0 && content.startsWith('#!')) || !/^\s*#/.test(content)),
    );
  if (line === -1) return [];
  const detail = { line: line + 1, value: '' };
  // A file with no extension is meant to be run directly, which the CR prevents, so it gets an error too.
  if (isShell || !baseName(path).includes('.')) return [finding('checkout/crlf-script', path, detail)];
  const message = 'the "#!" line ends in CRLF, so the script cannot be run directly, only through its interpreter';
  return [finding('checkout/crlf-script', path, { ...detail, message, severity: 'warning' })];
}
