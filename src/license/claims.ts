import { codeBlocks } from '../core/markdown.js';
import { baseName, folderOf } from '../core/paths.js';
import { textOf } from '../core/text.js';
import type { FileTree, PackFile } from '../core/tree.js';
import { normalizeLicense } from './expression.js';

/** A statement, outside any licence file, of what the licence of a folder or file is. */
export interface Claim {
  by: 'record' | 'skill' | 'package' | 'header';
  /** The folder or file that it is about. */
  about: string;
  /** Where it is made. */
  path: string;
  line: number | null;
  typed: string;
  /** Undefined when the words name no one licence. */
  expression: string | undefined;
  copyright?: string | undefined;
}

export function claim(by: Claim['by'], about: string, path: string, typed: string, line: number | null = null): Claim {
  return { by, about, path, line, typed, expression: normalizeLicense(typed) };
}

export function skillClaim(tree: FileTree, path: string, field: string): Claim {
  const bytes = tree.get(path)?.bytes;
  const at = bytes?.indexOf('\nlicense:') ?? -1;
  const line = bytes && at !== -1 ? bytes.toString('latin1', 0, at).split('\n').length + 1 : null;
  // "MIT. See LICENSE.txt" and "Apache-2.0 (see LICENSE)" name a licence before they point at a file.
  const named =
    field.length > 200
      ? field
      : field.replace(/[.,;]? [(-]? ?(?:see|complete terms|full terms|LICENSE\S* has)\b.*$/i, '');
  return { ...claim('skill', folderOf(path), path, named, line), typed: field };
}

const LARGEST_PACKAGE_FILE = 1024 * 1024;

export function packageClaim({ path, bytes }: PackFile): Claim | undefined {
  if (baseName(path) !== 'package.json' || bytes.length > LARGEST_PACKAGE_FILE) return undefined;
  try {
    const { license, licenses } = JSON.parse(textOf(bytes));
    const typed = [license ?? licenses]
      .flat()
      .map((entry) => entry?.type ?? entry)
      .join(' OR ');
    const found = claim('package', folderOf(path), path, typed);
    return found.expression === undefined ? undefined : found;
  } catch {
    return undefined;
  }
}

const TAG = Buffer.from('SPDX-License-Identifier:');
const HEADER_BYTES = 2048;
const TAG_LINE = /^[\s#/*;%!<{(.=-]{0,40}(?:REM )?SPDX-License-Identifier:[ \t]*([\w.+() -]{1,200})/;
const COPYRIGHT_LINE =
  /^[\s#/*;%!<-]{0,40}((?:SPDX-FileCopyrightText:|Copyright|©) [^\r\n*]{1,200}?)\s{0,9}(?:\*\/|-->)?\r?$/m;

/** A tag counts on a comment line of its own near the top. One that is quoted, or in a code block, is an example. */
export function headerClaim({ path, bytes }: PackFile): Claim | undefined {
  const head = bytes.subarray(0, HEADER_BYTES);
  if (!head.includes(TAG)) return undefined;
  const text = textOf(head);
  const lines = text.slice(0, codeBlocks(text)[0]?.start).split('\n');
  const at = lines.findIndex(
    (line) => TAG_LINE.test(line) && !(path.endsWith('.md') && /^(?: {4}|\t|\s*[-*] )/.test(line)),
  );
  const typed = TAG_LINE.exec(lines[at] ?? '')?.[1]?.replace(/[ -]+$/, '');
  if (!typed) return undefined;
  const copyright = COPYRIGHT_LINE.exec(text)?.[1]?.replace('SPDX-FileCopyrightText:', 'Copyright');
  return { ...claim('header', path, path, typed, at + 1), copyright };
}
