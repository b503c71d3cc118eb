import { finding, type RawFinding } from '../../core/finding.js';
import { copyrightOf, licenseOf } from '../component-row.js';
import { idsOf, names } from '../expression.js';
import { isHeldBy } from '../holders.js';
import { declarationOf, type Part } from '../parts.js';
import { traitsOf } from '../traits.js';
import { placeOf, type Scene } from './scene.js';

/** Licences whose one condition is a copyright line or a credit, which cannot be met without a holder. */
const NAMES_HOLDER = /^(?:CC-BY|MIT$|BSD-|ISC$|X11|OFL)/;

/** Is someone else's work credited, and on record? */
export function checkCredit(part: Part, scene: Scene): RawFinding[] {
  if (part.record) return checkAttribution(part);
  const hasOwnText = part.kind !== 'root' && part.evidence.length > 0;
  return hasOwnText && !scene.parts.recordOver(part.path) ? checkRecorded(part, scene) : [];
}

function checkAttribution(part: Part): RawFinding[] {
  const demanding = idsOf(licenseOf(part) ?? '').filter((id) => traitsOf(id).attribution);
  if (demanding.length === 0 || copyrightOf(part) !== null) return [];
  const severity = demanding.some((id) => NAMES_HOLDER.test(id)) ? 'error' : 'warning';
  const message = `${demanding.join(' and ')} asks for credit, but neither the text nor the record names a holder`;
  return [finding('license/no-attribution', placeOf(part), { message, severity, value: message })];
}

/** Only a subject that keeps records can lack one. */
function checkRecorded(part: Part, { subject, parts }: Scene): RawFinding[] {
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
