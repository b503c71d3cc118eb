import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, joinPath } from '../../core/paths.js';
import type { FileTree } from '../../core/tree.js';
import { isAboutFile } from '../claims.js';
import { idsOf, names } from '../expression.js';
import { isLicenseName, isNoticeName } from '../file-names.js';
import { isHeldBy } from '../matching/holders.js';
import { type CheckInput, copyrightOf, declarationOf, licenseOf, type Part, placeOf } from '../parts.js';
import { traitsOf } from '../traits.js';

/** These licences require a copyright line or a credit, so they cannot be met unless a copyright holder is known. */
const NAMES_HOLDER = /^(?:CC-BY|MIT$|BSD-|ISC$|X11|OFL)/;

/**
 * Reports a vendored folder whose licence requires credit, if no copyright holder is named for it. A `Part` is a folder
 * or file with terms of its own. Its `evidence` is its licence texts, and only a vendored one has a `record`.
 */
export function checkCredit(part: Part): RawFinding[] {
  if (!part.record) return [];
  const demanding = idsOf(licenseOf(part) ?? '').filter((id) => traitsOf(id).attribution);
  if (demanding.length === 0 || copyrightOf(part) !== null) return [];
  const severity = demanding.some((id) => NAMES_HOLDER.test(id)) ? 'error' : 'warning';
  const message =
    part.evidence.length === 0
      ? `the declared licence, ${demanding.join(' and ')}, requires credit, but the vendor entry names no copyright holder`
      : `${demanding.join(' and ')} requires credit, but neither the licence file nor the record names a copyright holder`;
  // Stored waivers hold the digest of this exact text, so it must not change.
  const value = `${demanding.join(' and ')} asks for credit, but neither the text nor the record names a holder`;
  return [finding('license/no-attribution', placeOf(part), { message, severity, value })];
}

/** Whether a part has no provenance record, although its licence file shows that it is someone else's work. */
export function isOthersWork(part: Part, { subject, parts }: CheckInput): boolean {
  if (part.kind === 'root' || part.evidence.length === 0 || parts.recordOver(part.path)) return false;
  // Many files share one text in LICENSES/, so that text does not show who owns this file.
  if (part.claims.some(isAboutFile)) return false;
  const copyright = copyrightOf(part);
  const license = licenseOf(part);
  const owners = [
    ...(subject.record?.authors ?? []),
    copyrightOf(parts.root) ?? '',
    subject.record?.name ?? subject.name,
  ];
  const isOwn =
    copyright === null
      ? license !== null && names(declarationOf(parts.root) ?? '', license)
      : isHeldBy(copyright, owners);
  return !isOwn;
}

/** Reports NOTICE and licence files that are left out although the content that they apply to ships. */
export function checkNotices(input: CheckInput): RawFinding[] {
  return [...dropped(input), ...input.parts.all.flatMap((part) => referredNotice(part, input.subject.tree))];
}

function dropped({ subject: { tree, leftOut }, parts }: CheckInput): RawFinding[] {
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

/** Reports a vendored Apache folder that has no NOTICE file, although a header in it says "see the NOTICE file". */
function referredNotice(part: Part, tree: FileTree): RawFinding[] {
  if (!part.record || !licenseOf(part)?.includes('Apache')) return [];
  const files = tree.under(part.path);
  if (files.some(({ path }) => isNoticeName(baseName(path)))) return [];
  const referring = files.find(({ bytes }) =>
    /see the NOTICE[\s*#/]{1,12}file/i.test(bytes.toString('latin1', 0, 1024)),
  );
  const message = 'its header refers to a NOTICE file, which is not in the folder';
  return referring ? [finding('license/notice-dropped', referring.path, { message, value: part.path })] : [];
}
