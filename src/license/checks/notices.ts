import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, joinPath } from '../../core/paths.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { licenseOf } from '../component-row.js';
import { isLicenseName, isNoticeName } from '../file-names.js';
import type { Part } from '../parts.js';
import { restrictionsIn } from '../restrictions.js';
import type { Scene } from './scene.js';

/** A longer NOTICE quotes whole licences, whose ordinary clauses would read as restrictions. */
const LONGEST_OWN_NOTICE = 4096;

/** Does every NOTICE and licence file that belongs with the content still travel with it? */
export function checkNotices(scene: Scene): RawFinding[] {
  const { tree } = scene.subject;
  const notices = tree.files.filter(({ path }) => /notice/i.test(path) && isNoticeName(baseName(path)));
  const referred = scene.parts.all.flatMap((part) => referredNotice(part, tree, notices));
  return [...dropped(scene), ...referred, ...notices.flatMap(termsInNotice)];
}

function dropped({ subject: { tree, leftOut }, parts }: Scene): RawFinding[] {
  const recorded = parts.all.flatMap(
    ({ path, record }) => record?.files.map((file) => joinPath(path, file.path)) ?? [],
  );
  const excluded = leftOut.map(({ path }) => path).filter((path) => folderOf(path) !== '');
  return [...recorded, ...excluded]
    .filter((path) => (isNoticeName(baseName(path)) || isLicenseName(baseName(path))) && !tree.get(path))
    .filter((path) => tree.under(folderOf(path)).length > 0)
    .map((path) =>
      finding('license/notice-dropped', path, {
        message: `${baseName(path)} is left out while the files beside it ship`,
        value: path,
      }),
    );
}

/** The Apache Software Foundation's header says that its work comes with a NOTICE. */
function referredNotice(part: Part, tree: FileTree, notices: readonly PackFile[]): RawFinding[] {
  if (!part.record || !licenseOf(part)?.includes('Apache')) return [];
  const files = tree.under(part.path);
  if (files.some((file) => notices.includes(file))) return [];
  const referring = files.find(({ bytes }) =>
    /see the NOTICE[\s*#/]{1,12}file/i.test(bytes.toString('latin1', 0, 1024)),
  );
  const message = 'its header refers to a NOTICE file, which is not in the folder';
  return referring ? [finding('license/notice-dropped', referring.path, { message, value: part.path })] : [];
}

function termsInNotice({ path, bytes }: PackFile): RawFinding[] {
  if (bytes.length > LONGEST_OWN_NOTICE) return [];
  return restrictionsIn(textOf(bytes)).map((code) => finding(code, path, { value: bytes }));
}
