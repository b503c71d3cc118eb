import { areaOf, type Code, type Finding } from '../core/finding.js';
import type { Subject } from '../core/subject.js';

/** Advice on how a skill is written or shared on a hub. A release works the same whether or not it is taken. */
const ADVICE: readonly Code[] = [
  'skill/description-cut',
  'skill/unknown-key',
  'skill/hub-guard',
  'skill/folder-link',
  'skill/too-large',
  'skill/name-mismatch',
];

/**
 * Whether a finding is a note that `check` alone shows. Only the author can act on a note about Hermes, so one about a
 * finished archive is of no use to those who verify or install it.
 */
export function isOnlyForCheck({ code, severity }: Finding, kind: Subject['kind']): boolean {
  return severity === 'note' && (kind === 'archive' ? areaOf(code) === 'hermes' : ADVICE.includes(code));
}
