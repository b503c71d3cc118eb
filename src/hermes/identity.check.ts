import type { Check } from '../core/check.js';
import { type Code, type FindingDetail, finding, type RawFinding } from '../core/finding.js';
import { RECIPE_FILE } from '../core/recipe.js';
import { MANIFEST_PATH } from '../core/record.js';
import type { Subject } from '../core/subject.js';
import type { KeyPath } from '../core/yaml.js';

/** Checks that Hermes accepts the pack's name as a profile name, and can read its version requirement. */
export const check: Check = { area: 'hermes', run: checkIdentity };

const RESERVED_NAMES = ['hermes', 'default', 'test', 'tmp', 'root', 'sudo'];

/** Hermes trims a name and converts it to lower case before it validates it (hermes_cli/profiles.py). */
export function isProfileName(written: string): boolean {
  const name = written.trim().toLowerCase();
  return /^[a-z\d][\w-]{0,63}$/.test(name) && !RESERVED_NAMES.includes(name);
}

/** Hermes reads one comparison with one version, and no ranges (hermes_cli/profile_distribution.py). */
export function isHermesRequirement(written: string): boolean {
  const requirement = written.trim();
  return requirement === '' || /^(?:(?:[<>]=?|[=!]=)\s*)?v?\d+(?:\.\d+)*(?:[-+][\w.+-]*)?$/.test(requirement);
}

/** A finding at a key of pack.yaml or, if the subject is already built, in its manifest. */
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
    const message = 'the name of the top folder is not a valid profile name, so `hermes profile import` needs --name';
    found.push(finding('config/profile-name', '', { message, severity: 'warning' }));
  }
  return found;
}
