import { sha256 } from '../core/bytes.js';
import { MANIFEST_PATH } from '../core/record.js';
import type { Subject } from '../core/subject.js';
import type { Component } from './component.js';
import { digestOf } from './provenance-files.js';

/**
 * Adds the checksum and any unlisted licence text to a component. A bill of materials needs them, but the checks do
 * not.
 */
export function withInventory(component: Component, subject: Subject): Component {
  const { license, declared, licenseFiles, basis } = component;
  const isUnlisted = (license === null && basis !== 'none') || `${license} ${declared}`.includes('LicenseRef-');
  const texts = isUnlisted ? licenseFiles.flatMap((path) => textAt(subject, path) ?? []) : [];
  return {
    ...component,
    sha256: checksumOf(component, subject),
    ...(texts.length > 0 && { unlistedText: texts.join('\n') }),
  };
}

/** The file's text. A font or a PDF gives none, because its bytes are not the readable terms. */
function textAt({ tree }: Subject, path: string): string | undefined {
  const text = tree.text(path);
  return text?.includes('\0') || text?.startsWith('%PDF') ? undefined : text;
}

/**
 * A file's sha256, or for a folder the sha256 of the lines that `sha256sum` prints for its files. The manifest is left
 * out, so that a source folder and its archive agree.
 */
function checksumOf({ path }: Component, { tree, record }: Subject): string {
  const file = tree.get(path);
  if (file) return digestOf(file);
  const folder = path === '.' ? '' : path;
  const lines = tree
    .under(folder)
    .filter((each) => !(record && each.path === MANIFEST_PATH))
    .map((each) => `${digestOf(each)}  ${each.path.slice(folder ? folder.length + 1 : 0)}\n`);
  return sha256(lines.join(''));
}
