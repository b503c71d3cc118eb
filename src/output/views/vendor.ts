import { plural, shellWord } from '../../model/text.js';
import type { ReferenceReport, ReferenceState, VendorResult } from '../../operations/vendor/result.js';
import type { VendoredChange } from '../../vendor/changes.js';
import { LOCAL_SOURCE } from '../../vendor/sources.js';
import { columns, type View } from '../view.js';

export type VendorCommand = 'add' | 'sync' | 'update' | 'check';

const LICENSE_LINES_SHOWN = 20;
const FILES_SHOWN = 30;
const UNREACHABLE = 'reviewers cannot compare with it, as they could with a URL';

export function vendorView(command: VendorCommand, pack: string, result: VendorResult, verbose: boolean): View {
  const { references, ok } = result;
  const choices = new Set(references.flatMap(({ optional }) => (optional ? ` --with ${shellWord(optional)}` : [])));
  const build = `pack build ${shellWord(pack)}${choices.size > 0 ? ` (add${[...choices].join('')} to ship what is optional)` : ''}`;
  if (references.length === 0)
    return { verdict: ok ? 'The pack has no vendored references' : 'The pack could not be read' };
  if (command === 'add') return addView(references[0] as ReferenceReport, build);
  const has = (status: ReferenceReport['status']): boolean =>
    references.some((reference) => reference.status === status);
  const next = [
    has('would update') && 'run this again without --dry-run',
    has('outdated') && `pack vendor update ${shellWord(pack)}`,
    (command === 'sync' || has('updated')) && build,
  ].find(Boolean);
  return {
    body: [...references.flatMap((reference) => changeLines(reference, verbose)), ...columns(references.map(row))],
    verdict: `${plural(references.length, 'reference')}: ${tally(references)}`,
    details: references.flatMap(({ originals }) => (originals ? `your own versions are in ${originals}` : [])),
    next: (ok && next) || undefined,
  };
}

function addView(reference: ReferenceReport, build: string): View {
  const details = columns([
    ['source', reference.source === LOCAL_SOURCE ? `${LOCAL_SOURCE}; ${UNREACHABLE}` : (reference.source ?? '')],
    ['pin', reference.pin === null ? "none; each file's sha256 is recorded" : revision(reference, reference.pin)],
    ['licence', reference.license ?? 'not identified'],
    ['copyright', reference.copyright ?? 'not known'],
  ]);
  if (reference.status === 'failed')
    return { verdict: `${reference.path} was not added, and nothing was written`, details };
  const next = `commit the folder with pack.yaml and pack.lock, then ${build}`;
  return { verdict: `Added ${reference.path}, ${plural(reference.files, 'file')}`, details, next };
}

function revision(
  { ref, pin, source }: ReferenceState,
  shownPin = pin?.slice(0, pin.startsWith('sha512-') ? 19 : 12),
): string {
  const label = ref === pin ? undefined : (ref ?? /^npm:.+@(.+)$/.exec(source ?? '')?.[1]);
  return label && shownPin ? `${label} (${shownPin})` : (shownPin ?? label ?? 'no pin');
}

function row(reference: ReferenceReport): string[] {
  const { path, license, status, detail } = reference;
  return [path, revision(reference), license ?? 'no licence', detail ? `${status}: ${detail}` : status];
}

function tally(references: readonly ReferenceReport[]): string {
  const statuses = references.map(({ status }) => status);
  return [...new Set(statuses)]
    .map((status) => `${statuses.filter((other) => other === status).length} ${status}`)
    .join(', ');
}

function changeLines(reference: ReferenceReport, verbose: boolean): string[] {
  const { previous, changes, path, license, copyright } = reference;
  if (previous === undefined || changes === undefined) return [];
  const shown = verbose ? changes : changes.slice(0, FILES_SHOWN);
  const sameLicense = changes.some(({ legal }) => legal)
    ? `still ${license}, but its files changed`
    : `${license}, unchanged`;
  return [
    `${path}: ${revision(previous)} to ${revision(reference)}`,
    `  licence  ${previous.license === license ? sameLicense : `CHANGED from ${previous.license} to ${license ?? 'unknown terms'}`}`,
    ...(previous.copyright === copyright ? [] : [`  holder   was ${previous.copyright}, now ${copyright}`]),
    ...shown.flatMap((change) => fileLines(change, verbose)),
    ...(shown.length < changes.length ? [`  and ${changes.length - shown.length} more (--verbose shows all)`] : []),
    ...(changes.length === 0 ? ['  no file changed upstream'] : []),
    '',
  ];
}

function fileLines({ path, change, legal, lines }: VendoredChange, verbose: boolean): string[] {
  const added = lines?.filter((line) => line.startsWith('+')).length ?? 0;
  const heading = `  ${change.padEnd(7)}  ${path}${lines ? `  +${added} -${lines.length - added}` : ''}`;
  const shown = lines?.slice(0, verbose ? undefined : legal ? LICENSE_LINES_SHOWN : 0) ?? [];
  const cut = legal && shown.length < (lines?.length ?? 0) ? ['... (--verbose shows all)'] : [];
  return [heading, ...[...shown, ...cut].map((line) => `    ${line}`)];
}
