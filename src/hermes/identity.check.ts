import type { Check } from '../core/check.js';
import { type Code, type FindingDetail, finding, type RawFinding } from '../core/finding.js';
import { RECIPE_FILE } from '../core/recipe.js';
import { MANIFEST_PATH } from '../core/record.js';
import type { Subject } from '../core/subject.js';
import type { KeyPath } from '../core/yaml.js';

export const check: Check = { area: 'hermes', run: checkIdentity };

const RESERVED_NAMES = ['hermes', 'default', 'test', 'tmp', 'root', 'sudo'];

/** Hermes trims a name and puts it in lower case before it judges it. */
export function isProfileName(typed: string): boolean {
  const name = typed.trim().toLowerCase();
  return /^[a-z\d][\w-]{0,63}$/.test(name) && !RESERVED_NAMES.includes(name);
}

/** One comparison with one version; Hermes reads no ranges. */
export function isHermesRequirement(typed: string): boolean {
  const requirement = typed.trim();
  return requirement === '' || /^(?:(?:[<>]=?|[=!]=)\s*)?v?\d+(?:\.\d+)*(?:[-+][\w.+-]*)?$/.test(requirement);
}

/** A finding in the file in which the subject's record was written. */
export function atRecord(subject: Subject, code: Code, keyPath: KeyPath, detail: FindingDetail = {}): RawFinding {
  const path = subject.kind === 'pack' ? RECIPE_FILE : MANIFEST_PATH;
  return finding(code, path, { line: subject.recipeLine?.([...keyPath]) ?? null, ...detail });
}

function checkIdentity(subject: Subject): RawFinding[] {
  const { record, kind, name, tree } = subject;
  const found: RawFinding[] = [];
  if (record && !isProfileName(record.name)) found.push(atRecord(subject, 'config/profile-name', ['name']));
  if (record && !isHermesRequirement(record.hermes ?? ''))
    found.push(atRecord(subject, 'config/hermes-requirement', ['hermes']));
  if (!record && kind === 'archive' && tree.get('SOUL.md') && !isProfileName(name)) {
    const message = 'the top folder is no valid profile name, so `hermes profile import` needs --name';
    found.push(finding('config/profile-name', '', { message, severity: 'warning' }));
  }
  return found;
}
