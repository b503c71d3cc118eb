import { isUtf8 } from 'node:buffer';
import type { Subject } from '../../core/subject.js';
import { textOf, withPlainNewlines } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { defaultLicense, licenseRider, ownLicense } from '../assemble/license-file.js';
import { defaultReadme, packRecordSection, README_PATH } from '../assemble/readme.js';

/**
 * Returns a README without the text that the build adds, so that a new version number does not undo its approval.
 * Undefined if the build wrote all of it. Any other file is returned unchanged. The text is generated again and
 * compared, because a manifest could claim that anything is generated.
 */
export function authoredReadme(subject: Subject, file: PackFile): PackFile | undefined {
  const { record, tree } = subject;
  if (record === undefined || file.path !== README_PATH || !isUtf8(file.bytes)) return file;
  const [text, section] = [textOf(file.bytes), packRecordSection(record, ownLicense(tree)?.path)];
  const withText = (kept: string): PackFile => ({ ...file, bytes: Buffer.from(kept) });
  if (text.endsWith(section)) {
    const authored = text.slice(0, -section.length).trimEnd();
    return authored === defaultReadme(subject, record).trimEnd() ? undefined : withText(authored);
  }
  // Another version of this tool generated different text, so only the version and the date are removed from it.
  const { name, version, released } = record;
  const recordLine = `- Pack: ${name} · v${version}${released ? ` · ${released}` : ''}\n`;
  return withText(text.replace(recordLine, '').replaceAll(`${name}-${version}.tgz`, `${name}.tgz`));
}

/**
 * The text of a pack's own LICENSE that a decision covers. It leaves out the year of a generated text, and the list of
 * third-party folders, which have their own decisions. Undefined for any other file.
 */
export function authoredLicense({ record, tree }: Subject, path: string): string | undefined {
  const file = ownLicense(tree);
  if (record === undefined || file?.path !== path || !isUtf8(file.bytes)) return undefined;
  const [text, rider = ''] = [textOf(file.bytes), licenseRider(record)];
  const authored = text.endsWith(rider) ? text.slice(0, text.length - rider.length) : text;
  const plain = (some: Buffer | string = ''): string => withPlainNewlines(some.toString()).trimEnd();
  const isGenerated = plain(authored) === plain(defaultLicense(record)?.bytes);
  return plain(isGenerated ? defaultLicense({ ...record, released: undefined })?.bytes : authored);
}
