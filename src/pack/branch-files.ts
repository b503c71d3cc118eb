import { MANIFEST_PATH } from '../core/record.js';
import { type PackFile, textFile } from '../core/tree.js';

/**
 * Without this file, git could change line endings at checkout, and the files would no longer match the manifest. See
 * gitattributes(5).
 */
const ATTRIBUTES = textFile('.gitattributes', '* -text -filter -ident -working-tree-encoding\n');
export const SIGNATURE_PATH = '.pack.sig';
const ARMOURED =
  /^-----BEGIN SSH SIGNATURE-----\r?\n(?:[A-Za-z\d+/=]{1,80}\r?\n){1,100}-----END SSH SIGNATURE-----\s{0,2}$/;

/**
 * Adds the files that a release needs on a git branch. If the pack has its own .gitattributes, that is kept instead of
 * ours.
 */
export function withBranchFiles(files: readonly PackFile[], signature: Buffer | undefined): PackFile[] {
  return [
    ...(files.some(({ path }) => path === ATTRIBUTES.path) ? [] : [ATTRIBUTES]),
    ...(signature ? [{ path: SIGNATURE_PATH, bytes: signature, executable: false }] : []),
    ...files,
  ];
}

/**
 * Removes what `withBranchFiles` added. A file with one of those names but other content is kept, and is checked like
 * any other.
 */
export function withoutBranchFiles(all: readonly PackFile[]): { files: PackFile[]; signature: Buffer | undefined } {
  const signature = all.find(({ path, bytes }) => path === SIGNATURE_PATH && isSignature(bytes));
  const attributes = all.find(({ path, bytes }) => path === ATTRIBUTES.path && bytes.equals(ATTRIBUTES.bytes));
  const isListed = all.some(
    ({ path, bytes }) => path === MANIFEST_PATH && bytes.includes(`"path":"${ATTRIBUTES.path}"`),
  );
  const files = all.filter((file) => file !== signature && (isListed || file !== attributes));
  return { files, signature: signature?.bytes };
}

export function isSignature(bytes: Buffer): boolean {
  return ARMOURED.test(bytes.toString('latin1', 0, 10_000));
}
