import { areaOf, type Code, type Finding } from '../core/finding.js';
import type { Subject } from '../core/subject.js';

/**
 * Advice on how to write a skill or share it on a hub. A release works the same whether or not the author follows it.
 */
const ADVICE: readonly Code[] = [
  'skill/description-cut',
  'skill/unknown-key',
  'skill/hub-guard',
  'skill/folder-link',
  'skill/too-large',
  'skill/name-mismatch',
];

/**
 * Whether a finding is a note that only `check` shows. For an archive that is every note about Hermes, because the
 * people who verify or install it cannot act on one.
 */
export function isOnlyForCheck({ code, severity }: Finding, kind: Subject['kind']): boolean {
  return severity === 'note' && (kind === 'archive' ? areaOf(code) === 'hermes' : ADVICE.includes(code));
}
