import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, joinPath } from '../../core/paths.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { idsOf, names } from '../expression.js';
import { isLicenseName, isNoticeName } from '../file-names.js';
import { isHeldBy } from '../matching/holders.js';
import { type CheckInput, copyrightOf, declarationOf, licenseOf, type Part, placeOf } from '../parts.js';
import { restrictionsIn, traitsOf } from '../traits.js';

/** Licences whose one condition is a copyright line or a credit, which cannot be met without a holder. */
const NAMES_HOLDER = /^(?:CC-BY|MIT$|BSD-|ISC$|X11|OFL)/;

/** Is someone else's work credited, and on record? */
export function checkCredit(part: Part, input: CheckInput): RawFinding[] {
  if (part.record) return checkAttribution(part);
  const hasOwnText = part.kind !== 'root' && part.evidence.length > 0;
  return hasOwnText && !input.parts.recordOver(part.path) ? checkRecorded(part, input) : [];
}

function checkAttribution(part: Part): RawFinding[] {
  const demanding = idsOf(licenseOf(part) ?? '').filter((id) => traitsOf(id).attribution);
  if (demanding.length === 0 || copyrightOf(part) !== null) return [];
  const severity = demanding.some((id) => NAMES_HOLDER.test(id)) ? 'error' : 'warning';
  const message = `${demanding.join(' and ')} asks for credit, but neither the text nor the record names a holder`;
  return [finding('license/no-attribution', placeOf(part), { message, severity, value: message })];
}

/** Only a subject that keeps records can lack one. */
function checkRecorded(part: Part, { subject, parts }: CheckInput): RawFinding[] {
  if (!subject.record && subject.kind !== 'archive') return [];
  const copyright = copyrightOf(part);
  const license = licenseOf(part);
  const owners = [...(subject.record?.authors ?? []), copyrightOf(parts.root) ?? ''];
  const isOwn =
    copyright === null
      ? license !== null && names(declarationOf(parts.root) ?? '', license)
      : isHeldBy(copyright, owners);
  if (isOwn) return [];
  const message = `${part.path} has its own licence${copyright === null ? '' : ` (${copyright})`} and no provenance record`;
  const detail = subject.record
    ? { hint: linesToAdd(part.path, license, copyright) }
    : { severity: 'warning' as const, hint: 'Ask the author where it came from.' };
  return [
    finding('license/unrecorded', placeOf(part), { message, value: `${part.path} ${license} ${copyright}`, ...detail }),
  ];
}

function linesToAdd(path: string, license: string | null, copyright: string | null): string {
  return [
    'If it is your own, name its holder under `authors`. Otherwise use `pack vendor add`, or add to pack.yaml:',
    'vendor:',
    `  - path: ${JSON.stringify(path)}`,
    '    type: record',
    '    source: <where it came from>',
    `    license: ${license ?? '<its SPDX id>'}`,
    `    copyright: ${copyright === null ? '<its holder>' : JSON.stringify(copyright)}`,
  ].join('\n');
}

/** A longer NOTICE quotes whole licences, whose ordinary clauses would read as restrictions. */
const LONGEST_OWN_NOTICE = 4096;

/** Does every NOTICE and licence file that belongs with the content still travel with it? */
export function checkNotices(input: CheckInput): RawFinding[] {
  const { tree } = input.subject;
  const notices = tree.files.filter(({ path }) => /notice/i.test(path) && isNoticeName(baseName(path)));
  const referred = input.parts.all.flatMap((part) => referredNotice(part, tree, notices));
  return [...dropped(input), ...referred, ...notices.flatMap(termsInNotice)];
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
