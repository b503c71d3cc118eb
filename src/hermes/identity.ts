import { type Code, type FindingDetail, finding, type RawFinding } from '../model/finding.js';
import { RECIPE_FILE } from '../model/recipe.js';
import { MANIFEST_PATH } from '../model/record.js';
import type { Subject } from '../model/subject.js';
import type { KeyPath } from '../model/yaml.js';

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

export function checkIdentity(subject: Subject): RawFinding[] {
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
